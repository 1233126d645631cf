"""Matplotlib figures. Each draws on `ax`, or on a new figure, and returns the Axes."""

from bayesnet.reporting.figures.catalogue import plot_check, plot_comparison
from bayesnet.reporting.figures.networks import plot_network

__all__ = ["plot_check", "plot_comparison", "plot_network"]
