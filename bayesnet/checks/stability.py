"""How stable each group's network is: the bootstrap, and dropping cases."""

import math
from collections.abc import Iterable
from numbers import Integral

import numpy as np

from bayesnet.checks.stability_tables import with_measures
from bayesnet.errors import InputError
from bayesnet.families.estimator import Fit, row_data
from bayesnet.measures.centrality import centralities
from bayesnet.numerics.arrays import Floats, Ints, to_edges
from bayesnet.numerics.parallel import Running, run_blocks
from bayesnet.records import CheckRecord, NetworkRecord
from bayesnet.resampling.permutation import block_size
from bayesnet.settings import Settings
from bayesnet.survey.sample import Sample

DROPPED = np.linspace(0.05, 0.75, 10)
_FEWEST, _MOST_VALUES = 20, 250_000_000


def stability(
    sample: Sample,
    settings: Settings,
    observed: list[NetworkRecord],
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
    refits = _Refits(sample, settings, observed)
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
        "freedom": int(sample.design.degrees_of_freedom),
    }
    return with_measures(CheckRecord("stability", "", {}, arrays, details), measures)


class _Refits:
    """Blocks of resampled networks among the focus items, with each group's count of failures."""

    def __init__(self, sample: Sample, settings: Settings, observed: list[NetworkRecord]) -> None:
        self._sample, self._estimator = sample, settings.estimator(sample)
        self._shown = sample.focus_edges
        self._sizes = [network.effective_n for network in observed]
        self.estimate = np.array([to_edges(network.matrix.to_numpy()) for network in observed])
        self._units = [np.unique(sample.unit[x], return_inverse=True)[1] for x in sample.group_rows]
        totals = [int(units.max()) + 1 for units in self._units]
        self.kept_units = [(np.maximum(np.round((1 - DROPPED) * n), 1), n) for n in totals]

    def bootstrap(self, rng: np.random.Generator, count: int) -> tuple[Floats, Ints]:
        """(resample, group, edge)."""
        networks = np.zeros((count, *self.estimate.shape), np.float32)
        failed = np.zeros(len(self.estimate), int)
        for resample in networks:
            factors = self._sample.design.replicate(rng)
            for g, size in enumerate(self._sizes):
                own = factors[self._sample.rows(g)]
                if not own.any():
                    failed[g] += 1
                    continue
                rows = np.flatnonzero(own)
                if self._sample.weights is None and not self._sample.stratified:
                    # Repeated rows are counted faster than weighted ones.
                    counts = np.rint(own * (1 - 1 / len(self._sample.unit_stratum))).astype(int)
                    fit = self._fit(g, np.repeat(rows, counts[rows]), None, size)
                else:
                    fit = self._fit(g, rows, own[rows], size)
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
            fit = self._fit(g, rows, None, None)
            networks[resample, level, g] = fit.edges[self._shown]
            failed[g] += _failed(fit)
        return networks, failed

    def _fit(self, group: int, rows: Ints, factors: Floats | None, size: float | None) -> Fit:
        answers, weights, covariates = row_data(self._sample, rows + self._sample.rows(group).start)
        if factors is not None:
            weights = factors if weights is None else weights * factors
        return self._estimator.fit(answers, weights, covariates, effective_n=size)


def _failed(fit: Fit) -> bool:
    """An empty network is a fair outcome of the lasso, not a failure."""
    return not fit.converged or (fit.degenerate and bool(fit.edges.any()))
