"""The latent-normal likelihoods and their moves."""
