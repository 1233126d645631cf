"""The posterior's columns of each table."""

from dataclasses import replace

import numpy as np
import pandas as pd

from bayesnet.bayes.coordinates import threshold_index
from bayesnet.bayes.fit import PosteriorFit
from bayesnet.bayes.global_draws import omnibus
from bayesnet.bayes.network_draws import PATH_MEASURES, NetworkDraws
from bayesnet.bayes.summaries import (
    Columns,
    bayes_factors,
    contrast_draws,
    discoveries,
    edge_columns,
    intervals,
    judged_weights,
    prob_differs,
    scattered,
    share,
    size_columns,
    sparse_differences,
    stacked,
)
from bayesnet.comparison.tables import Tables, contrast_axis, fill, grid
from bayesnet.measures.contrasts import completed, contrasts_of, each_contrast, unknown_contrasts
from bayesnet.measures.statistics import OVERALL
from bayesnet.numerics.arrays import Floats
from bayesnet.settings import Settings
from bayesnet.survey.sample import Sample

_PATH_REGION = 0.1  # of the average node's value, as closeness and betweenness have no fixed unit


def with_posterior(tables: Tables, sample: Sample, settings: Settings, fit: PosteriorFit) -> Tables:
    sparse = judged_weights(sample, fit.sparse)
    edges = edge_columns(sample, settings, sparse, fit.wide["edge_weight"])
    edges["bf_difference"] = _bayes_factors(sample, settings, fit, edges["prob_differs"])
    contrasts = np.stack(list(fit.statistics.values()), axis=2)
    largest = np.stack([omnibus(*each) for each in fit.statistics.items()], axis=2)
    tests = _fill_first(tables["tests"], intervals(largest, settings.ci_prob))
    if fit.overall is not None:
        tests.loc[OVERALL, "prob_differs"] = fit.overall
    return {
        "tests": tests,
        "contrasts": _fill_first(tables["contrasts"], intervals(contrasts, settings.ci_prob)),
        "sets": _sets(tables, sample, settings, sparse),
        "edges": fill(tables["edges"], edges),
        "nodes": fill(tables["nodes"], node_columns(sample, settings, fit.networks)),
        "centralities": fill(
            tables["centralities"], intervals(fit.networks.nodes, settings.ci_prob)
        ),
        "hubs": fill(tables["hubs"], {"prob_hub": fit.networks.hubs.mean(axis=(0, 1))}),
        "thresholds": _thresholds(sample, settings, fit.wide["thresholds"]),
    }


def _fill_first(table: pd.DataFrame, columns: Columns) -> pd.DataFrame:
    """The rows of the statistics. Those of the overall test, which has no interval, come after."""
    padded = {
        name: np.r_[values.ravel(), np.full(len(table) - values.size, np.nan)]
        for name, values in columns.items()
    }
    return fill(table, padded)


def _sets(tables: Tables, sample: Sample, settings: Settings, sparse: Floats) -> pd.DataFrame:
    """How probable it is that at least one of each set's edges differs beyond the region."""
    sets = tables["sets"]
    if sets.empty:
        return sets
    found = np.empty(len(sets))
    by_contrast = tables["edges"]["set"].to_numpy().reshape(-1, sample.tested.sum())
    for belongs, differences in zip(by_contrast, sparse_differences(sample, sparse), strict=True):
        for row in np.unique(belongs[belongs >= 0]):
            found[row] = (np.abs(differences[..., belongs == row]) > settings.rope).any(-1).mean()
    verdicts = np.where(discoveries(found, settings.alpha), "both", "permutation_only")
    return sets.assign(prob_differs=found, verdict=verdicts)


def _bayes_factors(
    sample: Sample, settings: Settings, fit: PosteriorFit, differs: Floats
) -> Floats:
    if not fit.prior:
        return np.full(differs.shape, np.nan)
    weights = judged_weights(sample, fit.prior)
    prior_draws = weights[..., 0, 0].size
    if fit.exchangeable:  # every edge, tested or not, then speaks of the same probability
        pooled = prob_differs(
            replace(sample, tested=np.ones_like(sample.tested)), settings.rope, weights
        )
        prior, prior_draws = np.full(differs.shape, pooled.mean()), prior_draws * pooled.size
    else:
        prior = prob_differs(sample, settings.rope, weights)
    return bayes_factors(differs, fit.sparse["edge_weight"][..., 0, 0].size, prior, prior_draws)


def node_columns(sample: Sample, settings: Settings, networks: NetworkDraws) -> Columns:
    typical = networks.nodes.mean(axis=(0, 1, 2, 4))
    region = np.where(
        np.isin(networks.measures, PATH_MEASURES), _PATH_REGION * typical, settings.rope
    )
    region, found = region[:, None], []
    shrunk = each_contrast(sample, networks.sparse_nodes, 2, own=True)
    for sparse, wide in zip(shrunk, contrast_draws(sample, networks.nodes), strict=True):
        # Once any edge differs, nearly every centrality differs somehow. A finding needs a
        # direction, and the sparse fit's sum of many tied edges needs the support of the wide one.
        sides = [
            np.minimum(share(side * sparse > region), share(side * wide > 0)) for side in (1, -1)
        ]
        found.append(
            size_columns(wide, region, settings.ci_prob) | {"prob_differs": np.max(sides, 0)}
        )
    return stacked(found)


def _thresholds(sample: Sample, settings: Settings, draws: Floats) -> pd.DataFrame:
    index = np.array(threshold_index(sample, settings.model), int).reshape(-1, 2)
    shown = sample.focus[index[:, 0]]
    labels = {"item": [sample.names[j] for j in index[shown, 0]], "cut": list(index[shown, 1])}
    table = grid(contrast_axis(sample), labels)[["item", "cut", "group_a", "group_b"]]
    # A group that was not asked an item has only the prior's thresholds for it, so it has no say.
    unasked = np.array([np.isnan(sample.answers[rows]).all(axis=0) for rows in sample.group_rows])
    unasked, draws = unasked[:, index[shown, 0]], draws.compress(shown, axis=-1)
    if unasked.any():
        draws = completed(replace(sample, unknown=unasked), draws)
    draws, found = scattered(sample, draws), []
    for contrast in contrasts_of(sample):
        a, b = contrast.sides(draws, 2)
        columns = {
            f"{name[5:]}_{side}": values
            for side, own in (("a", a), ("b", b))
            for name, values in intervals(own, settings.ci_prob).items()
        }
        found.append(columns | intervals(a - b, settings.ci_prob) | {"prob_positive": share(a > b)})
    unknown = unknown_contrasts(sample, unasked)
    return fill(table, {x: np.where(unknown, np.nan, own) for x, own in stacked(found).items()})
