"""The posterior's columns of each table."""

from dataclasses import replace

import numpy as np
import pandas as pd

from bayesnet.bayes.coordinates import threshold_index
from bayesnet.bayes.fit import PosteriorFit
from bayesnet.bayes.network_draws import PATH_MEASURES, NetworkDraws
from bayesnet.bayes.summaries import (
    Columns,
    bayes_factors,
    edge_columns,
    intervals,
    prob_differs,
    share,
    size_columns,
)
from bayesnet.comparison.tables import Tables, contrast_axis, fill, grid
from bayesnet.measures.contrasts import contrasted, contrasts_of
from bayesnet.measures.statistics import STATISTICS
from bayesnet.numerics.arrays import Floats
from bayesnet.settings import Settings
from bayesnet.survey.sample import Sample

_PATH_REGION = 0.1  # of the average node's value, as closeness and betweenness have no fixed unit


def with_posterior(tables: Tables, sample: Sample, settings: Settings, fit: PosteriorFit) -> Tables:
    edges = edge_columns(sample, settings, fit.sparse["edge_weight"], fit.wide["edge_weight"])
    edges["bf_difference"] = _bayes_factors(sample, settings, fit, edges["prob_differs"])
    contrasts, omnibus = _overall(sample, fit)
    return {
        "tests": _fill_first(tables["tests"], intervals(omnibus, settings.ci_prob)),
        "contrasts": _fill_first(tables["contrasts"], intervals(contrasts, settings.ci_prob)),
        "edges": fill(tables["edges"], edges),
        "nodes": fill(tables["nodes"], node_columns(sample, settings, fit.networks)),
        "centralities": fill(
            tables["centralities"], intervals(fit.networks.nodes, settings.ci_prob)
        ),
        "hubs": fill(tables["hubs"], {"prob_hub": hub_probabilities(fit.networks)}),
        "thresholds": _thresholds(sample, settings, fit.wide["thresholds"]),
    }


def _fill_first(table: pd.DataFrame, columns: Columns) -> pd.DataFrame:
    """The rows of the statistics. Those of the overall test, which has no interval, come after."""
    padded = {
        name: np.r_[values.ravel(), np.full(len(table) - values.size, np.nan)]
        for name, values in columns.items()
    }
    return fill(table, padded)


def hub_probabilities(networks: NetworkDraws) -> Floats:
    """(group, focus item): how often each item is the strongest, with ties shared."""
    strength = networks.nodes[:, :, :, networks.measures.index("strength")]
    strongest = strength == strength.max(axis=-1, keepdims=True)
    return (strongest / strongest.sum(axis=-1, keepdims=True)).mean(axis=(0, 1))


def _bayes_factors(
    sample: Sample, settings: Settings, fit: PosteriorFit, differs: Floats
) -> Floats:
    if not fit.prior:
        return np.full(differs.shape, np.nan)
    weights = fit.prior["edge_weight"]
    prior_draws = weights[..., 0, 0].size
    if fit.exchangeable:  # every edge, tested or not, then speaks of the same probability
        pooled = prob_differs(
            replace(sample, tested=np.ones_like(sample.tested)), settings.rope, weights
        )
        prior, prior_draws = np.full(differs.shape, pooled.mean()), prior_draws * pooled.size
    else:
        prior = prob_differs(sample, settings.rope, weights)
    return bayes_factors(differs, fit.sparse["edge_weight"][..., 0, 0].size, prior, prior_draws)


def _overall(sample: Sample, fit: PosteriorFit) -> tuple[Floats, Floats]:
    """Draws by (chain, draw, test, contrast), and the omnibus ones by (chain, draw, test)."""
    weights = fit.sparse["edge_weight"]
    contrasts, omnibus = [], []
    for name, statistic in STATISTICS.items():
        sparse = np.array([statistic.between(sample, chain) for chain in weights])
        own = sparse
        if not statistic.is_distance:
            own = contrasted(sample, fit.networks.statistics[name], 2)
        contrasts.append(own)
        # A range of noisy values is never near zero, so the omnibus takes the sparse fit's.
        omnibus.append(own[..., 0] if own.shape[-1] == 1 else np.abs(sparse).max(axis=-1))
    return np.stack(contrasts, axis=2), np.stack(omnibus, axis=2)


def node_columns(sample: Sample, settings: Settings, networks: NetworkDraws) -> Columns:
    typical = networks.nodes.mean(axis=(0, 1, 2, 4))
    region = np.where(
        np.isin(networks.measures, PATH_MEASURES), _PATH_REGION * typical, settings.rope
    )
    sparse, wide = (contrasted(sample, x, 2) for x in (networks.sparse_nodes, networks.nodes))
    region = region[:, None]
    # Once any edge differs, nearly every centrality differs somehow. A finding needs a direction,
    # and the sparse fit's sum of many tied edges needs the support of the wide one.
    differs = np.max(
        [np.minimum(share(side * sparse > region), share(side * wide > 0)) for side in (1, -1)], 0
    )
    return size_columns(wide, region, settings.ci_prob) | {"prob_differs": differs}


def _thresholds(sample: Sample, settings: Settings, draws: Floats) -> pd.DataFrame:
    index = np.array(threshold_index(sample, settings.model), int).reshape(-1, 2)
    shown = sample.focus[index[:, 0]]
    labels = {"item": [sample.names[j] for j in index[shown, 0]], "cut": list(index[shown, 1])}
    table = grid(contrast_axis(sample), labels)[["item", "cut", "group_a", "group_b"]]
    draws = draws[..., shown]
    sides = zip(*(contrast.sides(draws, 2) for contrast in contrasts_of(sample)), strict=True)
    for side, values in zip("ab", sides, strict=True):
        own = intervals(np.stack(values, axis=2), settings.ci_prob)
        table = fill(table, {f"{name[5:]}_{side}": own[name] for name in own})
    differences = contrasted(sample, draws, 2)
    columns = intervals(differences, settings.ci_prob) | {"prob_positive": share(differences > 0)}
    return fill(table, columns)
