"""The fit without a spike. A sparse prior finds differences well, but measures them badly."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from bayesnet.bayes.chains import DirectChain, Draws
from bayesnet.bayes.convergence import Convergence, sample_until_converged
from bayesnet.bayes.coordinates import threshold_index
from bayesnet.bayes.design_effects import (
    apply_design_effects,
    edge_design_effects,
    threshold_design_effects,
)
from bayesnet.bayes.edge_prior import EdgePrior
from bayesnet.bayes.monitors import wide_quantities
from bayesnet.bayes.priors import Priors
from bayesnet.families.ising.posterior.exact import MAX_ENUMERATED_ITEMS, IsingLikelihood
from bayesnet.families.ising.posterior.nodewise import NodewiseApproximation
from bayesnet.families.latent_normal.posterior.dense import DenseNetworks
from bayesnet.families.latent_normal.posterior.latent import LatentLikelihood
from bayesnet.families.latent_normal.posterior.latent_answers import LatentAnswers
from bayesnet.families.posterior import Likelihood, Transition
from bayesnet.families.posterior.normal import NormalLikelihood
from bayesnet.numerics.arrays import Floats, edge_ends
from bayesnet.numerics.parallel import Running
from bayesnet.numerics.weighted import whiten
from bayesnet.settings import Model, Settings, latent_categories
from bayesnet.survey.sample import Sample

ISING_WIDE_SD = 1.5
# The share of the normal-theory shrinkage that simulated studies show, from 18 to 128 items.
_SHRINKAGE_SEEN = 0.75


@dataclass(frozen=True, eq=False)
class WideFit:
    """Draws of ``edge_weight`` and ``thresholds``, and the likelihood for the sparse fit."""

    draws: Draws
    convergence: Convergence
    likelihood: Likelihood


def exact_likelihood(sample: Sample, model: Model) -> Likelihood | None:
    """The answers' own likelihood, where the design has one that can be computed."""
    if not sample.design.simple:
        return None
    if model != "ising":
        categories = latent_categories(sample.categories, model)
        return LatentLikelihood(LatentAnswers(sample.answers, categories, sample.row_starts))
    if len(sample.items) <= MAX_ENUMERATED_ITEMS:
        return IsingLikelihood(sample.answers, sample.row_starts)
    return None


def fit_wide(
    sample: Sample, settings: Settings, rng: np.random.Generator, running: Running
) -> WideFit:
    """Each group on its own, with a wide prior on every edge, calibrated to the design."""
    model, p, groups = settings.model, len(sample.items), len(sample.group_labels)
    exact = exact_likelihood(sample, model)
    covariates, weights = _standard_covariates(sample, rng), sample.effective_weights
    transition: Transition
    nodes = p
    if model == "ising":
        transition = exact or NodewiseApproximation(
            sample.answers, covariates, sample.row_starts, weights, ISING_WIDE_SD, rng
        )
    else:
        # Partial correlations given covariates are a block of those among items and covariates.
        nodes += covariates.shape[1]
        categories = np.pad(latent_categories(sample.categories, model), (0, nodes - p))
        answers = np.hstack([sample.answers, covariates])
        transition = DenseNetworks(LatentAnswers(answers, categories, sample.row_starts, weights))
    among_items = edge_ends(nodes)[1] < p
    prior = Priors(differs_rate=1.0, own_sd=ISING_WIDE_SD)
    edge_prior = EdgePrior(prior, groups, len(among_items), linked=True)
    chains = [DirectChain(edge_prior, transition, stream) for stream in rng.spawn(settings.chains)]
    monitor = partial(wide_quantities, sample, model, np.flatnonzero(among_items))
    draws, convergence = sample_until_converged(
        chains, transition, monitor, settings.draws, running, "Wide posterior"
    )
    if nodes > p:
        draws["edge_weight"] = draws["edge_weight"].compress(among_items, axis=-1)
    edges = draws["edge_weight"]
    if isinstance(transition, DenseNetworks):
        _undo_shrinkage(edges, transition.freedom)
    if exact is not None:
        return WideFit(draws, convergence, exact)

    effects: Floats = np.broadcast_to(np.eye(groups), (edges.shape[-1], groups, groups))
    spread = edges.std(axis=(0, 1)).T.astype(float)
    description = "a calibrated normal approximation to the Ising pseudo-likelihood"
    if model != "ising":
        description = "a normal approximation to the likelihood of a latent-normal model"
    if sample.design.has_effects:
        effects = edge_design_effects(sample, covariates)
        apply_design_effects(edges, effects)
        if threshold_index(sample, model):
            apply_design_effects(draws["thresholds"], threshold_design_effects(sample, model))
        description += ", with design-based variances"
    covariances = effects * spread[:, :, None] * spread[:, None, :]
    estimates = edges.mean(axis=(0, 1), dtype=float)
    return WideFit(draws, convergence, NormalLikelihood(estimates, covariances, description))


def sparse_likelihood(
    sample: Sample, settings: Settings, rng: np.random.Generator, running: Running
) -> tuple[Likelihood, Convergence]:
    """What the sparse fit is run on. Only an approximate likelihood needs the wide fit first."""
    if exact := exact_likelihood(sample, settings.model):
        return exact, Convergence()
    wide = fit_wide(sample, settings, rng, running)
    return wide.likelihood, wide.convergence


def _standard_covariates(sample: Sample, rng: np.random.Generator) -> Floats:
    """The covariates made uncorrelated within each group.

    A direction in which a group does not vary becomes noise, which adjusts for nothing.
    """
    if sample.covariates is None:
        return np.empty((len(sample.answers), 0))
    standard = rng.standard_normal(sample.covariates.shape)
    for rows in map(sample.rows, range(len(sample.group_labels))):
        varying = whiten(sample.covariates[rows], np.ones(rows.stop - rows.start))
        standard[rows, : varying.shape[1]] = varying
    return standard


def _undo_shrinkage(edges: Floats, freedom: float) -> None:
    """Take out the shrinkage that even the widest prior on whole networks brings.

    Among positive definite networks an edge has variance of about 1 / items. A normal prior like
    that shrinks by the ratio of posterior to prior variance. Left in, it would make a smaller
    group's network look weaker: by a quarter at 36 items and 100 people.
    """
    variance = np.mean([chain.var(axis=0) for chain in edges], axis=0)
    edges /= np.maximum(1 - _SHRINKAGE_SEEN * (freedom - 3) * variance, 0.25)
    np.clip(edges, -1, 1, out=edges)
