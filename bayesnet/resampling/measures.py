"""Tests of the measures, which are taken on unshrunk networks and centred on the resamples."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bayesnet.families.estimator import Fit
from bayesnet.measures.contrasts import completed, contrasts_of
from bayesnet.measures.likeness import (
    DISTANCE,
    SIMILARITY,
    from_gap,
    gaps,
    is_faint,
    likenesses,
    moments,
)
from bayesnet.measures.multiplicity import step_down
from bayesnet.measures.noise import Correction, Measures, normal_like
from bayesnet.numerics.arrays import Floats, to_edges
from bayesnet.numerics.parallel import Running
from bayesnet.resampling.contrasted import Contrasted
from bayesnet.resampling.pvalues import p_values, pieces
from bayesnet.resampling.rest import Rest
from bayesnet.settings import Settings


@dataclass(frozen=True, eq=False)
class TestedMeasures:
    """A row is a measure of one network or, after those, one of the `likenesses`.

    Attributes
    ----------
    values : (group, measure)
    effects, statistics, scores, p, adjusted : (row, contrast)
        `scores` are what is tested, in standard errors and with its sign.
    omnibus_p : (row,)
        Adjusted for the contrasts alone.
    null : dict of (resample, contrast)
        Each row's `statistics`, by name.
    """

    values: Floats
    effects: Floats
    statistics: Floats
    scores: Floats
    p: Floats
    adjusted: Floats
    omnibus_p: Floats
    null: dict[str, Floats]


def measure_resamples(measures: Measures, resamples: Sequence[Sequence[Fit]]) -> Floats:
    """(resample, group, measure), linked. Those of correlations are NaN if the fits have none."""
    sample, tied = measures.sample, measures.of_kind(of_correlations=True)
    edges = completed(sample, np.array([[fit.debiased for fit in fits] for fits in resamples]))
    of_correlations = np.full((*edges.shape[:2], len(tied.statistics)), np.nan)
    if resamples[0][0].correlations is not None:
        matrices = np.array([[fit.correlations for fit in fits] for fits in resamples])
        of_correlations = tied.linked(completed(sample, np.nan_to_num(to_edges(matrices))))
    return measures.merged(measures.of_kind(of_correlations=False).linked(edges), of_correlations)


class MeasureTest:
    """From `measure_resamples`, and the (resample, contrast, tested edge) debiased differences."""

    def __init__(
        self, measures: Measures, settings: Settings, observed: list[Fit], resampled: Floats,
        differences: Floats, seed: int, running: Running,
    ) -> None:  # fmt: skip
        self._measures, self._sample = measures, measures.sample
        sample, count, rng = measures.sample, len(resampled), np.random.default_rng([seed, 1])
        self._correlations = settings.family.correlations(sample, settings.estimator(sample))
        sizes = np.array([fit.effective_n for fit in observed])
        shares = sizes / sizes.sum()
        edges, correlations = self._networks(observed)
        means = np.nan_to_num(np.ma.masked_invalid(resampled).mean(axis=0).filled(np.nan))
        pooled = self._measures.of_networks(shares @ edges, shares @ correlations)
        correction, errors = Correction.of(pooled, means, shares), np.nan_to_num(resampled - means)
        if observed[0].correlations is None:  # Its resamples have none, so the design's stand in.
            tied = [each.of_correlations for each in measures.statistics]
            own = self._correlations.measured(measures, rng, running)
            correction.in_pool[tied] = own.correction.in_pool
            correction.beyond_pool[:, tied] = own.correction.beyond_pool
            errors[..., tied] = normal_like(own.errors, count, rng)
        self._added = correction.total
        values = measures.of_networks(edges, correlations) - self._added
        null = measures.unlinked(shares @ values + errors + correction.errors(count, rng))
        self._contrasted = Contrasted(sample, measures.unlinked(values), null, seed)

        pattern = (shares @ edges)[sample.tested]
        self._scalings = np.linalg.qr(np.column_stack([np.ones(len(pattern)), pattern]))[0]
        unlike = np.concatenate([self._unlikeness(part) for part in pieces(differences)])
        self._null = np.concatenate([self._contrasted.null.mT, unlike], axis=1)
        self._noise = self._noise_moments(np.mean(unlike[:, -1] ** 2, axis=0), sizes)

    def _networks(self, fits: list[Fit]) -> list[Floats]:
        both = np.array([fit.debiased for fit in fits]), self._correlations.of(fits)
        return [completed(self._sample, each) for each in both]

    def _unlikeness(self, differences: Floats) -> Floats:
        """(..., likeness, contrast): root mean squares, for similarity less any mere rescaling."""
        total = np.square(differences).sum(axis=-1)
        rescaling = np.square(differences @ self._scalings).sum(axis=-1)
        sums = {SIMILARITY: np.maximum(total - rescaling, 0), DISTANCE: total}
        chosen = np.stack([sums[name] for name in likenesses(self._sample)], -2)
        return np.sqrt(chosen / differences.shape[-1])

    def _noise_moments(self, total: Floats, sizes: Floats) -> Floats:
        """What noise adds to `moments`: a difference's `total`, shared out by the groups' sizes."""
        a, b = np.stack([contrast.weights for contrast in contrasts_of(self._sample)], 1)
        products = np.array([(a - b) ** 2, a * a, b * b, a * b]) @ (1 / sizes)
        return total * products / products[0]

    def judge(self, fits: list[Fit], differences: Floats) -> TestedMeasures:
        """`differences` are the fits' debiased ones, (contrast, tested edge)."""
        sample, null, names = self._sample, self._null, likenesses(self._sample)
        edges, correlations = self._networks(fits)
        values = self._measures.unlinked(
            self._measures.of_networks(edges, correlations) - self._added
        )
        signed = values.shape[1]
        whole = np.vstack([self._contrasted.of(values).T, self._unlikeness(differences)])
        if sample.contrast == "rest":
            errors = (rest := Rest(sample)).errors[:, None]
            differences = errors * rest.own_together(differences / errors)
        seen = np.vstack([self._contrasted.tested(values).T, self._unlikeness(differences)])
        # The observed row counts as one more resample, which keeps it exchangeable with the rest.
        scores = np.nan_to_num(np.concatenate([seen[None], null]))
        scores[:, signed:] -= scores[:, signed:].mean(axis=0)
        scores /= np.sqrt(np.mean(scores**2, axis=0)) + 1e-12
        scores[:, signed:] = np.maximum(scores[:, signed:], 0)

        own = moments(sample, edges[:, sample.tested])
        alike = {name: from_gap(name, gap) for name, (gap, _) in gaps(own, self._noise).items()}
        if SIMILARITY in names:
            faint = is_faint(own, self._noise)
            alike[SIMILARITY][faint], scores[0, signed, faint] = np.nan, 0
        sizes = np.abs(scores)
        return TestedMeasures(
            values=values,
            effects=np.vstack([whole[:signed], *(alike[name] for name in names)]),
            statistics=np.abs(whole),
            scores=scores[0],
            p=p_values(sizes[0], sizes[1:]),
            adjusted=step_down(sizes[0], sizes[1:]),
            omnibus_p=np.array([step_down(x[0], x[1:]).min() for x in sizes.swapaxes(0, 1)]),
            null=dict(zip(self._measures.rows, np.abs(null).swapaxes(0, 1), strict=True)),
        )
