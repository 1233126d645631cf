"""Run both engines on one sample and join their tables."""
