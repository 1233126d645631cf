"""Compare groups' attitude networks by permutation test and by posterior."""

__version__ = "0.1.0"
