"""How far answers that depart from the model move an edge's variance from the model's own.

This is the sandwich correction, as a ratio: the variance of each row's influence among the real
answers, over the same among answers that are drawn from the fitted model. Real respondents differ
in how erratic they are, which the latent-normal model does not allow for.
"""

import numpy as np

from bayesnet.bayes.design_effects import standard_residuals
from bayesnet.families.posterior.model import PosteriorModel
from bayesnet.numerics.arrays import Floats, edge_ends, to_edges, to_matrices

_REPLICATES = 4


def misfit_effects(
    model: PosteriorModel, edges: Floats, covariates: Floats, rng: np.random.Generator
) -> Floats:
    """(group, edge) factors on variances, given fitted (group, edge) weights. None is below 1."""
    if not model.assumes_spread:
        return np.ones(edges.shape)
    sample, effects = model.sample, []
    for g, rows in enumerate(sample.group_rows):
        answers, weights = sample.answers[rows], sample.effective_weights[rows]
        drawn = (model.draw_answers(g, edges[g], None, rng) for _ in range(_REPLICATES))
        tables = [(answers, covariates[rows])]
        tables += [(np.where(np.isnan(answers), np.nan, x), covariates[rows, :0]) for x in drawn]
        logs = np.log([
            _influence_variances(standard_residuals(x, model.categories, known, weights), weights)
            for x, known in tables
        ])  # fmt: skip
        noise = logs[1:].var(axis=0, ddof=1).mean() * (1 + 1 / _REPLICATES)
        effects.append(moderated(logs[0] - logs[1:].mean(axis=0), noise, len(sample.items)))
    return np.exp(np.maximum(effects, 0))


def _influence_variances(residuals: Floats, weights: Floats) -> Floats:
    """Of ``a b - r (a^2 + b^2) / 2`` for each two columns, in rows that have both."""
    shares, squares, given = weights[:, None] / weights.sum(), residuals**2, residuals != 0

    def both_ways(first: Floats, second: Floats) -> Floats:
        moments = (first * shares).T @ second
        return to_edges(moments + moments.T)

    r = both_ways(residuals, residuals) / np.maximum(both_ways(squares, given), 1e-300)
    variances = both_ways(squares, squares) * (0.5 + r * r / 4)
    variances += r * r / 4 * both_ways(squares**2, given) - r * both_ways(
        squares * residuals, residuals
    )
    return np.maximum(variances, 1 / weights.sum())  # No variance is known to be below one row's.


def moderated(logs: Floats, noise: float, items: int) -> Floats:
    """What an edge's two items account for, and of the rest the share that is not `noise`."""
    first, second = edge_ends(items)
    by_item = to_matrices(logs - logs.mean(), items).sum(axis=1) / (items - 1)
    expected = logs.mean() + by_item[first] + by_item[second]
    kept = 1 - noise / max(np.mean((logs - expected) ** 2), noise, 1e-300)
    return expected + kept * (logs - expected)
