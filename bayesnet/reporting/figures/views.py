"""The three views of a comparison's networks: posterior, difference and lasso."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from bayesnet.numerics.arrays import Floats
from bayesnet.options import FigureOptions
from bayesnet.reporting import palette, terms
from bayesnet.reporting.figures import strokes
from bayesnet.reporting.figures.options import contrast_name, side_names, sides_of
from bayesnet.reporting.figures.strokes import Guide, Panel, Stroke, View
from bayesnet.reporting.labels import clipped
from bayesnet.reporting.look import DEFAULT
from bayesnet.reporting.shared import (
    Pair,
    above,
    findings,
    group_networks,
    of_pairs,
    placed,
    shared_network,
    unknown_edges,
)
from bayesnet.results import Comparison, Network

_AVERAGE = "Average of the groups"
_BESIDE_FINDINGS = 0.5  # the opacity that is left to shared edges
_FRAGILE = Stroke(palette.VERDICT_STYLES["fragile"][0], 0.3, dashed=True)
_ONE_OF_A_SET = Stroke(palette.INK, 0.08, dashed=True)


def contrast_views(
    comparison: Comparison, pair: Pair | None, look: FigureOptions = DEFAULT
) -> dict[str, View]:
    """By kind of plot, the best first. With no `pair`, one view of all the groups together."""
    if pair is None:
        kind = "posterior" if comparison.sampling else "networks"
        return {kind: average_view(comparison, look.minimum)}
    views = {"difference": difference_view(comparison, [pair], look.minimum)}
    sides = sides_of(comparison, pair)
    if comparison.sampling:
        views = {"posterior": posterior_view(comparison, sides, [pair], look.minimum)} | views
    if shown := {x: side_names(comparison)[x] for x in pair if x in comparison.networks}:
        views["networks"] = lasso_view(list(comparison.networks.values()), shown, look.minimum)
    return views


def lasso_view(networks: Sequence[Network], shown: dict[str, str], minimum: float | None) -> View:
    """On the scale of all `networks`, those that `shown` gives a name."""
    matrices = {network.label: network.matrix.to_numpy() for network in networks}
    largest = max(float(np.abs(matrix).max()) for matrix in matrices.values())
    by_label = {network.label: network for network in networks}

    def panel(title: str, matrix: Floats) -> Panel:
        weights = above(matrix, minimum).items()
        return _panel(title, {ends: strokes.signed_stroke(x, largest) for ends, x in weights})

    panels = [
        panel(_title(name, by_label[x], "" if matrices[x].any() else ", no edges"), matrices[x])
        for x, name in shown.items()
    ]
    average = panel(_AVERAGE, np.mean(list(matrices.values()), axis=0))
    guide = strokes.weight_guide(networks[0].settings.family.unit_name.capitalize(), largest)
    return View("Lasso networks", panels, guide + strokes.minimum_guide(minimum), average)


def posterior_view(
    comparison: Comparison, sides: Sequence[str], pairs: Sequence[Pair], minimum: float | None
) -> View:
    """Every side has the shared network, but for the findings of `pairs` that it is part of."""
    found = of_pairs(findings(comparison), *pairs)
    shared, largest, guide = _shared_strokes(comparison, sides, minimum, len(found) > 0)
    unknown = {side: unknown_edges(comparison, side) for side in sides}
    own = {side: {x: y for x, y in shared.items() if x not in unknown[side]} for side in sides}
    for row in found.itertuples():
        for side, value in ((row.group_a, row.value_a), (row.group_b, row.value_b)):
            if side in own:
                own[side][row.i, row.j] = _finding_stroke(row, value, largest)
    names = side_names(comparison)
    panels = [_panel(_title(names[x], comparison.networks.get(x)), own[x]) for x in sides]
    guide += _finding_guide(comparison, found)
    guide.append((None, f"{'Other' if len(found) else 'All'} edges are at the groups' average."))
    if any(unknown.values()):
        guide.append((None, "Those that a group cannot estimate are left out."))
    return View("Posterior networks", panels, guide, _panel(_AVERAGE, shared))


def average_view(comparison: Comparison, minimum: float | None) -> View:
    """The average of all groups' networks, in which the edges that differ anywhere stand out."""
    found, average = findings(comparison), shared_network(comparison)
    edges, largest, guide = _shared_strokes(comparison, (), minimum, len(found) > 0)
    for row in found.itertuples():
        edges[row.i, row.j] = _finding_stroke(row, average[row.i, row.j], largest)
    panel = _panel(_AVERAGE, edges)
    return View(
        "Average network", [panel], guide + _finding_guide(comparison, found, " somewhere"), panel
    )


def difference_view(comparison: Comparison, pairs: Sequence[Pair], minimum: float | None) -> View:
    """Findings in colour, over the shared network in grey. Several `pairs` are against the rest."""
    found, edges = of_pairs(findings(comparison), *pairs), comparison.edges
    largest = float(findings(comparison)["effect"].abs().max()) or 1
    sound = np.flatnonzero(comparison.sets["verdict"].isin(terms.DISCOVERIES))
    in_sets = placed(comparison, of_pairs(edges[edges["set"].isin(sound)], *pairs))
    minimum = comparison.settings.rope if minimum is None else minimum
    grey = {
        ends: Stroke(palette.CONTEXT, 0.5 * x.strength, 0.5 * x.opacity)
        for ends, x in _shared_strokes(comparison, pairs[0], minimum, False)[0].items()
    }
    drawn = {pair: dict(grey) for pair in pairs}
    for row in in_sets.itertuples():
        drawn[row.group_a, row.group_b][row.i, row.j] = _ONE_OF_A_SET
    for row in found.itertuples():
        colour = palette.CHANGE_STYLES[row.change][0]
        stroke = Stroke(colour, max(abs(row.effect) / largest, 0.1), dashed=row.tentative)
        drawn[row.group_a, row.group_b][row.i, row.j] = _FRAGILE if row.fragile else stroke

    guide: Guide = [(None, none_found(comparison))]
    if changes := set(found.loc[~found["fragile"], "change"]):
        guide = [
            (Stroke(palette.CHANGE_STYLES[change][0], 0.6), name)
            for change, name in change_names(comparison, pairs).items()
            if change in changes
        ]
        size = strokes.round_sizes(largest)[0]
        guide.append(
            (Stroke(palette.INK, size / largest), f"{terms.differ(comparison)} by {size:g}")
        )
    others = [
        (found["tentative"].any(), Stroke(palette.INK, 0.3, dashed=True), "tentative"),
        (found["fragile"].any(), _FRAGILE, "fragile"),
        (len(in_sets), _ONE_OF_A_SET, f"at least one of these {terms.differ(comparison)}"),
        (len(grey), Stroke(palette.CONTEXT, 0.3, 0.5), "the groups' average network"),
    ]
    guide += [(sample, name) for any_drawn, sample, name in others if any_drawn]
    titles = [contrast_name(comparison, pairs[0], "against")]
    if len(pairs) > 1:
        names = side_names(comparison)
        titles = [names[group] for group, _ in pairs]
    panels = list(map(_panel, titles, drawn.values()))
    return View("Differences", panels, guide, _panel(_AVERAGE, grey))


def none_found(comparison: Comparison) -> str:
    return f"No edge was shown to {terms.differ(comparison, 0)}."


def change_names(comparison: Comparison, pairs: Sequence[Pair]) -> dict[str, str]:
    names = {x: f"{x} than in the rest" for x in ("stronger", "weaker")} | {"reversed": "reversed"}
    if len(pairs) == 1:
        names = terms.change_names(comparison, pairs[0])
    return {x: clipped(name, 48) for x, name in names.items()} | {"": "differs"}


def least_drawn(comparison: Comparison, minimum: float | None) -> float:
    """A posterior mean is never exactly zero, so by default those within the rope are left out."""
    return comparison.settings.rope * bool(comparison.sampling) if minimum is None else minimum


def _shared_strokes(
    comparison: Comparison, sides: Sequence[str], minimum: float | None, faded: bool
) -> tuple[dict[tuple[int, int], Stroke], float, Guide]:
    """With the largest weight of any view of this comparison, and the legend."""
    minimum, fading = least_drawn(comparison, minimum), _BESIDE_FINDINGS if faded else 1
    values = findings(comparison)[["value_a", "value_b"]].to_numpy()
    largest = float(np.abs(values).max(initial=np.abs(group_networks(comparison)).max()))
    weights = above(shared_network(comparison, sides), minimum)
    unit = comparison.settings.family.unit_name.capitalize()
    return (
        {ends: strokes.signed_stroke(x, largest, fading) for ends, x in weights.items()},
        largest,
        strokes.weight_guide(unit, largest, fading) + strokes.minimum_guide(minimum),
    )


def _finding_stroke(row: Any, value: float, largest: float) -> Stroke:
    halo = palette.FRAGILE_HALO if row.fragile else palette.HALO
    return Stroke(strokes.sign_colour(value), abs(value) / (largest or 1), 1, row.tentative, halo)


def _finding_guide(comparison: Comparison, found: pd.DataFrame, where: str = "") -> Guide:
    if found.empty:
        return [(None, none_found(comparison))]
    sample = Stroke(palette.INK, 0.25, halo=palette.HALO)
    kinds = [
        (~found["fragile"] & ~found["tentative"], sample, terms.differ(comparison) + where),
        (found["tentative"], replace(sample, dashed=True), "tentative"),
        (found["fragile"], replace(sample, halo=palette.FRAGILE_HALO), "fragile"),
    ]
    return [(stroke, name) for rows, stroke, name in kinds if rows.any()]


def _title(name: str, network: Network | None, remark: str = "") -> str:
    return f"{name} (n = {network.n:,}{remark})" if network else name


def _panel(title: str, edges: dict[tuple[int, int], Stroke]) -> Panel:
    return Panel(title, [(int(i), int(j), stroke) for (i, j), stroke in edges.items()])
