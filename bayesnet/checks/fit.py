"""Prior and posterior predictive checks of answer shares and of each pair of items."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtr

from bayesnet.checks.draws import predictives, spaced, variance_inflation, whole_networks
from bayesnet.comparison.draws import kept_draws
from bayesnet.comparison.tables import edge_axis, fill, grid
from bayesnet.families.predictive import BAND_NAMES, Predictive
from bayesnet.numerics.arrays import Floats
from bayesnet.numerics.parallel import Running, run_blocks
from bayesnet.phrases import joined
from bayesnet.resampling.pvalues import benjamini_hochberg
from bayesnet.results import Check, Comparison

_REPLICATES, _BLOCK = 200, 10


class FitCheck(Check):
    """From `Comparison.check_fit`, which has an example.

    Its tables are ``pairs``, a row per group and tested edge, and ``shares``, a row per group, item
    and answer. Each flags a ``misfit``.
    """

    kind, title = "fit", "Model fit"

    def to_arviz(self) -> Any:
        """The observed and replicated quantities, for ArviZ's own plots.

        Returns
        -------
        InferenceData or DataTree
            With ``prior_predictive``, ``posterior_predictive`` and ``observed_data``.
        """
        from arviz_base import from_dict

        from bayesnet.bayes.idata import as_idata

        arrays, pairs, shares = self.arrays, self.tables["pairs"], self.tables["shares"]
        groups = list(dict.fromkeys(pairs["group"]))
        pairs, shares = (table[table["group"] == groups[0]] for table in (pairs, shares))
        tree = from_dict(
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
        return as_idata(tree)


def check_fit(result: Comparison, rng: np.random.Generator, running: Running) -> FitCheck:
    """Tails come from a distribution fitted to the replicates, which are too few to count in."""
    sample, settings = result.sample, result.settings
    posterior, prior = whole_networks(result, rng, running), kept_draws(result, "prior")
    inflation, by_group, judged = variance_inflation(sample), [], []
    # The posterior allows for a skip pattern even where the lasso was told not to.
    skipping = replace(settings, pairwise=False).estimator(sample).skipping
    for g, group in enumerate(predictives(sample, settings.family, skipping)):
        draws = [spaced(posterior[name], g) for name in ("edge_weight", "thresholds")]
        if prior:
            edges = spaced(prior["edge_weight"], g)
            draws += group.from_prior(rng.choice(edges, len(edges)), rng)
        work = partial(_replicate, group, draws)
        blocks = run_blocks(work, _REPLICATES, _BLOCK, rng, running, "Predictive checks")
        before, after, misfit = map(np.array, zip(*(row for b in blocks for row in b), strict=True))
        seen = group.observed_misfit() / inflation[g]
        variance = np.maximum(misfit.var(axis=0), 1e-12)
        judged.append(group.judge(misfit.mean(axis=0), variance, seen, inflation[g]))
        found = dict(
            prior_shares=before, posterior_shares=after, posterior_misfit=misfit,
            observed_shares=group.shares(group.coded(group.answers)), observed_misfit=seen,
        )  # fmt: skip
        by_group.append(found)
    arrays = {name: np.stack([found[name] for found in by_group], axis=-2) for name in found}
    p_values, discrepancy = np.swapaxes(judged, 0, 1)
    adjusted = benjamini_hochberg(p_values.ravel())
    pairs = fill(
        grid({"group": sample.group_labels}, edge_axis(sample, sample.tested)),
        dict(discrepancy=discrepancy, p_value=p_values, p_adjusted=adjusted),
    ).assign(misfit=adjusted <= settings.alpha)
    tables = {"pairs": pairs, "shares": _share_table(result, arrays)}
    summary = _summary(tables, settings.family.predictive.assumption)
    return FitCheck(summary, tables, arrays, {"replicates": _REPLICATES})


def _replicate(
    group: Predictive, draws: list[Floats], rng: np.random.Generator, count: int
) -> list[tuple[Floats, Floats, Floats]]:
    """For each replicate: prior shares (NaN without draws), posterior shares, and its misfit."""
    found = []
    for pick in rng.integers(len(draws[0]), size=count):
        edges, thresholds, *prior = (each[pick] for each in draws)
        codes = group.replicate(edges, thresholds, rng)
        misfit, after = group.misfit(codes, edges, thresholds, rng), group.shares(codes)
        before = group.shares(group.replicate(prior[0], prior[1], rng)) if prior else after * np.nan
        found.append((before, after, misfit))
    return found


def _share_table(result: Comparison, arrays: dict[str, Floats]) -> pd.DataFrame:
    sample, ci_prob = result.sample, result.settings.ci_prob
    categories = result.settings.family.categories(sample.categories)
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
    misfit = benjamini_hochberg(2 * ndtr(-distance)) <= result.settings.alpha
    return fill(grid({"group": sample.group_labels}, labels), columns | {"misfit": misfit})


def _summary(tables: dict[str, pd.DataFrame], assumption: str) -> str:
    pairs, shares = tables["pairs"], tables["shares"]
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
    if shares["prior_low"].isna().all():
        return f"{text} The prior was not checked, since the result has no draws from it."
    covered = shares["observed"].between(shares["prior_low"], shares["prior_high"]).mean()
    return f"{text} The prior's predictive intervals hold {covered:.0%} of those shares."
