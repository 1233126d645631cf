"""The permutation test: one resampling loop for every model and design."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from bayesnet.families.estimator import Fit
from bayesnet.families.scheme import NullScheme, PlainScheme
from bayesnet.measures.centrality import centralities
from bayesnet.measures.contrasts import contrasted
from bayesnet.measures.noise import Measures
from bayesnet.measures.statistics import global_differences, global_tests
from bayesnet.messages import Message, Option
from bayesnet.numerics.arrays import Floats, Ints
from bayesnet.numerics.blas import one_blas_thread
from bayesnet.numerics.parallel import Running, run_blocks
from bayesnet.resampling.conditional import scorer
from bayesnet.resampling.covariance import EdgeCovariance, pooled_correlations
from bayesnet.resampling.discoveries import Discoveries, EdgeSet
from bayesnet.resampling.measures import MeasureTest, TestedMeasures, measure_resamples
from bayesnet.resampling.overall import OverallTest, fisher_z
from bayesnet.resampling.pvalues import (
    adjusted_p_values,
    familywise_p_values,
    p_values,
    resamples_needed,
)
from bayesnet.results import Null
from bayesnet.settings import Settings
from bayesnet.survey.sample import Note, Sample


@dataclass(frozen=True, eq=False)
class PermutationResult:
    """All of a comparison's p-values. The global tests are `global_tests`, in order.

    Attributes
    ----------
    null : Null
        Its edge and node columns are the arrays below, flattened in C order.
    omnibus_p : (test,)
        The smallest adjusted p-value over the contrasts.
    statistics, contrast_p, contrast_adjusted : (test, contrast)
    edge_p, edge_adjusted, edge_z : (contrast, tested edge)
        `edge_z` is the signed, standardised score behind the default rule.
    node_differences, node_p, node_adjusted : (contrast, measure, focus item)
    retest
        The same for other fits of the groups, against the same resamples.
    """

    null: Null
    omnibus_p: Floats
    statistics: Floats
    contrast_p: Floats
    contrast_adjusted: Floats
    edge_p: Floats
    edge_adjusted: Floats
    edge_z: Floats
    sets: list[EdgeSet]
    node_differences: Floats
    node_p: Floats
    node_adjusted: Floats
    measures: TestedMeasures | None
    notes: tuple[Note, ...]
    retest: Callable[[list[Fit]], "PermutationResult"]

    @property
    def overall_p(self) -> float:
        return float(self.omnibus_p[-1])

    @property
    def overall_adjusted(self) -> Floats:
        return self.contrast_adjusted[-1]


class Differences(NamedTuple):
    """The contrasts between groups' fits, in each quantity that is tested."""

    statistics: Floats
    edges: Floats
    debiased: Floats
    fisher_z: Floats
    nodes: Floats


def permutation_test(
    sample: Sample,
    settings: Settings,
    observed: list[Fit],
    rng: np.random.Generator,
    running: Running,
    *,
    nodes: bool = True,
    measures: Measures | None = None,
) -> PermutationResult:
    """Test whether the groups share one network, given their `observed` networks.

    Without `nodes`, centralities are not computed and the node arrays have no measures.
    """
    count = settings.permutations
    scheme = choose_scheme(sample, settings, observed, rng)
    seen = [values[0] for values in differences(sample, [observed], nodes)]
    # Only the few global statistics are kept in double precision.
    null = [np.empty((count, *x.shape), np.float32 if i else float) for i, x in enumerate(seen)]
    troubles, measured = np.zeros(3, int), []
    work = partial(_resample, scheme, sample, nodes, measures)
    size, done = block_size(len(sample.items)), 0
    for block, counts, of_block in run_blocks(work, count, size, rng, running, "Permutations"):
        rows = slice(done, done := done + len(block[0]))
        for kept, values in zip(null, block, strict=True):
            kept[rows] = values
        troubles += counts
        measured += of_block
    seed, pooled = int(rng.integers(2**53)), pooled_correlations(sample, observed)
    with one_blas_thread():
        resampled = Differences(*null)
        measure_test = None
        if measures:
            measure_test = MeasureTest(
                measures, settings, observed, np.array(measured), resampled.debiased, seed, running
            )
        resamples = _Resamples(
            sample, settings, resampled, pooled, seed, scheme.description, troubles, measure_test
        )
    return resamples.judge(observed)


class _Resamples:
    """The null differences, with what is learnt from them once."""

    def __init__(
        self, sample: Sample, settings: Settings, null: Differences, correlations: Floats,
        seed: int, scheme: str, troubles: Ints, measures: MeasureTest | None,
    ) -> None:  # fmt: skip
        self._sample, self._settings, self._null = sample, settings, null
        self._scheme, self._troubles, self._measures = scheme, troubles.tolist(), measures
        self._overall, self._scorers = [], []
        for contrast in range(null.edges.shape[1]):
            z, debiased = null.fisher_z[:, contrast], null.debiased[:, contrast]
            covariance = EdgeCovariance.among(correlations, sample.tested, debiased)
            self._overall.append(OverallTest(z, debiased, covariance))
            self._scorers.append(scorer(covariance, debiased, settings.rope, seed + contrast))

    def judge(self, fits: list[Fit]) -> PermutationResult:
        settings, null, count = self._settings, self._null, len(self._null.edges)
        seen = Differences(*(x[0] for x in differences(self._sample, [fits], null.nodes.size > 0)))
        with one_blas_thread():
            each = map(OverallTest.statistics, self._overall, seen.fisher_z, seen.debiased)
            overall = np.column_stack(list(each))
            statistics = np.vstack([seen.statistics, overall[0]])
            by_test = np.concatenate([null.statistics.swapaxes(0, 1), overall[None, 1:]])
            adjusted = np.array(list(map(familywise_p_values, statistics, by_test)))
            edge_p = p_values(seen.edges, null.edges)
            found, sets = Discoveries(self._scorers, seen.debiased), []
            if settings.adjust == "fdr":
                # An edge is named only if its own lasso difference bears its score out.
                edge_adjusted = np.maximum(found.adjusted, edge_p)
                sets = found.sets(edge_adjusted <= settings.alpha, adjusted[-1], settings.alpha)
            else:
                edge_adjusted = adjusted_p_values(seen.edges, null.edges, settings.adjust)
            measures = self._measures.judge(fits, seen.debiased) if self._measures else None
        by_name = dict(zip(global_tests(), by_test, strict=True))
        return PermutationResult(
            null=Null(
                scheme=self._scheme,
                statistics=by_name | (measures.null if measures else {}),
                edges=null.edges.reshape(count, seen.edges.size),
                nodes=null.nodes.reshape(count, seen.nodes.size),
                degenerate=self._troubles[0],
                repaired=self._troubles[1],
            ),
            omnibus_p=adjusted.min(axis=1),
            statistics=statistics,
            contrast_p=p_values(statistics, by_test.swapaxes(0, 1)),
            contrast_adjusted=adjusted,
            edge_p=edge_p,
            edge_adjusted=edge_adjusted,
            edge_z=found.z,
            sets=sets,
            node_differences=seen.nodes,
            node_p=p_values(seen.nodes, null.nodes),
            node_adjusted=adjusted_p_values(seen.nodes, null.nodes, settings.adjust),
            measures=measures,
            notes=(
                *_trouble_notes(count, *self._troubles),
                *_resolution_notes(settings, seen.edges.size),
            ),
            retest=self.judge,
        )


def choose_scheme(
    sample: Sample, settings: Settings, observed: list[Fit], rng: np.random.Generator
) -> NullScheme:
    if settings.scheme == "plain":
        return PlainScheme(sample, settings.estimator(sample))
    return settings.family.null_scheme(sample, settings.estimator(sample), observed, rng)


def differences(sample: Sample, resamples: list[list[Fit]], nodes: bool) -> Differences:
    """With a first axis of resamples."""
    z = np.array([[fisher_z(fit, sample.tested) for fit in fits] for fits in resamples])
    networks = np.array([[fit.edges for fit in fits] for fits in resamples])
    debiased = np.array([[fit.debiased for fit in fits] for fits in resamples])
    shown = int(sample.focus.sum())
    central = np.zeros((*networks.shape[:-1], 0, shown))
    if nodes:
        found = centralities(networks[..., sample.focus_edges], shown, sample.communities)
        central = np.stack(list(found.values()), axis=-2)
    local = networks[..., sample.tested], debiased[..., sample.tested], z, central
    return Differences(
        global_differences(sample, networks), *(contrasted(sample, x, 1) for x in local)
    )


def block_size(n_items: int) -> int:
    """Resamples per task: enough to hide a task's set-up, few enough for a prompt interrupt."""
    return min(max(20_000_000 // n_items**3, 1), 50)


def _resample(
    scheme: NullScheme, sample: Sample, nodes: bool, measures: Measures | None,
    rng: np.random.Generator, count: int,
) -> tuple[Differences, Ints, list[Floats]]:  # fmt: skip
    """A block's `differences`, its counts of each kind of trouble, and any measures."""
    resamples = list(scheme.draw(rng, count))
    flags = [[(f.degenerate, f.repair > 0, not f.converged) for f in fits] for fits in resamples]
    measured = list(measure_resamples(measures, resamples)) if measures else []
    return differences(sample, resamples, nodes), np.any(flags, axis=1).sum(axis=0), measured


def _trouble_notes(count: int, degenerate: int, repaired: int, unconverged: int) -> list[Note]:
    troubles = [
        (degenerate, "an item did not vary or a network was empty"),
        (repaired, "a correlation matrix was shrunk to make it positive definite"),
        (unconverged, "the lasso stopped short of its tolerance"),
    ]
    return [
        Note("repaired", f"In {times:,} of {count:,} resamples {what}. They were kept.")
        for times, what in troubles
        if times
    ]


def _resolution_notes(settings: Settings, edges: int) -> list[Note]:
    """A caution if there are too few resamples for one edge to be found on its own."""
    needed = resamples_needed(1 if settings.adjust == "fdr" else edges, settings.alpha)
    if settings.permutations >= needed:
        return []
    other = "" if settings.adjust == "fdr" else Message(", or ", Option("adjust", "fdr"))
    message = Message(
        f"With {settings.permutations:,} permutations, ", Option("adjust", settings.adjust),
        f" cannot find a lone difference among {edges:,} edge tests, however large. Use ",
        Option("permutations", needed), " or more", other, ".",
    )  # fmt: skip
    return [Note("caution", message)]
