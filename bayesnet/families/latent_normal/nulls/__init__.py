"""Latent-normal data without group differences."""
