"""The Ising likelihoods and their moves."""
