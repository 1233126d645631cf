"""How stable each group's network is: the bootstrap, and dropping cases."""

import math
from collections.abc import Iterable
from numbers import Integral

import numpy as np

from bayesnet.checks.stability_tables import with_measures
from bayesnet.errors import InputError
from bayesnet.families.estimator import Estimator, Fit
from bayesnet.families.replicates import DesignReplicates
from bayesnet.families.scheme import fit_groups, group_data
from bayesnet.measures.centrality import centralities
from bayesnet.numerics.arrays import Floats, Ints
from bayesnet.numerics.parallel import Running, run_blocks
from bayesnet.records import CheckRecord
from bayesnet.resampling.permutation import block_size
from bayesnet.settings import Settings
from bayesnet.survey.sample import Sample

DROPPED = np.linspace(0.05, 0.75, 10)
_FEWEST, _MOST_VALUES = 20, 250_000_000


def stability(
    sample: Sample,
    settings: Settings,
    *,
    resamples: int = 1000,
    measures: Iterable[str] | str | None = None,
    rng: np.random.Generator,
    running: Running,
) -> CheckRecord:
    """Refit every group on `resamples` bootstrap samples, and on as many subsets of its cases.

    Both follow the design: weights stay with their rows, and a cluster is drawn or dropped whole.
    The subsets are spread evenly over ten shares of dropped cases. No resample is redrawn. One in
    which an item stops varying is kept with that item isolated, and is counted as failed.
    """
    refits = _Refits(sample, settings)
    most = _MOST_VALUES // refits.estimate.size
    if not isinstance(resamples, Integral) or not _FEWEST <= int(resamples) <= most:
        raise InputError(f"resamples={resamples!r} is out of range. Use {_FEWEST} to {most:,}.")
    names = [item.name for item in sample.focus_items]
    measures = [measures] if isinstance(measures, str) else measures
    if measures is not None:  # An unknown measure is refused before the long work.
        measures = list(centralities(refits.estimate, len(names), sample.communities, measures))

    block, levels = block_size(len(sample.items)), len(DROPPED)
    arrays, failed = {"estimate": refits.estimate}, np.zeros(len(sample.group_labels), int)
    for name, work, count, size in (
        ("bootstrap", refits.bootstrap, resamples, block),
        ("case_dropping", refits.drop_cases, math.ceil(resamples / levels), -(-block // levels)),
    ):
        label = name.replace("_", " ").capitalize()
        networks, failures = zip(*run_blocks(work, count, size, rng, running, label), strict=True)
        arrays[name] = np.concatenate(networks)
        failed += np.sum(failures, axis=0)
    arrays["dropped"] = np.array([1 - kept / total for kept, total in refits.kept_units]).T
    details = {
        "resamples": int(resamples),
        "ci_prob": settings.ci_prob,
        "alpha": settings.alpha,
        "failed": dict(zip(sample.group_labels, failed.tolist(), strict=True)),
        "groups": list(sample.group_labels),
        "items": names,
        "communities": None if sample.communities is None else sample.communities.tolist(),
        "clustered": sample.clustered,
        "freedom": int(sample.design_freedom),
    }
    return with_measures(CheckRecord("stability", "", {}, arrays, details), measures)


class _Refits:
    """Blocks of resampled networks among the focus items, with each group's count of failures."""

    def __init__(self, sample: Sample, settings: Settings) -> None:
        self._sample = sample
        self._estimator = Estimator.of(sample, settings)
        self._replicates = DesignReplicates(sample)
        self._shown = sample.focus_edges
        self._observed = fit_groups(sample, self._estimator)
        self.estimate = np.array([fit.edges[self._shown] for fit in self._observed])
        self._units = [
            np.unique(sample.unit[sample.rows(g)], return_inverse=True)[1]
            for g in range(len(self._observed))
        ]
        totals = [int(units.max()) + 1 for units in self._units]
        self.kept_units = [(np.maximum(np.round((1 - DROPPED) * n), 1), n) for n in totals]

    def bootstrap(self, rng: np.random.Generator, count: int) -> tuple[Floats, Ints]:
        """(resample, group, edge)."""
        networks = np.zeros((count, *self.estimate.shape), np.float32)
        failed = np.zeros(len(self.estimate), int)
        for resample in networks:
            factors = self._replicates.factors(rng)
            for g, observed in enumerate(self._observed):
                own = factors[self._sample.rows(g)]
                if not own.any():
                    failed[g] += 1
                    continue
                rows, weights = np.flatnonzero(own), self._sample.group_weights(g) * own
                if self._sample.weights is None and not self._sample.stratified:
                    # Repeated rows are counted faster than weighted ones.
                    counts = np.rint(own * (1 - 1 / len(self._sample.unit_stratum))).astype(int)
                    fit = self._fit(g, np.repeat(rows, counts[rows]), None, observed.effective_n)
                else:
                    fit = self._fit(g, rows, weights, observed.effective_n)
                resample[g] = fit.edges[self._shown]
                failed[g] += _failed(fit)
        return networks, failed

    def drop_cases(self, rng: np.random.Generator, count: int) -> tuple[Floats, Ints]:
        """(resample, share dropped, group, edge)."""
        networks = np.zeros((count, len(DROPPED), *self.estimate.shape), np.float32)
        failed = np.zeros(len(self.estimate), int)
        for resample, level, g in np.ndindex(networks.shape[:3]):
            kept, total = self.kept_units[g]
            rows = np.flatnonzero(rng.permutation(total)[self._units[g]] < kept[level])
            fit = self._fit(g, rows, group_data(self._sample, g)[1], None)
            networks[resample, level, g] = fit.edges[self._shown]
            failed[g] += _failed(fit)
        return networks, failed

    def _fit(self, group: int, rows: Ints, weights: Floats | None, size: float | None) -> Fit:
        answers, _, covariates = group_data(self._sample, group)
        return self._estimator.fit(
            answers.take(rows, axis=0),
            None if weights is None else weights[rows],
            None if covariates is None else covariates[rows],
            effective_n=size,
        )


def _failed(fit: Fit) -> bool:
    """An empty network is a fair outcome of the lasso, not a failure."""
    return not fit.converged or (fit.degenerate and bool(fit.edges.any()))
