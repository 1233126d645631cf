"""What a predictive check found: its tables, its sentences and its form for ArviZ."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy.special import gammaincc, ndtr

from bayesnet.checks.replicates import BAND_NAMES
from bayesnet.comparison.tables import edge_axis, fill, grid
from bayesnet.numerics.arrays import Flags, Floats, Ints, edge_ends
from bayesnet.phrases import joined
from bayesnet.records import CheckRecord, ComparisonRecord
from bayesnet.resampling.pvalues import benjamini_hochberg
from bayesnet.settings import latent_categories

if TYPE_CHECKING:
    import xarray as xr


def pair_table(
    record: ComparisonRecord, arrays: dict[str, Floats], inflation: Floats
) -> pd.DataFrame:
    """Tails come from a distribution fitted to the replicates, which are too few to count in."""
    sample, replicated, seen = record.sample, arrays["posterior_misfit"], arrays["observed_misfit"]
    mean, variance = replicated.mean(axis=0), np.maximum(replicated.var(axis=0), 1e-12)
    sizes = np.array([[sample.effective_size(g)] for g in range(len(mean))])
    if record.settings.model == "ising":
        distance = np.abs(mean) / np.sqrt(variance * inflation[:, None])
        p_values, discrepancy = 2 * ndtr(-distance), distance / np.sqrt(sizes)
    else:
        mean = np.maximum(mean, 1e-9)
        scale = np.maximum(variance / mean, 2)  # no lighter than a chi-square's tail
        p_values = gammaincc(mean / scale, seen / scale)
        discrepancy = np.sqrt(np.maximum(seen / mean - 1, 0) / sizes)
        saturated = _saturated(record)
        p_values[:, saturated], discrepancy[:, saturated] = 1, 0
    adjusted = benjamini_hochberg(p_values.ravel())
    table = fill(
        grid({"group": sample.group_labels}, edge_axis(sample, sample.tested)),
        dict(discrepancy=discrepancy, p_value=p_values, p_adjusted=adjusted),
    ).assign(misfit=adjusted <= record.settings.alpha)
    return table


def _saturated(record: ComparisonRecord) -> Flags:
    """Pairs of two-valued items: some bivariate normal fits any 2x2 table."""
    two = latent_categories(record.sample.categories, record.settings.model) == 2
    first, second = edge_ends(len(two))
    return (two[first] & two[second])[record.sample.tested]


def share_table(
    record: ComparisonRecord, arrays: dict[str, Floats], categories: Ints
) -> pd.DataFrame:
    sample, ci_prob = record.sample, record.settings.ci_prob
    cells = [
        (item.name, level)
        for item, count in zip(sample.items, categories, strict=True)
        for level in (item.levels if count else BAND_NAMES)
    ]
    labels = {"item": [name for name, _ in cells], "level": [level for _, level in cells]}
    seen, after = arrays["observed_shares"], arrays["posterior_shares"]
    columns = {"observed": seen}
    for name, values in (("prior", arrays["prior_shares"]), ("post", after)):
        low, high = np.quantile(values, [(1 - ci_prob) / 2, (1 + ci_prob) / 2], axis=0)
        columns |= {f"{name}_low": low, f"{name}_high": high}
    # One answer's worth of slack, as shares of a few answers are far from normal.
    slack = np.array([[1 / sample.effective_size(g)] for g in range(len(seen))])
    distance = np.abs(seen - after.mean(axis=0)) / (after.std(axis=0) + slack)
    misfit = benjamini_hochberg(2 * ndtr(-distance)) <= record.settings.alpha
    return fill(grid({"group": sample.group_labels}, labels), columns | {"misfit": misfit})


def summarise(tables: dict[str, pd.DataFrame], ising: bool) -> str:
    pairs, shares = tables["pairs"], tables["shares"]
    assumption = "a constant coupling" if ising else "latent normality"
    failed = pairs[pairs["misfit"]].sort_values("discrepancy", ascending=False)
    text = f"None of the {len(pairs):,} item pairs checked departs clearly from {assumption}."
    if len(failed):
        worst = "; ".join(
            f"{r.item_a} and {r.item_b} in {r.group}" for r in failed[:3].itertuples()
        )
        text = (
            f"{len(failed):,} of the {len(pairs):,} item pairs checked depart from {assumption}, "
            f"most of all {worst}. A large sample shows up small departures, so read their size: "
            "a discrepancy under 0.05 is small and one over 0.1 is large."
        )
    if items := list(dict.fromkeys(shares.loc[shares["misfit"], "item"])):
        text += f" The model does not reproduce the answer shares of {joined(items, 5)}."
    else:
        text += " The model reproduces every item's answer shares."
    covered = shares["observed"].between(shares["prior_low"], shares["prior_high"]).mean()
    return f"{text} The prior's predictive intervals hold {covered:.0%} of those shares."


def predictive_tree(check: CheckRecord) -> xr.DataTree:
    from arviz_base import from_dict

    arrays, pairs, shares = check.arrays, check.tables["pairs"], check.tables["shares"]
    groups = list(dict.fromkeys(pairs["group"]))
    pairs, shares = (table[table["group"] == groups[0]] for table in (pairs, shares))
    return from_dict(
        {
            "prior_predictive": {"share": arrays["prior_shares"][None]},
            "posterior_predictive": {
                "share": arrays["posterior_shares"][None],
                "misfit": arrays["posterior_misfit"][None],
            },
            "observed_data": {
                "share": arrays["observed_shares"],
                "misfit": arrays["observed_misfit"],
            },
        },
        coords={
            "group": groups,
            "answer": list(shares["item"] + " | " + shares["level"]),
            "edge": list(pairs["item_a"] + " -- " + pairs["item_b"]),
        },
        dims={"share": ["group", "answer"], "misfit": ["group", "edge"]},
    )
