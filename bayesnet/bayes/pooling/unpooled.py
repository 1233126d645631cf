"""Each group on its own answers, in closed form. It takes the wide fit's place in pooling."""

from functools import partial

import numpy as np

from bayesnet.bayes.convergence import Convergence
from bayesnet.bayes.pooling.likelihood import PooledLikelihood
from bayesnet.bayes.wide import WideFit, standard_covariates
from bayesnet.families.posterior.linearised import Linearisation, Replicated
from bayesnet.measures.contrasts import completed
from bayesnet.numerics.arrays import Floats
from bayesnet.numerics.blas import one_blas_thread
from bayesnet.numerics.parallel import Running, run_blocks
from bayesnet.settings import Settings
from bayesnet.survey.design import Design
from bayesnet.survey.sample import Sample

_REPLICATES, _BLOCK = 200, 20
_DRAWS = 500  # a chain. They are independent.
_FEWEST_DEGREES = 5
_CORRECTIONS = (
    "That fit took one Newton step towards each group's unpenalised network, with a t distribution "
    f"whose covariance came from {_REPLICATES} bootstrap replicates of the design (Rao & Wu, 1988)."
)


def fit_unpooled(
    sample: Sample, settings: Settings, rng: np.random.Generator, running: Running
) -> WideFit:
    """Draws are normal mixtures of the replicates' errors, so every sum of edges, within a group or
    across groups, has its design-based variance."""
    model, covariates = settings.family.posterior(sample), standard_covariates(sample, rng)
    with one_blas_thread():
        linear = model.linearised(settings.estimator(sample), covariates, rng)
        work = partial(_replicated, linear, sample.design)
        blocks = run_blocks(work, _REPLICATES, _BLOCK, rng, running, "Replicates")
        found, freedom = linear.estimates(np.concatenate(list(blocks)), rng), _freedom(sample)
        shape = settings.chains, settings.draws or _DRAWS
        mixing = rng.normal(0, _REPLICATES**-0.5, (*shape, _REPLICATES)).astype(np.float32)
        tails = np.sqrt(freedom / rng.chisquare(freedom, (*shape, len(freedom))))

        def drawn(quantities: Replicated) -> Floats:
            draws = np.tensordot(mixing, quantities.errors.astype(np.float32), 1)
            draws *= tails[..., None]
            draws += quantities.estimates
            return draws

        draws = {
            "edge_weight": completed(sample, drawn(found.edges)),
            "thresholds": drawn(found.thresholds),
        }
        units = [len(np.unique(sample.unit[rows])) for rows in sample.group_rows]
        linked = sum(units) > len(np.unique(sample.unit))
        likelihood = PooledLikelihood(found, freedom, linked)
    return WideFit(draws, Convergence(), likelihood, found.shapes, _CORRECTIONS, freedom)


def _replicated(
    linear: Linearisation, design: Design, rng: np.random.Generator, count: int
) -> Floats:
    return np.array([linear.statistics(design.replicate(rng)) for _ in range(count)])


def _freedom(sample: Sample) -> Floats:
    """Of each group's variances. A row's influence, a product of normals, has kurtosis 9."""
    sizes = np.array([sample.effective_size(g) for g in range(len(sample.group_labels))])
    units = sample.design.group_freedom if sample.clustered else sizes
    return np.maximum(1 / (1 / _REPLICATES + 1 / units + 3 / sizes), _FEWEST_DEGREES)
