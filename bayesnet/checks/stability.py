"""How stable each group's network is: the bootstrap, and dropping cases."""

import math
from dataclasses import replace

import numpy as np

from bayesnet.checks.stability_tables import summarised
from bayesnet.declaring import impossible
from bayesnet.families.estimator import Fit, row_data
from bayesnet.measures.centrality import centralities
from bayesnet.numerics.arrays import Floats, Ints, to_edges
from bayesnet.numerics.parallel import run_blocks
from bayesnet.options import Seed, StabilityCall
from bayesnet.resampling.permutation import block_size
from bayesnet.results import Check, Network
from bayesnet.settings import Settings, make_running, seed_from
from bayesnet.survey.sample import Sample

DROPPED = np.linspace(0.05, 0.75, 10)
_MOST_VALUES = 250_000_000


class StabilityCheck(Check):
    """From `Comparison.stability` or `Network.stability`.

    Its tables are ``coefficients`` (CS), bootstrap intervals of ``edges`` and ``nodes``,
    ``case_dropping``, and the tests ``edge_differences`` and ``node_differences``.
    """

    kind, title = "stability", "Stability"
    of_posterior = False

    def with_measures(self, *measures: str) -> "StabilityCheck":
        """The same check for other centralities, from the resampled networks that were kept.

        Parameters
        ----------
        *measures : str

        Returns
        -------
        StabilityCheck

        Examples
        --------
        >>> import bayesnet as bn
        >>> network = bn.estimate(bn.simulate([300], items=4, rng=1).data, items="q*")
        >>> list(network.stability(20, rng=1).with_measures("closeness").table["measure"])
        ['edge', 'closeness']
        """
        summary, tables = summarised(self.arrays, self.details, measures)
        return replace(self, summary=summary, tables=tables)


def stability(
    sample: Sample, observed: list[Network], given: StabilityCall, seed: Seed
) -> StabilityCheck:
    """Refit every group on `resamples` bootstrap samples, and on as many subsets of its cases.

    Both follow the design: weights stay with their rows, and a cluster is drawn or dropped whole.
    The subsets are spread evenly over ten shares of dropped cases. No resample is redrawn. One in
    which an item stops varying is kept with that item isolated, and is counted as failed.
    """
    settings, resamples, measures = observed[0].settings, given.resamples, given.measures
    rng, running = np.random.default_rng(seed_from(seed)), make_running(given)
    refits = _Refits(sample, settings, observed)
    if resamples > (most := _MOST_VALUES // refits.estimate.size):
        raise impossible("resamples", resamples, f"Use at most {most:,}.")
    names = [item.name for item in sample.focus_items]
    measures = [measures] if isinstance(measures, str) else measures
    if measures is not None:  # An unknown measure is refused before the long work.
        measures = list(centralities(refits.estimate, len(names), sample.communities, measures))

    block, levels = block_size(len(sample.items), len(observed)), len(DROPPED)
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
        "degrees_of_freedom": sample.design.degrees_of_freedom,
    }
    return StabilityCheck(*summarised(arrays, details, measures), arrays, details)


class _Refits:
    """Blocks of resampled networks among the focus items, with each group's count of failures."""

    def __init__(self, sample: Sample, settings: Settings, observed: list[Network]) -> None:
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
                    # Repeating rows makes this the usual bootstrap.
                    counts = np.rint(own * (1 - 1 / len(self._sample.unit_stratum))).astype(int)
                    fit = self._fit(g, np.repeat(rows, counts[rows]), None, size)
                else:
                    fit = self._fit(g, rows, own[rows], size)
                resample[g] = fit.edges[self._shown]
                failed[g] += self._failed(g, fit)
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
            failed[g] += self._failed(g, fit)
        return networks, failed

    def _fit(self, group: int, rows: Ints, factors: Floats | None, size: float | None) -> Fit:
        answers, weights, covariates = row_data(self._sample, rows + self._sample.rows(group).start)
        if factors is not None:
            weights = factors if weights is None else weights * factors
        return self._estimator.fit(answers, weights, covariates, effective_n=size)

    def _failed(self, group: int, fit: Fit) -> bool:
        """An empty network is a fair outcome of the lasso, and an item never asked no failure."""
        lacks = self._sample.unknown is not None and self._sample.unknown[group].any()
        return not fit.converged or (fit.degenerate and bool(fit.edges.any()) and not lacks)
