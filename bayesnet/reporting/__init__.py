"""Prose, figures and the HTML report, all made from finished records. Nothing is estimated here."""
