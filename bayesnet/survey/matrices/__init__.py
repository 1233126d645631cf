"""Correlation matrices as they are published or typed, which come without any answers."""

from bayesnet.survey.matrices.correlations import as_correlations, read_correlations
from bayesnet.survey.matrices.sample import prepare_matrix

__all__ = ["as_correlations", "prepare_matrix", "read_correlations"]
