"""The calibration study: error rates, power and coverage where the truth is known."""
