"""Checks of a finished posterior: its fit, its priors, and how well items are predicted."""
