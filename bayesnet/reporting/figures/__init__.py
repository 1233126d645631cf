"""Matplotlib figures. Each draws on `ax`, or on a new figure, and returns the Axes."""

from bayesnet.reporting.figures.catalogue import plot_check, plot_result
from bayesnet.reporting.figures.overview import plot_overview

__all__ = ["plot_check", "plot_overview", "plot_result"]
