"""One edge or measure along a trend, with the line and its band."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from bayesnet.errors import InputError
from bayesnet.measures.contrasts import contrasts_of, line_at
from bayesnet.messages import Option
from bayesnet.numerics.arrays import Floats
from bayesnet.reporting import numbers, palette, terms
from bayesnet.reporting.figures import canvas
from bayesnet.reporting.figures.naming import name_points
from bayesnet.reporting.figures.options import Options, side_names
from bayesnet.reporting.figures.quantities import VALUES, chosen_quantity, widened
from bayesnet.reporting.figures.standings import plain_verdicts
from bayesnet.reporting.fonts import ems, verbatim
from bayesnet.reporting.labels import clipped
from bayesnet.results import Comparison

_MOST_NAMED = 40


def plot_trend(comparison: Comparison, ax: canvas.Target, options: Options) -> Axes:
    sample = comparison.sample
    if not sample.has_line:
        remedy = (
            "Compare with ",
            Option("contrast", "trend"),
            ", or plot ",
            Option("kind", "across"),
        )
        raise InputError("These groups were not compared along a trend. ", *remedy, ".")
    quantity = chosen_quantity(comparison, options)
    row, scores = quantity.contrasts.iloc[0], np.array(sample.scores)
    value, low, high = quantity.groups[VALUES].to_numpy(float).T
    named = sample.contrast == "scores" and len(scores) <= _MOST_NAMED
    ax = canvas.axes_for(ax, *((6.8, 4.8) if named and len(scores) > 12 else (5.0, 3.7)))
    ax.vlines(scores, low, high, color=palette.FAINT if named else palette.MUTED, linewidth=0.9)
    ax.plot(scores, value, "o", color=palette.INK, markersize=3.8)
    at = np.linspace(scores.min(), scores.max(), 41)
    line = np.linspace(row["value_b"], row["value_a"], len(at))
    (drawn,) = ax.plot(at, line, color=palette.POSITIVE, linewidth=1.5)
    level = numbers.percent(comparison.settings.ci_prob)
    each = "each range" if sample.banded else "each group"
    entries: list[tuple[Artist, str]] = [
        (
            canvas.mark(palette.INK, "o"),
            each + f", with {level} interval" * bool(comparison.sampling),
        ),
        (drawn, "trend"),
    ]
    if np.isfinite(row["effect_low"]):
        reach = band_reach(
            comparison, (high - low) / 2, (row["effect_high"] - row["effect_low"]) / 2, at
        )
        band = ax.fill_between(
            at, line - reach, line + reach, color=palette.POSITIVE, alpha=0.16, lw=0
        )
        entries.append((band, f"{level} band"))

    names = list(side_names(comparison, 22).values())[: len(scores)]
    if sample.scores_are_ranks:
        slanted: dict[str, Any] = {"rotation": 35, "ha": "right", "rotation_mode": "anchor"}
        fit = max(map(ems, names)) * len(names) < 38
        ax.set_xticks(scores, names, **verbatim(*names), **({} if fit else slanted))
    elif (scores == scores.round()).all():
        ax.locator_params(axis="x", integer=True)
    ax.set_ylim(widened(ax.get_ylim(), quantity.least_span))
    axis = clipped(sample.score_name, 60)
    (verdict,) = plain_verdicts(comparison, quantity.contrasts["verdict"])
    title = f"{quantity.title}: {verdict}\n{_slope(comparison, row)}"
    canvas.describe(ax, title, axis, canvas.wrapped(quantity.unit))
    canvas.legend(ax, entries)
    if named:
        dots = np.column_stack([scores, value])
        known = np.flatnonzero(np.isfinite(value))
        name_points(ax, [names[g] for g in known], dots[known], dots[known], 45)
    return ax


def band_reach(comparison: Comparison, groups: Floats, change: float, at: Floats) -> Floats:
    """Half the band's height `at` some scores, from half of each group's interval and the change's.

    The change's interval, as in the tables, may be wider than the groups' alone would make it,
    because groups scatter about the line. It is narrower where groups share respondents, and the
    line's level is then less certain by the correlation that this implies.
    """
    sample = comparison.sample
    shared = sample.clustered or comparison.census.paired is not None
    groups = np.where(np.isnan(groups), np.nanmax(groups), groups)
    n, (contrast,) = len(groups), contrasts_of(sample)
    ratio = change / np.linalg.norm(contrast.vector * groups)
    level = np.array(sample.shares) / np.sum(sample.shares)
    widening = max(ratio, np.sqrt(1 + shared * (n - 1) * max(1 - ratio**2, 0)))
    weights = widening * level + ratio * (line_at(sample, np.eye(n), at) - level)
    return np.linalg.norm(weights * groups, axis=1)


def _slope(comparison: Comparison, row: pd.Series) -> str:
    slope = row[["slope", "slope_low", "slope_high"]].to_numpy(float)
    digits = max(numbers.decimals_for(np.nanmax(np.abs(slope))), 2)
    size = numbers.interval(slope[0], slope[1], slope[2], digits)
    return f"Slope {canvas.typeset(size)} {clipped(terms.per_unit(comparison), 36)}"
