"""The permutation test: one resampling loop for every model and design."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from bayesnet.families.estimator import Fit
from bayesnet.families.scheme import NullScheme, PlainScheme
from bayesnet.measures.noise import Measures
from bayesnet.measures.statistics import global_tests
from bayesnet.numerics.arrays import Floats, Ints
from bayesnet.numerics.blas import one_blas_thread
from bayesnet.numerics.parallel import Running, run_blocks
from bayesnet.resampling.conditional import scorer
from bayesnet.resampling.contrasted import Contrasted
from bayesnet.resampling.covariance import EdgeCovariance, pooled_correlations
from bayesnet.resampling.discoveries import Discoveries, EdgeSet
from bayesnet.resampling.heterogeneity import Heterogeneity, HeterogeneityTest
from bayesnet.resampling.measures import MeasureTest, TestedMeasures, measure_resamples
from bayesnet.resampling.notes import resampling_notes
from bayesnet.resampling.overall import OverallTest, overall_tests
from bayesnet.resampling.pvalues import (
    adjusted_p_values,
    familywise_p_values,
    p_values,
    pieces,
)
from bayesnet.resampling.quantities import (
    Quantities,
    global_statistics,
    quantities,
    unknown_quantities,
)
from bayesnet.resampling.rest import Rest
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
    unknown = unknown_quantities(sample)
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
        self._statistics = np.concatenate(
            [global_statistics(sample, *part) for part in parts], axis=1
        )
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
            own = global_statistics(sample, seen.statistics, seen.edges)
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
                [global_statistics(sample, whole.statistics, whole.edges), overall.statistics[0]]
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
            notes=resampling_notes(sample, settings, seen.edges.size, self._troubles),
            retest=self.judge,
        )


def choose_scheme(
    sample: Sample, settings: Settings, observed: list[Fit], rng: np.random.Generator,
    running: Running,
) -> NullScheme:  # fmt: skip
    if settings.scheme == "plain":
        return PlainScheme(sample, settings.estimator(sample))
    return settings.family.null_scheme(sample, settings.estimator(sample), observed, rng, running)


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
