"""Matplotlib figures. Each draws on `ax`, or on a new figure, and returns the Axes."""

from bayesnet.reporting.figures.catalogue import plot_check, plot_comparison
from bayesnet.reporting.figures.networks import plot_network
from bayesnet.reporting.figures.overview import plot_overview
from bayesnet.reporting.figures.posterior import plot_posterior

__all__ = ["plot_check", "plot_comparison", "plot_network", "plot_overview", "plot_posterior"]
