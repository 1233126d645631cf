"""One comparison, from a checked sample to its finished result."""

from dataclasses import replace

import numpy as np

from bayesnet.bayes.ahead import compiling_ahead
from bayesnet.bayes.fit import PosteriorFit, fit_posterior, fit_separately
from bayesnet.bayes.measures import posterior_measures
from bayesnet.bayes.priors import Priors
from bayesnet.comparison.effects import lasso_effects, posterior_effects
from bayesnet.comparison.fragility import with_fragility
from bayesnet.comparison.group_tables import heterogeneity_table, posterior_group_tables
from bayesnet.comparison.measures import with_measures, with_published_values
from bayesnet.comparison.networks import joint_notes, labelled_networks
from bayesnet.comparison.posterior_tables import with_posterior
from bayesnet.comparison.slopes import with_slopes
from bayesnet.comparison.tables import (
    Tables,
    blank_tables,
    fill,
    set_tables,
    with_contrast_verdicts,
    with_test_verdicts,
    with_verdicts,
)
from bayesnet.families.estimator import fit_groups
from bayesnet.measures.catalogue import measures_of
from bayesnet.numerics.parallel import Running
from bayesnet.options import Functions
from bayesnet.resampling.permutation import PermutationResult, permutation_test
from bayesnet.results import Census, Comparison, Sampling
from bayesnet.settings import Settings
from bayesnet.survey.sample import Sample


def run_comparison(
    sample: Sample, settings: Settings, priors: Priors, running: Running,
    statistics: Functions | None = None,
) -> Comparison:  # fmt: skip
    """Each engine has its own random stream, so its numbers are the same alone or together."""
    permutation_rng, posterior_rng = streams(settings)
    measures, tested = measures_of(sample, settings.rope, statistics), None
    with compiling_ahead(sample, settings, running) as wait_for_wide_fit:
        observed = fit_groups(sample, settings.estimator(sample))
        measures.of_kind(False).linked(observed[0].debiased)  # A user's faulty function fails here.
        if settings.method != "bayes":
            tested = permutation_test(
                sample, settings, observed, permutation_rng, running, measures=measures
            )
        if settings.method != "permutation":
            wait_for_wide_fit()
            separate = fit_separately(sample, settings, posterior_rng.spawn(1)[0], running)
    networks = {x.label: x for x in labelled_networks(sample, settings, observed)}
    lasso = np.array([fit.edges for fit in observed])
    tables = blank_tables(sample, networks, lasso)
    notes = [*sample.notes, *joint_notes(sample, networks.values(), observed)]
    null, sets, drawn = None, [], None
    if tested:
        tables, null, sets = _with_p_values(tables, tested), tested.null, tested.sets
        notes += tested.notes
    tables = _judged(lasso_effects(tables, settings), settings.alpha)
    tables |= set_tables(tables["edges"], sets)
    result = Comparison(
        sample=sample,
        settings=settings,
        networks=networks,
        null=null,
        heterogeneity=heterogeneity_table(sample, lasso, tested, settings.alpha),
        census=Census.of(sample),
        notes=tuple(notes),
        **tables,  # type: ignore[arg-type]
    )
    if settings.method == "permutation":
        result = with_published_values(result, None)
    else:
        fit = fit_posterior(sample, settings, priors, separate, posterior_rng, running)
        result = add_posterior(replace(result, priors=priors), fit, priors.describe())
        wide, stream = fit.wide["edge_weight"], posterior_rng.spawn(1)[0]
        drawn = posterior_measures(measures, settings, wide, stream, running)
    result = with_measures(result, measures, tested.measures if tested else None, drawn)
    return with_slopes(with_fragility(result, observed, tested, permutation_rng, running, measures))


def streams(settings: Settings) -> list[np.random.Generator]:
    """The permutation engine's, and the posterior's."""
    return np.random.default_rng(settings.seed).spawn(2)


def add_posterior(result: Comparison, fit: PosteriorFit, priors: str) -> Comparison:
    from bayesnet.bayes.idata import as_idata
    from bayesnet.bayes.tree import to_tree

    sample, settings = result.sample, result.settings
    names = ("tests", "contrasts", "edges", "sets", "nodes", "centralities", "hubs")
    tables = with_posterior({name: getattr(result, name) for name in names}, sample, settings, fit)
    sparse = None if sample.is_pooled else fit.sparse["edge_weight"]
    tables = posterior_effects(tables, sample, settings, sparse, fit.wide["edge_weight"])
    tables |= posterior_group_tables(result, fit)
    result = replace(
        result,
        idata=as_idata(to_tree(sample, settings.model, fit)),
        sampling=sampling_of(fit, priors),
        notes=(*result.notes, *fit.notes),
        **_judged(tables, settings.alpha),  # type: ignore[arg-type]
    )
    return with_published_values(result, fit.networks.statistics)


def sampling_of(fit: PosteriorFit, priors: str) -> Sampling:
    chains, draws = fit.sparse["edge_weight"].shape[:2]
    (rhat, worst_rhat), (ess, worst_ess) = fit.convergence.rhat, fit.convergence.ess
    return Sampling(
        fit.likelihood, priors, chains, draws, fit.convergence.converged, rhat, ess,
        str(worst_rhat), str(worst_ess), fit.corrections,
    )  # fmt: skip


def _with_p_values(tables: Tables, found: PermutationResult) -> Tables:
    columns = {
        "tests": {"statistic": found.statistics.max(axis=1), "p_value": found.omnibus_p},
        "contrasts": {
            "statistic": found.statistics,
            "p_value": found.contrast_p,
            "p_adjusted": found.contrast_adjusted,
        },
        "edges": {"p_value": found.edge_p, "p_adjusted": found.edge_adjusted},
        "nodes": {"p_value": found.node_p, "p_adjusted": found.node_adjusted},
    }
    filled = {name: fill(tables[name], values) for name, values in columns.items()}
    for table in (filled["edges"], filled["nodes"]):
        table.loc[table["difference"].isna(), ["p_value", "p_adjusted"]] = np.nan
    return tables | filled


def _judged(tables: Tables, alpha: float) -> Tables:
    judged = {name: with_verdicts(tables[name], alpha) for name in ("edges", "nodes")}
    judged["contrasts"] = with_contrast_verdicts(tables["contrasts"], alpha)
    return tables | judged | {"tests": with_test_verdicts(tables["tests"], alpha)}
