"""How much of each item the other items explain."""

import numpy as np
from scipy.special import expit

from bayesnet.bayes.summaries import intervals
from bayesnet.checks.draws import latent_covariance, spaced, variance_inflation, whole_networks
from bayesnet.comparison.tables import fill, grid
from bayesnet.families.ising.missing import fill_missing
from bayesnet.numerics.arrays import Floats, to_matrices
from bayesnet.numerics.parallel import Running
from bayesnet.records import CheckRecord, ComparisonRecord


def predictability(
    record: ComparisonRecord, rng: np.random.Generator, running: Running
) -> CheckRecord:
    sample, ising = record.sample, record.settings.model == "ising"
    posterior, weights = whole_networks(record, rng, running), sample.effective_weights
    p, values = len(sample.items), []
    for g, inflation in enumerate(variance_inflation(sample)):
        edges, rows = spaced(posterior["edge_weight"], g), sample.rows(g)
        if ising:
            intercepts = spaced(posterior["thresholds"], g)
            found = _explained_yeses(sample.answers[rows], weights[rows], edges, intercepts, rng)
        else:
            found = np.array([1 - 1 / latent_covariance(each, p).diagonal() for each in edges])
        mean = found.mean(axis=0)
        values.append(np.clip(mean + np.sqrt(inflation) * (found - mean), 0, 1))
    draws = np.stack(values, axis=1)[None][..., sample.focus]
    items = [item.name for item in sample.focus_items]
    table = fill(
        grid({"group": sample.group_labels}, {"item": items}),
        intervals(draws, record.settings.ci_prob),
    )
    measure = "R-squared of the answers" if ising else "R-squared of the latent attitude"
    means = table.groupby("group", sort=False)["post_mean"].mean()
    best = table.loc[table["post_mean"].idxmax()]
    summary = (
        "On average, the other items explain "
        + " and ".join(
            f"{mean:.0%} of an item's variance in {label}" for label, mean in means.items()
        )
        + f" ({measure}). The most predictable is {best['item']} in {best['group']}, at "
        f"{best['post_mean']:.0%} ({best['post_low']:.0%} to {best['post_high']:.0%})."
    )
    return CheckRecord("predictability", summary, {"nodes": table}, details={"measure": measure})


def _explained_yeses(
    answers: Floats, weights: Floats, edges: Floats, intercepts: Floats, rng: np.random.Generator
) -> Floats:
    """One less the Brier score over the variance, with rows reweighted by a Bayesian bootstrap.

    A draw's noise costs as much fit as overfitting gains, so no further correction is due.
    """
    given, gaps = ~np.isnan(answers), np.argwhere(np.isnan(answers)).copy()
    filled, found = np.nan_to_num(answers).copy(), []
    for draw, own in zip(edges, intercepts, strict=True):
        couplings = to_matrices(draw, len(own))
        fill_missing(filled, gaps, couplings + np.diag(own), rng.random(len(gaps)))
        shares = (weights * rng.standard_exponential(len(weights)))[:, None] * given
        shares /= shares.sum(axis=0)
        rate = (shares * filled).sum(axis=0)
        errors = (shares * (filled - expit(filled @ couplings + own)) ** 2).sum(axis=0)
        found.append(np.maximum(1 - errors / (rate * (1 - rate)), 0))
    return np.array(found)
