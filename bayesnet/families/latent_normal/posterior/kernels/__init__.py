"""Numba transitions. Each leaves the model's log density invariant and knows only arrays."""
