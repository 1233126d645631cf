"""The Bayesian engine: a wide fit, a sparse fit and the prior, from a checked sample."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from importlib import import_module
from itertools import zip_longest
from typing import TYPE_CHECKING

import numpy as np

from bayesnet.bayes.chains import Chain, DirectChain, Draws, run_chains
from bayesnet.bayes.closed_form import fit_closed_form, large_sample_likelihood
from bayesnet.bayes.convergence import WARM_UP, Convergence, diagnose, sample_until_converged
from bayesnet.bayes.edge_prior import EdgePrior
from bayesnet.bayes.global_draws import global_draws
from bayesnet.bayes.monitors import Named, network_quantities, sparse_quantities
from bayesnet.bayes.network_draws import NetworkDraws, network_draws
from bayesnet.bayes.overall import overall_probability
from bayesnet.bayes.pooling.prior import PooledPrior
from bayesnet.bayes.present_rate import ADJUSTING, may_settle, settled, slow_rate
from bayesnet.bayes.priors import Priors
from bayesnet.bayes.summaries import judged_weights
from bayesnet.bayes.transition import sweeps_per_draw
from bayesnet.bayes.unobserved import NoLikelihood
from bayesnet.bayes.wide import WideFit, fit_wide
from bayesnet.families.posterior import Likelihood
from bayesnet.measures.contrasts import contrasts_of
from bayesnet.numerics.arrays import Floats
from bayesnet.numerics.compiled import collection_paused
from bayesnet.numerics.parallel import Running
from bayesnet.settings import Settings
from bayesnet.survey.sample import Note, Sample

if TYPE_CHECKING:
    from bayesnet.bayes.model_chain import ModelChain

_PRIOR_CHAINS, _PRIOR_DRAWS = 2, 500


@dataclass(frozen=True, eq=False)
class PosteriorFit:
    sparse: Draws
    wide: Draws
    prior: Draws
    networks: NetworkDraws
    statistics: dict[str, Floats]  # each global one's (chain, draw, contrast) values
    convergence: Convergence
    likelihood: str
    dims: dict[str, tuple[str, ...]]  # of the user's variables
    corrections: str  # of the wide fit, in words
    exchangeable: bool  # whether every edge has the same prior
    notes: tuple[Note, ...] = ()
    overall: float | None = None  # from `overall_probability`


def fit_posterior(
    sample: Sample, settings: Settings, priors: Priors, wide: WideFit, rng: np.random.Generator,
    running: Running,
) -> PosteriorFit:  # fmt: skip
    """`priors` are resolved ones, and `wide` is from `fit_separately`."""
    sparse_rng, prior_rng = rng.spawn(2)
    latest: list[tuple[NetworkDraws, dict[str, Floats]]] = []

    def monitor(draws: Draws) -> Named:
        yield from sparse_quantities(sample, settings.model, settings.rope, draws)
        latest[:] = [measured(sample, settings, draws, wide.draws["edge_weight"], running)]
        yield from network_quantities(sample, *latest[0])

    edge_prior, how, warm_up = edge_prior_for(sample, settings, priors), "", WARM_UP
    chains = _model_chains(sample, settings, edge_prior, wide.likelihood, sparse_rng)
    if settings.draws is None and may_settle(priors, edge_prior.edges):
        rate = slow_rate(chains, sweeps_per_draw(wide.likelihood), running)
        if rate is None:
            warm_up = 0
        else:
            warm_up = ADJUSTING
            held, how = settled(priors, edge_prior.edges, rate)
            sampled = edge_prior_for(sample, settings, held)
            chains = _model_chains(sample, settings, sampled, wide.likelihood, sparse_rng, chains)
    sparse, convergence = sample_until_converged(
        chains, wide.likelihood, monitor, settings.draws, running, "Sparse posterior", warm_up
    )
    if not (sparse["thresholds"].size or sample.is_pooled):
        sparse["thresholds"] = wide.draws["thresholds"]
    prior = sample_prior(sample, settings, edge_prior, wide.likelihood, prior_rng, running)
    convergence &= wide.convergence
    overall = None
    if contrasts_of(sample):
        overall, strays = overall_probability(
            sample, wide.draws["edge_weight"], wide.shapes, wide.group_df
        )
        convergence &= diagnose([(["the overall probability"], strays[..., None])], running)
    return PosteriorFit(
        sparse, wide.draws, prior, *latest[0], convergence, wide.likelihood.description,
        edge_prior.dims | chains[0].dims, f"{wide.corrections} {how}".strip(),
        edge_prior.is_exchangeable, divergence_notes(sparse), overall,
    )  # fmt: skip


def measured(
    sample: Sample, settings: Settings, sparse: Draws, wide: Floats, running: Running
) -> tuple[NetworkDraws, dict[str, Floats]]:
    """The networks' centralities, and the global statistics' contrasts."""
    weights, judged = sparse["edge_weight"], judged_weights(sample, sparse)
    networks = network_draws(sample, weights, wide, running)
    if judged is not weights:
        on_line = network_draws(sample, judged, wide, running).sparse_nodes
        networks = replace(networks, sparse_nodes=on_line)
    return networks, global_draws(sample, settings, judged, wide, networks)


def divergence_notes(draws: Draws) -> tuple[Note, ...]:
    if not (count := int(np.sum(draws.get("diverging", 0)))):
        return ()
    message = (
        f"NUTS diverged in {count:,} draws of the custom prior, so the posterior may be biased. "
        "Reparameterise that prior or give it lighter tails."
    )
    return (Note("caution", message),)


def fit_separately(
    sample: Sample, settings: Settings, rng: np.random.Generator, running: Running,
    *, tempered: bool = True,
) -> WideFit:  # fmt: skip
    if sample.is_pooled:
        return fit_closed_form(sample, settings, rng, running)
    if likelihood := large_sample_likelihood(sample, settings, tempered):
        return fit_closed_form(sample, settings, rng, running, likelihood)
    return fit_wide(sample, settings, rng, running, tempered=tempered)


def sparse_likelihood(
    sample: Sample, settings: Settings, rng: np.random.Generator, running: Running,
    *, tempered: bool = True,
) -> tuple[Likelihood, Convergence]:  # fmt: skip
    """What the sparse fit is run on. Only an approximate likelihood needs the wide fit first."""
    if not sample.is_pooled and (exact := settings.family.posterior(sample).exact_likelihood()):
        return exact, Convergence()
    wide = fit_separately(sample, settings, rng, running, tempered=tempered)
    return wide.likelihood, wide.convergence


def edge_prior_for(sample: Sample, settings: Settings, priors: Priors) -> EdgePrior:
    if sample.is_pooled:
        return PooledPrior(priors, sample, settings.family.unit)
    return EdgePrior(priors, len(sample.group_labels), len(sample.tested))


def sample_prior(
    sample: Sample,
    settings: Settings,
    edge_prior: EdgePrior,
    likelihood: Likelihood,
    rng: np.random.Generator,
    running: Running,
) -> Draws:
    """Draws with the likelihood off, under whatever restriction it brings."""
    nothing = NoLikelihood(edge_prior, likelihood.restriction())
    settings = replace(settings, chains=_PRIOR_CHAINS)
    chains = _chains(sample, settings, edge_prior, nothing, rng)
    draws = run_chains(chains, 50, _PRIOR_DRAWS, 1, running, "Prior")
    return {name: draws[name] for name in ("edge_weight", *edge_prior.dims)}


def refit_sparse(
    sample: Sample,
    settings: Settings,
    priors: Priors,
    likelihood: Likelihood,
    rng: np.random.Generator,
    running: Running,
) -> tuple[Draws, Convergence]:
    """The sparse fit alone, converged on its edges, for the many fits of a check or a study."""
    edge_prior = edge_prior_for(sample, settings, priors)
    chains = _chains(sample, settings, edge_prior, likelihood, rng)
    monitor = partial(sparse_quantities, sample, settings.model, settings.rope)
    return sample_until_converged(
        chains, likelihood, monitor, settings.draws, running, "Sparse posterior"
    )


def _chains(
    sample: Sample, settings: Settings, edge_prior: EdgePrior, likelihood: Likelihood,
    rng: np.random.Generator,
) -> Sequence[Chain]:  # fmt: skip
    """Without PyMC, unless a prior of the user's needs it."""
    if edge_prior.custom:
        return _model_chains(sample, settings, edge_prior, likelihood, rng)
    return [DirectChain(edge_prior, likelihood, stream) for stream in rng.spawn(settings.chains)]


def _model_chains(
    sample: Sample, settings: Settings, edge_prior: EdgePrior, likelihood: Likelihood,
    rng: np.random.Generator, after: Sequence["ModelChain"] = (),
) -> list["ModelChain"]:  # fmt: skip
    with collection_paused():
        import_module("bayesnet.bayes.idata")  # before PyMC, which would let ArviZ warn
        from bayesnet.bayes.model import assemble_model
        from bayesnet.bayes.model_chain import ModelChain, Traced

    model = assemble_model(sample, settings.family, edge_prior, likelihood)
    traced, each = Traced(model), zip_longest(rng.spawn(settings.chains), after)
    return [ModelChain(model, traced, stream, earlier) for stream, earlier in each]
