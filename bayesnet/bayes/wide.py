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
from bayesnet.bayes.misfit import misfit_effects
from bayesnet.bayes.monitors import wide_quantities
from bayesnet.bayes.priors import Priors
from bayesnet.bayes.tempering import tempered_likelihood
from bayesnet.families.posterior import Likelihood
from bayesnet.families.posterior.model import WIDE_SD
from bayesnet.families.posterior.normal import NormalLikelihood
from bayesnet.numerics.arrays import Floats, edge_ends
from bayesnet.numerics.parallel import Running
from bayesnet.numerics.weighted import whiten
from bayesnet.settings import Settings
from bayesnet.survey.sample import Sample


@dataclass(frozen=True, eq=False)
class WideFit:
    """Draws of ``edge_weight`` and ``thresholds``, and the likelihood for the sparse fit."""

    draws: Draws
    convergence: Convergence
    likelihood: Likelihood
    shapes: Floats  # (group, item, item), from `PosteriorModel.error_shape`
    corrections: str
    group_df: Floats | None = None  # (group,), where variances come from replicates


def fit_wide(
    sample: Sample, settings: Settings, rng: np.random.Generator, running: Running,
    *, tempered: bool = True,
) -> WideFit:  # fmt: skip
    """Each group on its own, with a wide prior on every edge, calibrated to design and misfit.

    A `tempered` likelihood is preferred where it fits. Only `NetworkStep` can sample one.
    """
    model, p, groups = settings.model, len(sample.items), len(sample.group_labels)
    posterior, covariates = settings.family.posterior(sample), standard_covariates(sample, rng)
    transition, nodes = posterior.wide_transition(covariates, rng)
    among_items = edge_ends(nodes)[1] < p
    prior = Priors(differs_rate=1.0, own_sd=WIDE_SD)
    edge_prior = EdgePrior(prior, groups, len(among_items), linked=True)
    chains = [DirectChain(edge_prior, transition, stream) for stream in rng.spawn(settings.chains)]
    monitor = partial(wide_quantities, sample, model, np.flatnonzero(among_items))
    draws, convergence = sample_until_converged(
        chains, transition, monitor, settings.draws, running, "Wide posterior"
    )
    edges = draws["edge_weight"]
    fitted, shrunk = edges.mean(axis=(0, 1), dtype=float), edges.std(axis=(0, 1))[:, among_items]
    transition.correct(edges)
    if nodes > p:
        edges = draws["edge_weight"] = edges.compress(among_items, axis=-1)
    shapes = np.array([posterior.error_shape(g, fitted[g], covariates) for g in range(groups)])

    effects: Floats = np.broadcast_to(np.eye(groups), (edges.shape[-1], groups, groups))
    description = posterior.approximation
    if sample.design.has_effects:
        effects = edge_design_effects(sample, covariates)
        description += ", with design-based variances"
        if threshold_index(sample, model):
            apply_design_effects(draws["thresholds"], threshold_design_effects(sample, model))
    likelihood = posterior.exact_likelihood()
    if likelihood is None and tempered and sample.covariates is None:
        likelihood = tempered_likelihood(posterior, effects, shrunk**2)
    if likelihood is None:
        # The prior is taken out to first order only, so the square of its share is added as noise.
        shares = 1 - shrunk / edges.std(axis=(0, 1))
        blurred = shapes * (1 + np.mean(shares**2, axis=1)[:, None, None] * np.eye(p))
        likelihood = NormalLikelihood(edges, effects, blurred, description)
    roots = np.sqrt(misfit_effects(posterior, fitted[:, among_items], covariates, rng)).T
    apply_design_effects(edges, effects * roots[:, :, None] * roots[:, None])
    return WideFit(draws, convergence, likelihood, shapes, posterior.corrections)


def standard_covariates(sample: Sample, rng: np.random.Generator) -> Floats:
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
