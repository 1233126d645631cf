"""The posterior of the measures.

A measure of a wide fit's draws would count the noise twice, and so favour a smaller group. Draws
therefore give only the spread, around a value from which noise was taken out. Measures of
correlations come from replicates of the design, which need not assume latent normality.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import chdtr, chdtrc, chdtri, chndtrinc, ndtri

from bayesnet.bayes.summaries import intervals
from bayesnet.measures.contrasts import completed, contrasted, contrasts_of, with_scatter
from bayesnet.measures.likeness import SIMILARITY, from_gap, gaps, is_faint, likenesses, moments
from bayesnet.measures.multiplicity import step_down
from bayesnet.measures.noise import Measures, corrected, normal_like
from bayesnet.numerics.arrays import Floats
from bayesnet.numerics.parallel import Running
from bayesnet.settings import Settings
from bayesnet.survey.sample import Sample

_MEASURED, _DRAWS = 400, 4000  # Networks that are measured, and normal draws made from them.
_AT_ONCE = 50
_LUCKIEST = 0.001  # Data closer than all but this share of equal networks' get no tighter bound.
_VARIANCE_DOUBT = 0.15  # The relative SD of the posterior's account of the edges' total noise.


@dataclass(frozen=True, eq=False)
class PosteriorMeasures:
    """A row is a measure of one network or, after those, one of the `likenesses`.

    Attributes
    ----------
    values : (3, group, measure)
    effects : (3, row, contrast)
        Both hold an estimate, then its interval's low and high ends.
    scores, adjusted : (row, contrast)
        The distance from no difference in SDs, and the probability outside the widest joint band
        that leaves that point out.
    """

    values: Floats
    effects: Floats
    scores: Floats
    adjusted: Floats


def posterior_measures(
    measures: Measures, settings: Settings, wide: Floats, rng: np.random.Generator, running: Running
) -> PosteriorMeasures:
    """`wide` is (chain, draw, group, edge), with each group on its own answers."""
    sample, flat = measures.sample, wide.reshape(-1, *wide.shape[2:])
    estimates = flat.mean(axis=0, dtype=float)
    errors = flat[:: max(len(flat) // _MEASURED, 1)] - estimates.astype(flat.dtype)
    replicates = settings.family.correlations(sample, settings.estimator(sample))
    of_edges = corrected(measures.of_kind(False), estimates, errors, running)
    of_rows = replicates.measured(measures, rng, running)
    linked = measures.merged(of_edges.values, of_rows.values)
    deviations = measures.merged(*(x.deviations(_DRAWS, rng) for x in (of_edges, of_rows)))
    values, draws = measures.unlinked(linked), measures.unlinked(linked + deviations)

    tilted = with_scatter(sample, draws, rng, 1)
    differences = contrasted(sample, tilted, 1).mT
    effects = _with_interval(contrasted(sample, values).T, differences, settings.ci_prob)
    spread = differences.std(axis=0) + 1e-12
    own = np.column_stack([contrast.own(values) for contrast in contrasts_of(sample)])
    alike, gap_scores, gap_null = _likeness(sample, estimates, errors, settings.ci_prob, rng)
    scores = np.nan_to_num(np.vstack([own / spread, gap_scores]))
    null = np.hstack([np.abs(differences - differences.mean(axis=0)) / spread, gap_null])
    return PosteriorMeasures(
        _with_interval(values, draws, settings.ci_prob),
        np.hstack([effects, alike]),
        scores,
        step_down(np.abs(scores), np.nan_to_num(null)),
    )


def _with_interval(estimates: Floats, draws: Floats, ci_prob: float) -> Floats:
    _, low, high = intervals(draws[None], ci_prob).values()
    return np.array([estimates, low, high])


def _likeness(
    sample: Sample, estimates: Floats, errors: Floats, ci_prob: float, rng: np.random.Generator
) -> tuple[Floats, Floats, Floats]:
    """(3, likeness, contrast) effects, their scores, and draws of scores under no difference.

    A gap plus its noise is a sum of squares, taken as a scaled noncentral chi-square with the
    draws' mean and variance. The interval holds the gaps that could have given that sum.
    """
    draws = with_scatter(sample, completed(sample, errors + estimates), rng, 1)
    estimates = completed(sample, estimates)[:, sample.tested]
    parts = np.split(draws[..., sample.tested] - estimates, range(_AT_ONCE, len(draws), _AT_ONCE))
    own, seen = np.hstack([moments(sample, x) for x in parts]), moments(sample, estimates)
    mean, names, tail = own.mean(axis=1), likenesses(sample), (1 - ci_prob) / 2
    gap, noise = np.stack([gaps(seen, mean)[name] for name in names], 1)
    relative = own[0] / (mean[0] + 1e-300) - 1
    df = np.maximum(2 / (relative.var(axis=0) + _VARIANCE_DOUBT**2), 1)
    unit = (noise + 1e-12) / df
    total = np.maximum((gap + noise) / unit, chdtri(df, 1 - _LUCKIEST))
    below = chdtr(df, total)
    least = np.where(below > 1 - tail, chndtrinc(total, df, 1 - tail), 0) * unit
    # Relative to no gap, or else data that agree by luck would rule out every difference.
    most = chndtrinc(total, df, tail * below) * unit
    ends = np.array([[*map(from_gap, names, at)] for at in (gap, least, most)])
    scores = np.maximum(-ndtri(np.maximum(chdtrc(df, total), 1e-300)), 0)
    if SIMILARITY in names:
        faint = is_faint(seen, mean)
        ends[:, 0, faint], scores[0, faint] = np.nan, 0
    null = np.maximum(normal_like(relative / (relative.std(axis=0) + 1e-12), _DRAWS, rng), 0)
    return np.array([ends[0], *np.sort(ends[1:], axis=0)]), scores, np.stack([null] * len(names), 1)
