"""What `bayesnet.numerics.lanes` gains over plain Numba, at each place that uses it."""
