"""Answers as normal attitudes, seen directly or cut at thresholds."""
