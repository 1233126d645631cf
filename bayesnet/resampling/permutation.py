"""The permutation test: one resampling loop for every model and design."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

from bayesnet.families.estimator import Fit
from bayesnet.families.scheme import NullScheme, PlainScheme
from bayesnet.measures.centrality import centralities
from bayesnet.measures.contrasts import completed
from bayesnet.measures.noise import Measures
from bayesnet.measures.statistics import STATISTICS, global_tests
from bayesnet.messages import Message, Option
from bayesnet.numerics.arrays import Floats, Ints
from bayesnet.numerics.blas import one_blas_thread
from bayesnet.numerics.parallel import Running, run_blocks
from bayesnet.resampling.conditional import scorer
from bayesnet.resampling.contrasted import Contrasted
from bayesnet.resampling.covariance import EdgeCovariance, pooled_correlations
from bayesnet.resampling.discoveries import Discoveries, EdgeSet
from bayesnet.resampling.heterogeneity import Heterogeneity, HeterogeneityTest
from bayesnet.resampling.measures import MeasureTest, TestedMeasures, measure_resamples
from bayesnet.resampling.overall import OverallTest, fisher_z, overall_tests
from bayesnet.resampling.pvalues import (
    adjusted_p_values,
    familywise_p_values,
    p_values,
    pieces,
    resamples_needed,
)
from bayesnet.resampling.rest import Rest
from bayesnet.results import Null
from bayesnet.settings import Settings
from bayesnet.survey.sample import Note, Sample

Kind = TypeVar("Kind")


@dataclass(frozen=True, eq=False)
class PermutationResult:
    """All of a comparison's p-values. The global tests are `global_tests`, in order.

    Attributes
    ----------
    null : Null
        Its edge and node columns are the arrays below, flattened in C order.
    omnibus_p : (test,)
        Over all the contrasts. No contrast's adjusted p-value is smaller.
    statistics, contrast_p, contrast_adjusted : (test, contrast)
    edge_p, edge_adjusted, edge_z : (contrast, tested edge)
        `edge_z` is the signed, standardised score behind the default rule.
    node_differences, node_p, node_adjusted : (contrast, measure, focus item)
    heterogeneity : Heterogeneity or None
        None for two groups.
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
    heterogeneity: Heterogeneity | None
    notes: tuple[Note, ...]
    retest: Callable[[list[Fit]], "PermutationResult"]

    @property
    def overall_p(self) -> float:
        return float(self.omnibus_p[-1])

    @property
    def overall_adjusted(self) -> Floats:
        return self.contrast_adjusted[-1]


class Quantities(NamedTuple, Generic[Kind]):
    """All that is tested. `statistics` are those of one network."""

    statistics: Kind
    edges: Kind
    debiased: Kind
    fisher_z: Kind
    nodes: Kind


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
    scheme = choose_scheme(sample, settings, observed, rng, running)
    seen = Quantities(*(values[0] for values in quantities(sample, [observed], nodes)))
    # Only the few global statistics are kept in double precision.
    null = [np.empty((count, *x.shape), np.float32 if i else float) for i, x in enumerate(seen)]
    troubles, measured = np.zeros(3, int), []
    work = partial(_resample, scheme, sample, nodes, measures)
    size, done = block_size(len(sample.items), len(observed)), 0
    for block, counts, of_block in run_blocks(work, count, size, rng, running, "Permutations"):
        rows = slice(done, done := done + len(block[0]))
        for place, values in enumerate(block):
            null[place][rows] = values
        troubles += counts
        measured += of_block
    seed, pooled = int(rng.integers(2**53)), pooled_correlations(sample, observed)
    unknown = _unknown(sample)
    with one_blas_thread():
        heterogeneity = None
        if len(observed) > 2:
            heterogeneity = HeterogeneityTest(seen.debiased, null[2], unknown.debiased)
        # Each array is let go as soon as it is contrasted, since they are most of the memory.
        each = (
            Contrasted(sample, own, null.pop(0), seed, lacking if own.size else False)
            for own, lacking in zip(seen, unknown, strict=True)
        )
        contrasts, measure_test = Quantities(*each), None
        if measures:
            measure_test = MeasureTest(
                measures, settings, observed, np.array(measured), contrasts.debiased.null, seed,
                running,
            )  # fmt: skip
        resamples = _Resamples(
            sample, settings, contrasts, heterogeneity, pooled, seed, scheme.description, troubles,
            measure_test,
        )  # fmt: skip
    return resamples.judge(observed)


class _Resamples:
    """The null differences, with what is learnt from them once."""

    def __init__(
        self, sample: Sample, settings: Settings, contrasts: Quantities[Contrasted],
        heterogeneity: HeterogeneityTest | None, correlations: Floats, seed: int, scheme: str,
        troubles: Ints, measures: MeasureTest | None,
    ) -> None:  # fmt: skip
        self._sample, self._settings, self._contrasts = sample, settings, contrasts
        self._heterogeneity, self._measures = heterogeneity, measures
        self._scheme, self._troubles = scheme, troubles.tolist()
        self._null = null = Quantities(*(each.null for each in contrasts))
        parts = zip(pieces(null.statistics), pieces(null.edges), strict=True)
        self._statistics = np.concatenate([_global(sample, *part) for part in parts], axis=1)
        self._rest = Rest(sample) if sample.contrast == "rest" else None
        self._overall, self._scorers = [], []
        for contrast in range(null.edges.shape[1]):
            z, debiased, covariance = null.fisher_z[:, contrast], null.debiased[:, contrast], None
            if sample.contrast != "scores":  # It is that of sampling error, not of groups' scatter.
                covariance = EdgeCovariance.among(correlations, sample.tested, debiased)
            self._overall.append(OverallTest(z, debiased, covariance))
            self._scorers.append(scorer(covariance, debiased, settings.rope, seed + contrast))

    def judge(self, fits: list[Fit]) -> PermutationResult:
        sample, settings, null = self._sample, self._settings, self._null
        count, contrasts, varying = len(null.edges), self._contrasts, self._heterogeneity
        values = Quantities(*(x[0] for x in quantities(sample, [fits], null.nodes.size > 0)))
        with one_blas_thread():
            whole = Quantities(*map(Contrasted.of, contrasts, values))
            seen = Quantities(*map(Contrasted.tested, contrasts, values))
            overall = overall_tests(self._overall, whole.fisher_z, whole.debiased, self._rest)
            own = _global(sample, seen.statistics, seen.edges)
            by_test = np.concatenate([self._statistics, overall.statistics[None, 1:]])
            adjusted = np.array([*map(familywise_p_values, own, by_test), overall.adjusted])
            edge_p = p_values(seen.edges, null.edges)
            found, sets = Discoveries(self._scorers, whole.debiased, self._rest), []
            if settings.adjust == "fdr":
                # An edge is named only if its own lasso difference bears its score out.
                edge_adjusted = np.maximum(found.adjusted, edge_p)
                named = edge_adjusted <= settings.alpha
                sets = found.sets(named | contrasts.edges.blank, adjusted[-1], settings.alpha)
            else:
                edge_adjusted = adjusted_p_values(seen.edges, null.edges, settings.adjust)
            measures = self._measures.judge(fits, whole.debiased) if self._measures else None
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
            omnibus_p=np.r_[adjusted[:-1].min(axis=1), overall.omnibus_p],
            statistics=np.vstack(
                [_global(sample, whole.statistics, whole.edges), overall.statistics[0]]
            ),
            contrast_p=p_values(np.vstack([own, overall.statistics[0]]), by_test.swapaxes(0, 1)),
            contrast_adjusted=adjusted,
            edge_p=edge_p,
            edge_adjusted=edge_adjusted,
            edge_z=found.z,
            sets=sets,
            node_differences=whole.nodes,
            node_p=p_values(seen.nodes, null.nodes),
            node_adjusted=adjusted_p_values(seen.nodes, null.nodes, settings.adjust),
            measures=measures,
            heterogeneity=varying.judge(values.debiased, settings.adjust) if varying else None,
            notes=(
                *_trouble_notes(count, *self._troubles),
                *_resolution_notes(settings, seen.edges.size),
                *_unit_notes(sample, settings.alpha),
            ),
            retest=self.judge,
        )


def choose_scheme(
    sample: Sample, settings: Settings, observed: list[Fit], rng: np.random.Generator,
    running: Running,
) -> NullScheme:  # fmt: skip
    if settings.scheme == "plain":
        return PlainScheme(sample, settings.estimator(sample))
    return settings.family.null_scheme(sample, settings.estimator(sample), observed, rng, running)


def quantities(sample: Sample, resamples: list[list[Fit]], nodes: bool) -> Quantities[Floats]:
    """Each is (resample, group, ...)."""
    z = np.array([[fisher_z(fit, sample.tested) for fit in fits] for fits in resamples])
    networks = completed(sample, np.array([[fit.edges for fit in fits] for fits in resamples]))
    debiased = completed(sample, np.array([[fit.debiased for fit in fits] for fits in resamples]))
    shown = int(sample.focus.sum())
    central = np.zeros((*networks.shape[:-1], 0, shown))
    if nodes:
        found = centralities(networks[..., sample.focus_edges], shown, sample.communities)
        central = np.stack(list(found.values()), axis=-2)
    statistics = [x.function(networks, sample) for x in STATISTICS.values() if not x.is_distance]
    return Quantities(
        np.stack(statistics, axis=-1), networks[..., sample.tested], debiased[..., sample.tested],
        completed(sample, z) if z.size else z, central,
    )  # fmt: skip


def _unknown(sample: Sample) -> Quantities[Any]:
    """What groups cannot estimate, in shapes that broadcast against their quantities."""
    edges = False if sample.unknown is None else sample.unknown[:, sample.tested]
    return Quantities(False, edges, edges, edges, sample.unknown_items[:, None, sample.focus])


def _global(sample: Sample, of_networks: Floats, edges: Floats) -> Floats:
    """(statistic, ..., contrast) absolute values, from the contrasts in those two quantities."""
    every = np.zeros((*edges.shape[:-1], len(sample.tested)))
    every[..., sample.tested] = edges
    signed = iter(np.moveaxis(of_networks, -1, 0))
    each = STATISTICS.values()
    return np.abs([x.function(every, sample) if x.is_distance else next(signed) for x in each])


def block_size(n_items: int, groups: int = 2) -> int:
    """Resamples per task: enough to hide a task's set-up, few enough for a prompt interrupt."""
    return max(min(20_000_000 // n_items**3, 50) // max(groups // 4, 1), 1)


def _resample(
    scheme: NullScheme, sample: Sample, nodes: bool, measures: Measures | None,
    rng: np.random.Generator, count: int,
) -> tuple[Quantities[Floats], Ints, list[Floats]]:  # fmt: skip
    """A block's `quantities`, its counts of each kind of trouble, and any measures."""
    resamples = list(scheme.draw(rng, count))
    flags = [[(f.degenerate, f.repair > 0, not f.converged) for f in fits] for fits in resamples]
    troubles = np.array(flags)
    if sample.unknown is not None:  # That a group lacks something is noted once, elsewhere.
        troubles[:, sample.unknown.any(axis=1), 0] = False
    measured = list(measure_resamples(measures, resamples)) if measures else []
    return quantities(sample, resamples, nodes), troubles.any(axis=1).sum(axis=0), measured


def _unit_notes(sample: Sample, alpha: float) -> list[Note]:
    """A caution if the groups are the units, and so few that chance alone often lines them up."""
    if sample.contrast != "scores":
        return []
    ties = np.unique(sample.scores, return_counts=True)[1].tolist()
    orders = math.factorial(len(sample.scores)) // math.prod(map(math.factorial, ties))
    if orders >= 2 / alpha:
        return []
    message = Message(
        f"With scores the groups are the units, and {len(sample.scores)} groups are too few for "
        "the permutation tests to be sure of any slope. To ask about these very groups, label them "
        "with their scores and use ", Option("contrast", "trend"), ".",
    )  # fmt: skip
    return [Note("caution", message)]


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
