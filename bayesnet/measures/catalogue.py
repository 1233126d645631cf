"""The measures of one network that a comparison reports. An entry here needs no other code."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations

import numpy as np

from bayesnet.measures.likeness import WORDS
from bayesnet.measures.noise import Measures
from bayesnet.measures.own import own_statistics
from bayesnet.measures.predictability import explained
from bayesnet.measures.statistics import Statistic, global_tests, tested
from bayesnet.measures.topology import clustering, path_length
from bayesnet.numerics.arrays import Floats, Ints, edge_ends
from bayesnet.options import Functions
from bayesnet.survey.sample import Sample

CONSTRAINT = "constraint"
_of_sizes = partial(Statistic, kind="measure", counts_sizes=True)


def measures_of(sample: Sample, rope: float, own: Functions | None = None) -> Measures:
    """Those that the sample's tested edges define, and then the user's `own`."""
    p, shown = len(sample.items), int(sample.focus.sum())
    # An eigenvalue of the correlations that is smaller than this is mostly noise.
    floor = min(2 * p / min(map(sample.effective_size, range(len(sample.group_labels)))), 0.1)
    measures = [
        _of_sizes(
            CONSTRAINT, "Constraint", "mean absolute correlation",
            _constraint,
            of_correlations=True, bounds=(0, 1),
        ),
        _of_sizes(
            "density", "Density", f"share of edges stronger than {rope:g}",
            partial(_density, rope), bounds=(0, 1),
        ),
    ]  # fmt: skip
    if shown > 2 and np.array_equal(sample.tested, sample.focus_edges):
        measures += [
            _of_sizes(
                "path_length", "Path length", "average shortest path between items",
                partial(_of_focus, path_length), link=(np.log, np.exp),
            ),
            _of_sizes(
                "clustering", "Clustering", "typical size of the edge between an item's neighbours",
                partial(_of_focus, clustering), bounds=(0, np.inf),
            ),
            Statistic(
                "predictability", "Predictability", "mean share of an item that the others explain",
                partial(_predictability, floor),
                kind="measure", of_correlations=True, bounds=(0, 1),
            ),
        ]  # fmt: skip
    measures += _blocks(sample)
    taken = [*global_tests(), *WORDS, *(each.name for each in measures)]
    return Measures(sample, [*measures, *own_statistics(own, taken)])


def _blocks(sample: Sample) -> Iterator[Statistic]:
    """Sums keep their signs. A sum of sizes would be mostly noise where ties are weak."""
    if sample.communities is None:
        return
    labels = np.array([item.community or "" for item in sample.items], object)
    first, second = (labels[ends] for ends in edge_ends(len(labels)))
    named, within = list(filter(None, dict.fromkeys(labels))), first == second
    totals = {"within": within, "between": ~within}
    blocks = {f"within {a}": within & (first == a) for a in named} | {
        f"between {a} and {b}": ((first == a) & (second == b)) | ((first == b) & (second == a))
        for a, b in combinations(named, 2)
    }
    seen = {np.empty(0, int).tobytes()}  # An empty block, or one that equals a total, adds nothing.
    for name, members in (totals | blocks).items():
        edges = np.flatnonzero(members & sample.tested)
        if edges.tobytes() not in seen:
            seen.add(edges.tobytes())
            where = f"{name} communities" if name in totals else name
            yield Statistic(
                name, f"Ties {where}", f"sum of signed edges {where}", partial(_sum_of, edges),
                kind="measure" if name in totals else "block",
            )  # fmt: skip


# Named functions, as lambdas could not be sent to worker processes.
def _constraint(correlations: Floats, sample: Sample) -> Floats:
    return np.abs(tested(correlations, sample)).mean(axis=-1)


def _density(rope: float, edges: Floats, sample: Sample) -> Floats:
    return (np.abs(tested(edges, sample)) > rope).mean(axis=-1)


def _of_focus(measure: Callable[[Floats, int], Floats], edges: Floats, sample: Sample) -> Floats:
    return measure(tested(edges, sample), int(sample.focus.sum()))


def _predictability(floor: float, correlations: Floats, sample: Sample) -> Floats:
    return explained(correlations, len(sample.items), floor)[..., sample.focus].mean(axis=-1)


def _sum_of(chosen: Ints, edges: Floats, sample: Sample) -> Floats:
    return edges.take(chosen, axis=-1).sum(axis=-1)
