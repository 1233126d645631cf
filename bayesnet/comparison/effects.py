"""One effect size for each row, with each side's value on the same footing."""

import numpy as np
import pandas as pd

from bayesnet.bayes.summaries import intervals
from bayesnet.comparison.tables import Tables, discovered, fill
from bayesnet.measures.changes import changes
from bayesnet.measures.contrasts import both_sides, contrasts_of
from bayesnet.numerics.arrays import Floats
from bayesnet.settings import Settings
from bayesnet.survey.sample import Sample

_SIZES = ["value_a", "value_b", "effect", "effect_low", "effect_high"]


def lasso_effects(tables: Tables, settings: Settings) -> Tables:
    """All that there is without a posterior."""
    return tables | {
        name: _with_values(table, table[["estimate_a", "estimate_b"]].T, settings, "lasso")
        for name, table in tables.items()
        if name in ("edges", "nodes")
    }


def posterior_effects(
    tables: Tables, sample: Sample, settings: Settings, sparse: Floats | None, wide: Floats
) -> Tables:
    """From (chain, draw, group, edge) weights, once the tables have the posterior's columns."""
    means = {
        "edges": wide.mean(axis=(0, 1), dtype=float)[:, sample.tested],
        "nodes": tables["centralities"]["post_mean"].to_numpy().reshape(wide.shape[2], -1),
    }
    sized = {
        name: _with_values(tables[name], both_sides(sample, values), settings, "wide")
        for name, values in means.items()
    }
    if sparse is not None:
        sized["edges"] = with_findings_sized(sized["edges"], sample, settings, sparse, wide)
    return tables | sized


def with_findings_sized(
    edges: pd.DataFrame, sample: Sample, settings: Settings, sparse: Floats, wide: Floats
) -> pd.DataFrame:
    """Size each finding by both fits' draws in equal numbers, given that it differs as found.

    An edge is found partly by luck, which the wide fit takes at face value. The sparse fit allows
    for that, but pulls a large difference too far towards the many small ones.
    """
    found = np.any(discovered(edges, settings.alpha), axis=0) & (edges["prob_differs"] > 0.5)
    contrasts, tested = contrasts_of(sample), np.flatnonzero(sample.tested)
    sizes = edges[_SIZES].to_numpy(float, copy=True)
    for row in np.flatnonzero(found):
        contrast, edge = divmod(int(row), len(tested))
        fits = [fit[..., tested[edge]].reshape(-1, fit.shape[2]) for fit in (sparse, wide)]
        count = max(map(len, fits))
        draws = np.concatenate([np.resize(fit, (count, fit.shape[1])) for fit in fits], dtype=float)
        first, second = contrasts[contrast].sides(draws, 1)
        as_found = (first - second) * (first - second)[:count].mean() > 0
        a, b = first[as_found], second[as_found]
        _, low, high = intervals((a - b)[None], settings.ci_prob).values()
        sizes[row] = a.mean(), b.mean(), a.mean() - b.mean(), low, high
    change = changes(sizes[:, 0], sizes[:, 1], settings.rope)
    basis = edges["basis"].mask(found, "averaged")
    return fill(edges, dict(zip(_SIZES, sizes.T, strict=True)) | {"change": change, "basis": basis})


def _with_values(
    table: pd.DataFrame, sides: Floats | pd.DataFrame, settings: Settings, basis: str
) -> pd.DataFrame:
    unknown = table["difference"].isna()
    a, b = np.where(unknown, np.nan, np.reshape(np.asarray(sides, float), (2, -1)))
    low, high = (table[end].mask(unknown) for end in ("post_low", "post_high"))
    sizes = dict(zip(_SIZES, (a, b, a - b, low, high), strict=True))
    return table.assign(**sizes, change=changes(a, b, settings.rope), basis=basis)
