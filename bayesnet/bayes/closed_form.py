"""Each group on its own answers, with no chain: the wide fit of many groups or very many people."""

from functools import partial

import numpy as np

from bayesnet.bayes.convergence import Convergence
from bayesnet.bayes.design_effects import edge_design_effects
from bayesnet.bayes.pooling.likelihood import PooledLikelihood
from bayesnet.bayes.tempering import tempered_likelihood
from bayesnet.bayes.wide import WideFit, standard_covariates
from bayesnet.families.posterior import Likelihood
from bayesnet.families.posterior.linearised import Linearisation, Replicated
from bayesnet.families.skipping import is_selective
from bayesnet.measures.contrasts import completed
from bayesnet.numerics.arrays import Floats
from bayesnet.numerics.blas import one_blas_thread
from bayesnet.numerics.parallel import Running, run_blocks
from bayesnet.settings import Settings
from bayesnet.survey.design import Design
from bayesnet.survey.sample import Sample

REPLICATES, _BLOCK = 200, 20
_DRAWS = 500  # a chain. They are independent.
_FEWEST_DEGREES = 5
# A chain would take minutes from this many answers, and adds nothing with this many people an item.
_MANY_ANSWERS, _PEOPLE_PER_ITEM = 2_000_000, 100
_CORRECTIONS = (
    "That fit took one Newton step towards each group's unpenalised network, with a t distribution "
    f"whose covariance came from {REPLICATES} bootstrap replicates of the design (Rao & Wu, 1988)."
)


def large_sample_likelihood(
    sample: Sample, settings: Settings, tempered: bool
) -> Likelihood | None:
    """The sparse fit's likelihood, if the sample is so large that the wide fit needs no chain.

    The closed form reads the items two at a time, so those who answered must be like the rest.
    """
    sizes = sample.effective_sizes
    if sample.answers.size < _MANY_ANSWERS or sizes.min() < _PEOPLE_PER_ITEM * len(sample.items):
        return None
    weights, model = sample.effective_weights, settings.family.posterior(sample)
    if any(is_selective(sample.answers[rows], weights[rows]) for rows in sample.group_rows):
        return None
    if sample.design.simple or not tempered or sample.covariates is not None:
        return model.exact_likelihood()
    return tempered_likelihood(model, edge_design_effects(sample), 1 / sizes[:, None])


def fit_closed_form(
    sample: Sample, settings: Settings, rng: np.random.Generator, running: Running,
    likelihood: Likelihood | None = None,
) -> WideFit:  # fmt: skip
    """Draws are normal mixtures of the replicates' errors, so every sum of edges, within a group or
    across groups, has its design-based variance. The `likelihood` is by default that of pooling.
    """
    model, covariates = settings.family.posterior(sample), standard_covariates(sample, rng)
    with one_blas_thread():
        linear = model.linearised(settings.estimator(sample), covariates, rng)
        work = partial(_replicated, linear, sample.design)
        blocks = run_blocks(work, REPLICATES, _BLOCK, rng, running, "Replicates")
        found = linear.estimates(np.concatenate(list(blocks)), rng)
        group_df = _degrees_of_freedom(sample)
        shape = settings.chains, settings.draws or _DRAWS
        mixing = rng.normal(0, REPLICATES**-0.5, (*shape, REPLICATES)).astype(np.float32)
        tails = np.sqrt(group_df / rng.chisquare(group_df, (*shape, len(group_df))))

        def drawn(quantities: Replicated) -> Floats:
            draws = np.tensordot(mixing, quantities.errors.astype(np.float32), 1)
            draws *= tails[..., None]
            draws += quantities.estimates
            return draws

        draws = {
            "edge_weight": completed(sample, drawn(found.edges)),
            "thresholds": drawn(found.thresholds),
        }
        if likelihood is None:
            units = [len(np.unique(sample.unit[rows])) for rows in sample.group_rows]
            likelihood = PooledLikelihood(found, group_df, sum(units) > len(np.unique(sample.unit)))
    return WideFit(draws, Convergence(), likelihood, found.shapes, _CORRECTIONS, group_df)


def _replicated(
    linear: Linearisation, design: Design, rng: np.random.Generator, count: int
) -> Floats:
    return np.array([linear.statistics(design.replicate(rng)) for _ in range(count)])


def _degrees_of_freedom(sample: Sample) -> Floats:
    """Of each group's variances. A row's influence, a product of normals, has kurtosis 9."""
    sizes = sample.effective_sizes
    units = sample.design.group_df if sample.clustered else sizes
    return np.maximum(1 / (1 / REPLICATES + 1 / units + 3 / sizes), _FEWEST_DEGREES)
