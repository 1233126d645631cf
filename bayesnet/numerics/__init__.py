"""Array helpers, special functions, compilation and parallel loops."""
