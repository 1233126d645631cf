"""How well each item is predicted by the others."""

import pandas as pd
from matplotlib.axes import Axes

from bayesnet.reporting.figures import canvas
from bayesnet.results import Check


def plot_predictability(check: Check, rows: pd.DataFrame, ax: canvas.Target) -> Axes:
    interval = " and interval" * (rows["group"].nunique() <= canvas.MOST_SERIES)
    axis = f"Posterior mean{interval}\n{check.details['measure']}"
    values = ["post_mean", "post_low", "post_high"]
    return canvas.plot_ranked(ax, rows, values, "Predictability", axis)
