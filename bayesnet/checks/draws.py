"""A few hundred posterior draws in the forms that checks use."""

from dataclasses import replace

import numpy as np

from bayesnet.bayes.chains import DirectChain, Draws, run_chains
from bayesnet.bayes.convergence import WARM_UP
from bayesnet.bayes.design_effects import edge_design_effects
from bayesnet.bayes.edge_prior import EdgePrior
from bayesnet.bayes.priors import resolve_priors
from bayesnet.bayes.wide import fit_wide
from bayesnet.comparison.draws import kept_draws
from bayesnet.errors import InputError
from bayesnet.families.family import Family
from bayesnet.families.missingness import Missingness
from bayesnet.families.predictive import Predictive
from bayesnet.families.skipping import Skipping
from bayesnet.messages import Option
from bayesnet.numerics.arrays import Floats, edge_ends
from bayesnet.numerics.parallel import Running
from bayesnet.results import Comparison
from bayesnet.survey.sample import Sample

_KEPT = 500


def whole_networks(result: Comparison, rng: np.random.Generator, running: Running) -> Draws:
    """Draws of edges and thresholds from which answers can be generated.

    The normal likelihood of pooling or a complex design has no thresholds, and allows indefinite
    networks. There, and with covariates, the items alone are fitted afresh with default priors.
    """
    sample, family = result.sample, result.settings.family
    draws = kept_draws(result, "posterior" if family.restricted else "wide_posterior")
    if sample.unknown is not None:
        group, edge = np.argwhere(sample.unknown)[0]
        first, second = (sample.names[ends[edge]] for ends in edge_ends(len(sample.items)))
        raise InputError(
            f"This check fits each group's answers anew, and those of {sample.group_labels[group]} "
            f"say nothing of the edge between {first} and {second}. Compare again without that "
            "group, in ", Option("groups"), ", or without the item that it lacks.",
        )  # fmt: skip
    if not family.restricted:
        if sample.covariates is None and not sample.is_pooled:
            return draws
        return fit_wide(replace(sample, covariates=None), result.settings, rng, running).draws
    categories = family.categories(sample.categories)
    is_exact = sample.design.simple and not sample.is_pooled
    if is_exact and (draws["thresholds"].size or not categories.any()):
        return draws
    likelihood = family.posterior(sample).likelihood(sample.effective_weights)
    assert likelihood is not None
    edge_prior = EdgePrior(
        resolve_priors(None, sample, family.model), len(sample.group_labels), len(sample.tested)
    )
    chains = [DirectChain(edge_prior, likelihood, stream) for stream in rng.spawn(2)]
    return run_chains(chains, WARM_UP, _KEPT // 2, 4, running, "Whole networks")


def variance_inflation(sample: Sample) -> Floats:
    """Each group's typical design effect, beyond what its effective size already allows for."""
    if not sample.design.has_effects_within_groups:
        return np.ones(len(sample.group_labels))
    effects = edge_design_effects(sample)
    return np.maximum(effects.mean(axis=0).diagonal(), 1)


def spaced(draws: Floats, group: int) -> Floats:
    """One group's values at evenly spaced places in (chain, draw, group, ...) draws."""
    chains, length = draws.shape[:2]
    chain, draw = np.divmod(np.linspace(0, chains * length - 1, _KEPT).astype(int), length)
    return draws[chain, draw, group].astype(float)


def predictives(
    sample: Sample, family: Family, skipping: Skipping | None = None
) -> list[Predictive]:
    """Each group's."""
    categories, weights = family.categories(sample.categories), sample.effective_weights
    answers = family.modelled(sample).answers
    return [
        family.predictive(
            answers[rows], categories, weights[rows], sample.tested,
            Missingness(answers[rows], skipping) if skipping else None,
        )
        for rows in sample.group_rows
    ]  # fmt: skip
