"""Permutations and bootstraps of lasso networks."""
