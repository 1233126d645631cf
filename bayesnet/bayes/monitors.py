"""The quantities that are reported, and so must have converged."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bayesnet.bayes.chains import Draws
from bayesnet.bayes.coordinates import coordinates, threshold_index
from bayesnet.bayes.network_draws import NetworkDraws
from bayesnet.bayes.pooling.variation import varies
from bayesnet.bayes.summaries import judged_weights, sparse_differences
from bayesnet.measures.contrasts import Contrast, contrasts_of, each_contrast
from bayesnet.measures.statistics import STATISTICS
from bayesnet.numerics.arrays import Flags, Floats, Ints
from bayesnet.survey.sample import Sample

Named = Iterator[tuple[Sequence[str], Floats]]
# R-hat and ESS say nothing useful of an event that almost never happens, or almost always.
_RARE = 0.05


def wide_quantities(sample: Sample, model: str, item_edges: Ints, draws: Draws) -> Named:
    labels = coordinates(sample, model)
    edges = np.array(labels["edge"], object)[sample.tested]
    yield from _contrasts(sample, "edge " + edges, draws["edge_weight"], item_edges[sample.tested])
    shown = np.flatnonzero([sample.focus[j] for j, _ in threshold_index(sample, model)])
    names = "threshold " + np.array(labels["threshold"], object)[shown]
    for g, label in enumerate(sample.group_labels):
        yield names + f" in {label}", draws["thresholds"][:, :, g].take(shown, axis=-1)


def sparse_quantities(sample: Sample, model: str, rope: float, draws: Draws) -> Named:
    edges = "edge " + np.array(coordinates(sample, model)["edge"], object)
    weights = draws["edge_weight"]
    for g, label in enumerate(sample.group_labels):
        present = sample.tested & ((np.abs(weights[:, :, g]) > rope).mean(axis=(0, 1)) > 0.5)
        yield edges[present] + f" in {label}", weights[:, :, g].compress(present, axis=-1)
    if contrasts_of(sample):
        names, each = (
            edges[sample.tested],
            sparse_differences(sample, judged_weights(sample, draws)),
        )
        for contrast, differences in zip(contrasts_of(sample), each, strict=True):
            events = np.abs(differences) > rope
            yield _in_doubt("prob_differs of " + names + _suffix(contrast), events)
    if len(sample.group_labels) > 2:
        yield _in_doubt("heterogeneity of " + edges[sample.tested], varies(sample, rope, weights))


def network_quantities(sample: Sample, found: NetworkDraws, overall: dict[str, Floats]) -> Named:
    """`overall` has each global statistic's (chain, draw, contrast) values."""
    items = np.array([item.name for item in sample.focus_items], object)
    names = np.concatenate([f"{measure} of " + items for measure in found.measures])
    values, hubs = found.nodes.reshape(*found.nodes.shape[:3], -1), found.hubs > 0
    for g, label in enumerate(sample.group_labels):
        yield _varying(names + f" in {label}", values[:, :, g])
        yield _in_doubt("prob_hub of " + items + f" in {label}", hubs[:, :, g])
    each = zip(contrasts_of(sample), each_contrast(sample, values, 2), strict=True)
    for c, (contrast, differences) in enumerate(each):
        yield _varying(names + _suffix(contrast), differences)
        for name, draws in overall.items():
            label = STATISTICS[name].label.lower() + _suffix(contrast)
            yield _varying(np.array([label]), draws[..., c, None])


def _varying(names: NDArray[Any], values: Floats) -> tuple[Sequence[str], Floats]:
    varies = (values != np.median(values, axis=(0, 1))).mean(axis=(0, 1)) > _RARE
    return list(names[varies]), values[..., varies]


def _suffix(contrast: Contrast) -> str:
    return ", " + " minus ".join(contrast.labels)


def _in_doubt(names: NDArray[Any], events: Flags) -> tuple[Sequence[str], Floats]:
    uncertain = np.abs(events.mean(axis=(0, 1)) - 0.5) < 0.5 - _RARE
    return list(names[uncertain]), events[..., uncertain].astype(np.float32)


def _contrasts(sample: Sample, names: NDArray[Any], values: Floats, columns: Ints) -> Named:
    """Differences between each pair of groups or, for one group, the values themselves."""
    if not contrasts_of(sample):
        yield list(names), values[:, :, 0].take(columns, axis=-1)
    for contrast, each in zip(contrasts_of(sample), each_contrast(sample, values, 2), strict=True):
        yield list(names + _suffix(contrast)), each.take(columns, axis=-1)
