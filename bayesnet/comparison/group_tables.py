"""The tables for three groups or more: how edges vary, and where each group stands."""

import numpy as np
import pandas as pd

from bayesnet.bayes.fit import PosteriorFit
from bayesnet.bayes.pooling.variation import spread_columns, varies
from bayesnet.bayes.summaries import intervals, share
from bayesnet.comparison.networks import stacked_edges
from bayesnet.comparison.tables import Tables, discovered, edge_axis, fill, grid, verdicts
from bayesnet.numerics.arrays import Floats
from bayesnet.resampling.permutation import PermutationResult
from bayesnet.results import Comparison
from bayesnet.settings import Settings
from bayesnet.survey.sample import Sample

_EVIDENCE = ("sd", "sd_low", "sd_high", "p_value", "p_adjusted", "prob_differs", "prob_equivalent")


def heterogeneity_table(
    sample: Sample, observed: Floats, tested: PermutationResult | None, alpha: float
) -> pd.DataFrame | None:
    """From the (group, edge) lasso networks and their resamples."""
    if len(sample.group_labels) < 3:
        return None
    table = fill(grid(edge_axis(sample, sample.tested)), _range_columns(sample, observed))
    table = table.assign(**dict.fromkeys(_EVIDENCE, np.nan))
    if tested and (found := tested.heterogeneity):
        table = table.assign(sd=found.sd, p_value=found.p_value, p_adjusted=found.p_adjusted)
    return _judged(table, alpha)


def with_posterior_variation(
    table: pd.DataFrame, sample: Sample, settings: Settings, sparse: Floats, wide: Floats
) -> pd.DataFrame:
    """Whether an edge varies comes from the `sparse` weights; how much, from the `wide` ones."""
    columns = _range_columns(sample, sparse.mean(axis=(0, 1), dtype=float))
    columns |= spread_columns(sample, settings.rope, settings.ci_prob, wide)
    columns["prob_differs"] = share(varies(sample, settings.rope, sparse))
    return _judged(fill(table, columns), settings.alpha)


def posterior_group_tables(result: Comparison, fit: PosteriorFit) -> Tables:
    sample, settings = result.sample, result.settings
    if result.heterogeneity is None:
        return {}
    sparse, wide = fit.sparse["edge_weight"], fit.wide["edge_weight"]
    own, pooled = (intervals(draws, settings.ci_prob) for draws in (wide, sparse))
    own = {"estimate": stacked_edges(result.networks.values())} | own
    by_group = {name: _where_known(sample, values) for name, values in own.items()}
    by_group |= {f"pooled_{name[5:]}": values[:, sample.tested] for name, values in pooled.items()}
    return {
        "heterogeneity": with_posterior_variation(
            result.heterogeneity, sample, settings, sparse, wide
        ),
        "group_edges": fill(
            grid({"group": sample.group_labels}, edge_axis(sample, sample.tested)), by_group
        ),
        "departures": _departures(sample, by_group["pooled_mean"]),
    }


def _where_known(sample: Sample, edges: Floats) -> Floats:
    """(group, edge) to (group, tested edge), with NaN for those that a group cannot estimate."""
    known = edges if sample.unknown is None else np.where(sample.unknown, np.nan, edges)
    return known[:, sample.tested]


def _range_columns(sample: Sample, edges: Floats) -> dict[str, Floats]:
    known, labels = np.ma.masked_invalid(_where_known(sample, edges)), np.array(sample.group_labels)
    return {
        "shared": np.ma.average(known, axis=0, weights=sample.shares or None).data,
        "lowest": labels[known.argmin(axis=0)],
        "highest": labels[known.argmax(axis=0)],
    }


def _judged(table: pd.DataFrame, alpha: float) -> pd.DataFrame:
    """As for edges, a discovery that the rest of its own row speaks against is no finding."""
    denied = ((table["sd_low"] == 0) | (table["prob_equivalent"] > 0.5)).to_numpy()
    by_permutation, by_posterior = (each & ~denied for each in discovered(table, alpha))
    return table.assign(verdict=verdicts(table, by_permutation, by_posterior, alpha), reason="")


def _departures(sample: Sample, pooled: Floats) -> pd.DataFrame:
    """Distances on the map are those between the pooled networks, as far as a plane allows."""
    apart = pooled - np.average(pooled, axis=0, weights=sample.shares or None)
    apart /= np.sqrt(pooled.shape[1])
    vectors, sizes, _ = np.linalg.svd(np.pad(apart, [(0, 0), (0, 1)]), full_matrices=False)
    places = (vectors * sizes)[:, :2]
    places *= np.where((places**3).sum(axis=0) < 0, -1, 1)  # An axis has no sign of its own.
    return pd.DataFrame({
        "group": sample.group_labels, "n": np.diff(sample.row_starts),
        "departure": np.linalg.norm(apart, axis=1), "x": places[:, 0], "y": places[:, 1],
    })  # fmt: skip
