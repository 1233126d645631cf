"""Prior and posterior predictive checks of answer shares and of each pair of items."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy.special import gammaincc, ndtr

from bayesnet.arrays import Flags, Floats, Ints, edge_ends, to_matrices
from bayesnet.bayes.kernels.ising import INTERCEPT_SD, fill_missing
from bayesnet.bayes.likelihoods.latent import LatentLikelihood
from bayesnet.checks.discrepancies import answer_shares, interaction_scores, table_deviances
from bayesnet.checks.draws import latent_covariance, spaced, variance_inflation, whole_networks
from bayesnet.comparison.outside import kept_draws
from bayesnet.comparison.tables import edge_axis, fill, grid
from bayesnet.parallel import Running, run_blocks
from bayesnet.phrases import joined
from bayesnet.records import CheckRecord, ComparisonRecord
from bayesnet.resampling.pvalues import benjamini_hochberg
from bayesnet.settings import latent_categories
from bayesnet.simulation.answers import cut, ising_answers
from bayesnet.weighted import standard_scores

if TYPE_CHECKING:
    import xarray as xr

_REPLICATES, _BLOCK = 200, 10
_BANDS = np.array([-1.0, 0.0, 1.0])  # a continuous item is checked in these bands of SDs
_BAND_NAMES = ("below -1 SD", "-1 to 0 SD", "0 to 1 SD", "above 1 SD")


@dataclass(frozen=True, eq=False)
class _Group:
    """One group's answers as categories, and a way to replicate them from a draw."""

    answers: Floats
    categories: Ints  # 0 for a continuous item
    weights: Floats
    pairs: Ints
    ising: bool

    @property
    def bands(self) -> Ints:
        return np.where(self.categories > 0, self.categories, len(_BAND_NAMES))

    def coded(self, answers: Floats) -> Floats:
        """`answers` with the real ones' gaps, and continuous items in bands."""
        gaps, continuous = np.isnan(self.answers), self.categories == 0
        answers = np.where(gaps, np.nan, answers)
        scores = standard_scores(answers[:, continuous], self.weights)
        answers[:, continuous] = np.where(gaps[:, continuous], np.nan, np.digitize(scores, _BANDS))
        return answers

    def replicate(self, edges: Floats, thresholds: Floats, rng: np.random.Generator) -> Floats:
        rows, p = self.answers.shape
        if self.ising:
            return self.coded(ising_answers(to_matrices(edges, p), thresholds, rows, rng))
        covariance = latent_covariance(edges, p)
        scores = rng.standard_normal((rows, p)) @ np.linalg.cholesky(covariance).T
        scores /= np.sqrt(covariance.diagonal())
        own = np.split(thresholds, np.maximum(self.categories - 1, 0).cumsum()[:-1])
        return self.coded(cut(scores, own))

    def shares(self, codes: Floats) -> Floats:
        return answer_shares(codes, self.bands, self.weights)

    def misfit(
        self, codes: Floats, edges: Floats, thresholds: Floats, rng: np.random.Generator
    ) -> Floats:
        if not self.ising:
            return table_deviances(codes, self.bands, self.weights, self.pairs)
        couplings, filled = to_matrices(edges, len(thresholds)), np.nan_to_num(codes).copy()
        gaps, coefficients = np.argwhere(np.isnan(codes)).copy(), couplings + np.diag(thresholds)
        for _ in range(10):
            fill_missing(filled, gaps, coefficients, rng)
        rates = np.nanmean(self.answers, axis=0)
        return interaction_scores(filled, couplings, thresholds, self.weights, rates)[self.pairs]


def _replicates(
    group: _Group, draws: list[Floats], rng: np.random.Generator, count: int
) -> list[tuple[Floats, ...]]:
    """For each replicate: prior shares, posterior shares, and the replicate's misfit."""
    found: list[tuple[Floats, ...]] = []
    for pick in rng.integers(len(draws[0]), size=count):
        edges, thresholds, prior_edges, prior_thresholds = (each[pick] for each in draws)
        codes = group.replicate(edges, thresholds, rng)
        misfit = group.misfit(codes, edges, thresholds, rng)
        if group.ising:  # its statistic depends on the draw, so the real one is taken at each
            misfit -= group.misfit(group.answers, edges, thresholds, rng)
        before = group.shares(group.replicate(prior_edges, prior_thresholds, rng))
        found.append((before, group.shares(codes), misfit))
    return found


def check_fit(record: ComparisonRecord, rng: np.random.Generator, running: Running) -> CheckRecord:
    sample, settings = record.sample, record.settings
    ising, categories = (
        settings.model == "ising",
        latent_categories(sample.categories, settings.model),
    )
    posterior = whole_networks(record, rng, running)
    weights, pairs = sample.effective_weights, np.flatnonzero(sample.tested)
    inflation = variance_inflation(sample)

    arrays: dict[str, list[Floats]] = {}
    for g in range(len(sample.group_labels)):
        rows = sample.rows(g)
        group = _Group(sample.answers[rows], categories, weights[rows], pairs, ising)
        draws = [spaced(posterior[name], g) for name in ("edge_weight", "thresholds")]
        draws += _prior_draws(record, group, g, len(draws[0]), rng)
        work = partial(_replicates, group, draws)
        blocks = run_blocks(work, _REPLICATES, _BLOCK, rng, running, "Predictive checks")
        before, after, misfit = map(np.array, zip(*(row for b in blocks for row in b), strict=True))
        codes = group.coded(group.answers)
        seen = np.zeros(len(pairs)) if ising else group.misfit(codes, draws[0][0], draws[1][0], rng)
        found = dict(
            prior_shares=before, posterior_shares=after, observed_shares=group.shares(codes),
            posterior_misfit=misfit, observed_misfit=seen / inflation[g],
        )  # fmt: skip
        for name, values in found.items():
            arrays.setdefault(name, []).append(values)
    stacked = {name: np.stack(values, axis=-2) for name, values in arrays.items()}
    tables = {
        "pairs": _pair_table(record, stacked, inflation),
        "shares": _share_table(record, stacked, categories),
    }
    return CheckRecord("fit", _summary(tables, ising), tables, stacked, {"replicates": _REPLICATES})


def _prior_draws(
    record: ComparisonRecord, group: _Group, g: int, count: int, rng: np.random.Generator
) -> list[Floats]:
    assert record.idata is not None
    p = len(group.categories)
    edges = np.zeros((count, len(record.sample.tested)))
    if "prior" in record.idata.children:
        edges = rng.choice(spaced(kept_draws(record, "prior")["edge_weight"], g), count)
    if group.ising:
        return [edges, rng.normal(0, INTERCEPT_SD, (count, p))]
    # A design-based fit's prior is not held to positive definite networks; answers need one.
    edges = edges * [[np.linalg.eigvalsh(to_matrices(each, p))[-1] < 0.999] for each in edges]
    spread = np.sqrt([latent_covariance(each, p).diagonal() for each in edges])
    nobody = LatentLikelihood(np.empty((0, p)), group.categories, np.zeros(2, int))
    return [edges, nobody.draw_thresholds(spread, rng)]


def _pair_table(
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


def _share_table(
    record: ComparisonRecord, arrays: dict[str, Floats], categories: Ints
) -> pd.DataFrame:
    sample, ci_prob = record.sample, record.settings.ci_prob
    cells = [
        (item.name, level)
        for item, count in zip(sample.items, categories, strict=True)
        for level in (item.levels if count else _BAND_NAMES)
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


def _summary(tables: dict[str, pd.DataFrame], ising: bool) -> str:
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
