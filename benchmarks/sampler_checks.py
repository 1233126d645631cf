"""Two proofs of the step method: agreement with PyMC's samplers, and simulation-based calibration.

``python -m benchmarks.sampler_checks`` runs both at length. The tests run short versions.
"""

import argparse

import numpy as np
import pandas as pd
import pymc as pm
from arviz_base import convert_to_datatree
from scipy import stats
from scipy.special import softmax

import bayesnet as bn
from bayesnet.bayes.chains import DirectChain, run_chains
from bayesnet.bayes.convergence import rhat_and_ess
from bayesnet.bayes.edge_prior import EdgePrior
from bayesnet.families.ising.posterior.exact import IsingLikelihood
from bayesnet.families.latent_normal.posterior.latent import LatentLikelihood
from bayesnet.families.latent_normal.posterior.latent_answers import LatentAnswers
from bayesnet.numerics.arrays import to_matrices
from bayesnet.numerics.parallel import Running

SMALL = {
    "ordinal": dict(sizes=[25, 30], items=3, categories=[3, 4, 3], missing_rate=0.08),
    "mixed": dict(sizes=[20, 20, 20], items=3, categories=[2, 4, 0], missing_rate=0.05),
    "ising": dict(sizes=[50, 60], items=3, model="ising", missing_rate=0.03),
}


def agreement(design, draws, rng=0):
    """Our step's posterior means less those of NUTS and binary Gibbs, in Monte Carlo errors."""
    data, _ = bn.simulate(**SMALL[design], density=0.7, differences=1, rng=rng)
    # Lighter tails than the default's, which would cost NUTS very long trajectories.
    priors = bn.Priors(shared_df=6, differs_rate=bn.Beta(2, 2), present_rate=bn.Beta(2, 2))
    model = bn.bayes.build_model(data, "group", items="q*", priors=priors)
    names = ["edge_weight", "thresholds", "present", "differs", "shared_sd", "differs_rate"]
    options = dict(var_names=names, chains=2, cores=1, random_seed=rng, quiet=True, model=model)
    options["compute_convergence_checks"] = False
    ours = pm.sample(draws, tune=200, step=bn.bayes.NetworkStep(model=model), **options)
    theirs = pm.sample(
        draws, tune=500, nuts={"max_treedepth": 5, "early_max_treedepth": 5}, **options
    )
    moments = []
    for result in (ours, theirs):
        posterior = convert_to_datatree(result)["posterior"]
        values = np.concatenate(
            [posterior[name].values.reshape(2, draws, -1) for name in names], -1
        )
        values = np.concatenate([values, values**2], axis=-1)
        moments.append(
            (values.mean(axis=(0, 1)), values.var(axis=(0, 1)) / rhat_and_ess(values)[:, 1])
        )
    (first, first_error), (second, second_error) = moments
    return (first - second) / np.sqrt(first_error + second_error)


def _draw_edges(groups, edges, unit, rng):
    """The prior, written out a second time on purpose: a slip in the package's must not cancel."""
    present, differs = rng.beta(2, 2), rng.beta(2, 2)
    shared_sd, own_sd = unit * rng.lognormal(np.log([0.2, 0.15]), 0.3)
    shared = (rng.random(edges) < present) * shared_sd * rng.standard_t(3, edges)
    indicators = rng.random((1 if groups == 2 else groups, edges)) < differs
    return shared + indicators * rng.normal(0, own_sd, (groups, edges))


def _latent_study(categories, groups, size, rng):
    p = len(categories)
    while True:
        edges = _draw_edges(groups, p * (p - 1) // 2, 1, rng)
        precisions = np.eye(p) - to_matrices(edges, p)
        if np.linalg.eigvalsh(precisions).min() > 0:
            break
    answers, thresholds = [], []
    for covariance in np.linalg.inv(precisions):
        scores = rng.multivariate_normal(np.zeros(p), covariance, size)
        for j, count in enumerate(categories):
            ladder = np.append(0, np.abs(rng.normal(0, 6 / (count - 1), count - 2)).cumsum())
            cuts = ladder - ladder[-1] / 2 + rng.normal(0, 3)
            scores[:, j] = np.searchsorted(cuts, scores[:, j])
            thresholds += list(cuts / np.sqrt(covariance[j, j]))
        answers.append(np.where(rng.random(scores.shape) < 0.1, np.nan, scores))
    laid_out = LatentAnswers(np.vstack(answers), np.array(categories), size * np.arange(groups + 1))
    return edges, thresholds, LatentLikelihood(laid_out)


def _ising_study(p, groups, size, rng):
    edges, intercepts = (
        _draw_edges(groups, p * (p - 1) // 2, 4, rng),
        rng.normal(0, 10, (groups, p)),
    )
    states = (np.arange(2**p)[:, None] >> np.arange(p) & 1).astype(float)
    answers = []
    for couplings, own in zip(to_matrices(edges, p), intercepts, strict=True):
        chances = softmax(states @ own + 0.5 * ((states @ couplings) * states).sum(axis=1))
        rows = states[rng.choice(2**p, size, p=chances)]
        answers.append(np.where(rng.random(rows.shape) < 0.1, np.nan, rows))
    return (
        edges,
        intercepts.ravel(),
        IsingLikelihood(np.vstack(answers), size * np.arange(groups + 1)),
    )


def calibration(design, studies, rng=0):
    """p-values for the uniformity of the truth's rank among the draws, by kind of quantity."""
    rng, ranks = np.random.default_rng(rng), []
    groups, unit = 3 if design == "three groups" else 2, 4 if design == "ising" else 1
    priors = bn.Priors(
        "shared", bn.Beta(2, 2), bn.Beta(2, 2), bn.LogNormal(0.2 * unit, 0.3),
        bn.LogNormal(0.15 * unit, 0.3), shared_df=3,
    )  # fmt: skip
    for _ in range(studies):
        if design == "ising":
            edges, thresholds, likelihood = _ising_study(3, groups, 300, rng)
        else:
            edges, thresholds, likelihood = _latent_study([3, 2, 4, 5], groups, 60, rng)
        chain = DirectChain(EdgePrior(priors, *edges.shape), likelihood, rng)
        draws = run_chains([chain], 20, 39, 25, Running(1), "")
        weights = np.concatenate([edges[None].astype(np.float32), draws["edge_weight"][0]])
        cuts = np.vstack([thresholds, draws["thresholds"].reshape(39, -1)])
        quantities = np.column_stack(
            [
                weights[:, 0, 0], weights[:, 1, -1], weights[:, 0, 1] - weights[:, 1, 1],
                np.abs(weights).sum(axis=(1, 2)), np.abs(weights[:, 0] - weights[:, 1]).sum(axis=1),
                cuts[:, 0], cuts[:, -1],
            ]
        )  # fmt: skip
        below, tied = (
            (quantities[1:] < quantities[0]).sum(0),
            (quantities[1:] == quantities[0]).sum(0),
        )
        ranks.append(below + rng.integers(tied + 1))
    names = [
        "first edge",
        "last edge",
        "a difference",
        "strength",
        "all differences",
        "first cut",
        "last cut",
    ]
    counts = [np.bincount(column // 5, minlength=8) for column in np.transpose(ranks)]
    return pd.Series([stats.chisquare(each).pvalue for each in counts], names)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=2000)
    parser.add_argument("--draws", type=int, default=4000)
    parser.add_argument("--rng", type=int, default=0)
    arguments = parser.parse_args()
    for design in ("two groups", "three groups", "ising") if arguments.studies else ():
        found = calibration(design, arguments.studies, arguments.rng)
        print(f"Calibration, {design}:", found.round(3).to_dict(), flush=True)
    for design in SMALL if arguments.draws else ():
        z = agreement(design, arguments.draws, arguments.rng)
        print(
            f"Agreement, {design}: {len(z)} moments, largest |z| {np.abs(z).max():.2f}, "
            f"RMS {np.sqrt(np.mean(z**2)):.2f}",
            flush=True,
        )
