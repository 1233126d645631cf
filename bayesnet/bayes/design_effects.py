"""How far weights, clusters and pairing move an estimate's variance from the model's own.

A design effect is the linearised design-based covariance of an estimate across groups, over the
variances that independent rows would give at the effective sample size. Being a ratio, it needs
only a stand-in for each row's influence: that of the correlation of two items' residuals.
"""

from collections.abc import Iterable, Iterator

import numpy as np
from scipy import sparse
from scipy.special import ndtri, stdtrit

from bayesnet.bayes.coordinates import threshold_index
from bayesnet.families.latent_normal.posterior.scores import normal_scores, shrunk_precision
from bayesnet.numerics.arrays import Floats, Ints, edge_ends
from bayesnet.numerics.weighted import standard_scores
from bayesnet.survey.sample import Sample

_BLOCK = 4_000_000  # numbers held at a time


def edge_design_effects(sample: Sample, covariates: Floats | None = None) -> Floats:
    """(edge, group, group)."""
    if covariates is None:
        covariates = np.empty((len(sample.answers), 0))
    return _design_effects(sample, _edge_influences(sample, covariates))


def threshold_design_effects(sample: Sample, model: str) -> Floats:
    """(threshold, group, group)."""
    index = np.array(threshold_index(sample, model), int).reshape(-1, 2)
    answers, weights = sample.answers[:, index[:, 0]], sample.effective_weights
    above = np.where(np.isnan(answers), np.nan, answers >= index[:, 1])
    parts = map(sample.rows, range(len(sample.group_labels)))
    return _design_effects(
        sample, [np.vstack([standard_scores(above[r], weights[r]) for r in parts])]
    )


def standard_residuals(
    answers: Floats, categories: Ints, covariates: Floats, weights: Floats
) -> Floats:
    """One group's normal scores, less what the others and the covariates predict; 0 if missing."""
    p, answered = answers.shape[1], ~np.isnan(answers)
    scores = np.where(answered, normal_scores(answers, categories), np.nan)
    scores = standard_scores(np.hstack([scores, covariates]), weights)
    precision = shrunk_precision(scores, p / (p + weights.sum()), weights)
    return standard_scores(np.where(answered, scores @ precision[:, :p], np.nan), weights)


def _edge_influences(sample: Sample, covariates: Floats) -> Iterator[Floats]:
    p, weights, parts = len(sample.items), sample.effective_weights, sample.group_rows
    residuals = np.vstack([
        standard_residuals(sample.answers[rows], sample.categories, covariates[rows], weights[rows])
        for rows in parts
    ])  # fmt: skip
    first, second = edge_ends(p)
    width = max(_BLOCK // len(weights), 1)
    for start in range(0, len(first), width):
        j, k = first[start : start + width], second[start : start + width]
        a, b = residuals.take(j, axis=1), residuals.take(k, axis=1)
        influence, squares = a * b, (a * a + b * b) * (a * b != 0)
        for rows in parts:
            total = np.maximum(weights[rows] @ squares[rows], 1e-300)
            influence[rows] -= squares[rows] * (weights[rows] @ influence[rows] / total)
        yield influence


def _design_effects(sample: Sample, influences: Iterable[Floats]) -> Floats:
    """Each block of `influences` is (row, estimate), with weighted sums of 0 in each group."""
    weights, groups = sample.effective_weights, len(sample.group_labels)
    units, strata = len(sample.unit_stratum), sample.unit_stratum
    per_stratum = np.bincount(strata)
    to_strata = sparse.csr_array((1 / per_stratum[strata], (strata, np.arange(units))))
    correction = np.sqrt(per_stratum / np.maximum(per_stratum - 1, 1))[strata, None]
    parts = [sample.rows(g) for g in range(groups)]
    to_units = [
        sparse.csr_array(
            (weights[rows], (sample.unit[rows], np.arange(rows.stop - rows.start))),
            (units, rows.stop - rows.start),
        )
        for rows in parts
    ]
    effects = []
    for influence in influences:
        totals = np.empty((groups, units, influence.shape[1]))
        for g, rows in enumerate(parts):
            total = to_units[g] @ influence[rows]
            independent = np.maximum(weights[rows] @ influence[rows] ** 2, 1e-300)
            totals[g] = (total - (to_strata @ total)[strata]) * correction / np.sqrt(independent)
        effects.append(np.einsum("gue,hue->egh", totals, totals))
    return _moderated(np.concatenate(effects), sample.design.degrees_of_freedom)


def _moderated(effects: Floats, df: int) -> Floats:
    """Pool noisy design effects towards their mean (Smyth 2004), and widen for the noise left."""
    if not len(effects):
        return effects
    diagonal = np.arange(effects.shape[1])
    blank = effects[:, diagonal, diagonal] < 1e-12  # nothing varied, so there is nothing to adjust
    effects[:, diagonal, diagonal] += blank
    sizes = effects[:, diagonal, diagonal]
    excess = (sizes.var(axis=0) / sizes.mean(axis=0) ** 2).mean() - 2 / df
    borrowed = min(2 / max(excess, 1e-9), df * (len(effects) - 1) / 4)
    pooled = (df * effects + borrowed * effects.mean(axis=0)) / (df + borrowed)
    widening = (stdtrit(df + borrowed, 0.995) / ndtri(0.995)) ** 2
    return widening * pooled


def apply_design_effects(draws: Floats, effects: Floats) -> None:
    """Give (chain, draw, group, estimate) draws, independent across groups, the design's spread."""
    eigenvalues, vectors = np.linalg.eigh(effects)
    roots = (vectors * np.sqrt(np.maximum(eigenvalues, 0))[:, None]) @ vectors.mT
    mean, spread = draws.mean(axis=(0, 1), dtype=float), draws.std(axis=(0, 1))
    mixing = (roots.transpose(1, 2, 0) * spread[:, None] / spread).astype(draws.dtype)
    for chain in draws:
        chain[:] = mean + np.einsum("ghe,dhe->dge", mixing, chain - mean.astype(draws.dtype))
