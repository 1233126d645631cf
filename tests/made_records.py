"""Finished records with invented numbers, for testing what is made from them without estimating."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd
import xarray as xr

from bayesnet.bayes.idata import as_idata
from bayesnet.bayes.priors import Priors
from bayesnet.checks.kinds import CHECKS
from bayesnet.comparison.effects import lasso_effects
from bayesnet.comparison.measures import with_published_values
from bayesnet.comparison.overview import overview_table
from bayesnet.comparison.tables import set_tables, with_contrast_verdicts, with_test_verdicts
from bayesnet.measures.changes import changes
from bayesnet.numerics.arrays import edge_ends, to_edges, to_matrices
from bayesnet.resampling.discoveries import EdgeSet
from bayesnet.results import (
    Census,
    Comparison,
    Network,
    Null,
    Overview,
    Posterior,
    Sampling,
)
from bayesnet.settings import Settings
from bayesnet.survey.sample import Item, Note, Sample

AWKWARD_ITEMS = (
    "<b>x</b>",
    "=1+1",
    "$5 to $10",
    "_under",
    "信頼",
    "a/b\\c",
    "</script>",
    "Доверие",
)
AWKWARD_GROUPS = ("_left $a$", "<i>右</i>")
NULL_SCALES = {"overall": 0.5, "structure": 0.012, "global_strength": 0.09}
MEASURES = ("strength", "expected_influence")
POSTERIOR = ["post_mean", "post_low", "post_high"]
PROBABILITIES = ["prob_positive", "prob_differs", "prob_equivalent", "bf_difference"]


def made_comparison(names=6, groups=("left", "right"), *, permutations=199, **settings):
    """The first three edges are +0.40, +0.30 and +0.20 in the first group and 0 in the others.

    With both engines their verdicts are both, permutation_only and bayes_only.
    """
    rng = np.random.default_rng(0)
    names = [f"q{i + 1}" for i in range(names)] if isinstance(names, int) else list(names)
    settings = Settings(
        **{"model": "polychoric", "gamma": 0.5, "permutations": permutations} | settings
    )
    sample = _sample(names, groups, rng)
    n_edges = len(sample.tested)
    shared = rng.uniform(-0.1, 0.25, n_edges) * (rng.random(n_edges) < 4 / len(names))
    weights = shared * rng.uniform(0.9, 1.1, (len(groups), n_edges))
    weights[:, :3] = 0
    weights[0, :3] = [0.4, 0.3, 0.2][:n_edges]
    networks = {
        label: _network(label, row, sample, settings)
        for label, row in zip(groups, weights, strict=True)
    }
    pairs = list(combinations(groups, 2))
    floor = 1 / (permutations + 1)
    edges = pd.concat([_edges(networks, pair, floor) for pair in pairs], ignore_index=True)
    centralities = pd.DataFrame(
        [
            (label, measure, name, value, value + 0.1, value, value + 0.2)
            for label, network in networks.items()
            for measure in MEASURES
            for name, value in network.centralities[measure].items()
        ],
        columns=["group", "measure", "item", "estimate", *POSTERIOR],
    )
    nodes = pd.concat([_nodes(networks, pair) for pair in pairs], ignore_index=True)
    hubs = centralities.query("measure == 'strength'")[["group", "item", "estimate"]]
    hubs = hubs.rename(columns={"estimate": "strength"}).reset_index(drop=True)
    hubs["is_hub"] = hubs["strength"] == hubs.groupby("group")["strength"].transform("max")
    tests = pd.DataFrame(
        [(0.4, floor, 0.45, 0.35, 0.55), (0.9, 0.21, 0.5, -0.2, 1.2), (21.2, floor, *[np.nan] * 3)],
        index=["structure", "global_strength", "overall"],
        columns=["statistic", "p_value", *POSTERIOR],
    )
    contrasts = pd.concat(
        tests.reset_index(names="test").assign(group_a=a, group_b=b, p_adjusted=[floor, 0.4, floor])
        for a, b in pairs
    )
    draws = weights + rng.normal(0, 0.02, (2, 5, *weights.shape))
    posterior = xr.Dataset(
        {"edge_weight": (("chain", "draw", "group", "edge"), draws)},
        coords={"chain": [0, 1], "draw": range(5), "group": list(groups)},
    )
    comparison = Comparison(
        sample=sample,
        census=Census.of(sample),
        settings=settings,
        networks=networks,
        tests=with_test_verdicts(tests.assign(prob_differs=[np.nan, np.nan, 0.99]), settings.alpha),
        contrasts=with_contrast_verdicts(contrasts.reset_index(drop=True), settings.alpha),
        **set_tables(
            edges,
            [EdgeSet(0, np.array([4, 5]), 0.02)] * (len(names) > 5 and settings.method != "bayes"),
        ),
        nodes=nodes,
        centralities=centralities,
        hubs=hubs.assign(prob_hub=0.8 * hubs["is_hub"]),
        thresholds=_thresholds(names, pairs),
        null=Null(
            "aligned permutations of latent scores",
            {
                x: rng.gamma(8, scale, (permutations, len(pairs)))
                for x, scale in NULL_SCALES.items()
            },
            *(rng.normal(0, 0.05, (permutations, len(t))).astype("f4") for t in (edges, nodes)),
            degenerate=2,
            repaired=1,
        ),
        idata=as_idata(
            xr.DataTree.from_dict({"posterior": posterior, "wide_posterior": posterior + 0.01})
        ),
        sampling=Sampling("probit", "sparse", 2, 5, True, 1.004, 812.7, "edge 1", "edge 2"),
        notes=sample.notes,
        versions={"bayesnet": "0.1.0", "numpy": "2.0.0"},
    )
    return with_published_values(_one_engine(comparison), None)


def _sample(names, groups, rng):
    rows = 30 * len(groups)
    levels = ("low", "middle", "high")
    answers = rng.integers(0, 3, (rows, len(names))).astype(float)
    answers[0, 0] = np.nan
    return Sample(
        items=tuple(
            Item(name, "ordinal", levels, f"How about {name}?", "AB"[2 * i // len(names)])
            for i, name in enumerate(names)
        ),
        answers=answers,
        group=np.repeat(np.arange(len(groups)), 30),
        group_labels=tuple(groups),
        focus=np.ones(len(names), bool),
        tested=np.ones(len(names) * (len(names) - 1) // 2, bool),
        unit=np.arange(rows),
        unit_stratum=np.zeros(rows, np.int32),
        by="side",
        notes=(Note("dropped", f"3 rows with no answer to {names[0]} were left out."),),
    )


def _network(label, weights, sample, settings):
    names = sample.names
    matrix = pd.DataFrame(to_matrices(weights, len(names)), names, names)
    measures = pd.DataFrame({"strength": matrix.abs().sum(), "expected_influence": matrix.sum()})
    return Network(
        sample=sample.without_rows(), census=Census.of(sample), settings=settings, label=label,
        matrix=matrix, full_matrix=matrix, centralities=measures,
        correlations=matrix + np.eye(len(names)), n=30, effective_n=30.0, penalty=0.1, repair=0.0,
    )  # fmt: skip


def _differences(pair, first, second):
    difference = first - second
    return pd.DataFrame(
        {
            "group_a": pair[0],
            "group_b": pair[1],
            "estimate_a": first,
            "estimate_b": second,
            "difference": difference,
            "p_value": np.exp(-20 * np.abs(difference)).clip(0.2),
            "p_adjusted": 1.0,
            "post_mean": 1.2 * difference,
            "post_low": 1.2 * difference - 0.1,
            "post_high": 1.2 * difference + 0.1,
            "prob_positive": 0.5 + np.sign(difference) / 4,
            "prob_differs": np.abs(difference).clip(0, 0.5),
            "prob_equivalent": 0.4,
            "bf_difference": 0.5,
            "value_a": 1.2 * first,
            "value_b": 1.2 * second,
            "effect": 1.2 * difference,
            "effect_low": 1.2 * difference - 0.1,
            "effect_high": 1.2 * difference + 0.1,
            "change": changes(first, second, 0.05),
            "basis": "wide",
            "verdict": "undecided",
            "reason": "",
        }
    )


def _edges(networks, pair, floor):
    names = networks[pair[0]].matrix.index
    table = _differences(pair, *(to_edges(networks[label].matrix.to_numpy()) for label in pair))
    first, second = edge_ends(len(names))
    table.insert(0, "item_a", names[first])
    table.insert(1, "item_b", names[second])
    evidence = ["p_value", "p_adjusted", "prob_differs", "bf_difference", "verdict"]
    planted = [
        (floor, floor, 1.0, np.inf, "both"),
        (floor, 0.03, 0.6, 4.0, "permutation_only"),
        (0.02, 0.2, 0.97, 60.0, "bayes_only"),
        (1.0, 1.0, 0.001, 0.002, "equivalent"),
    ]
    if pair[0] == next(iter(networks)):
        for row, values in enumerate(planted[: len(table)]):
            table.loc[row, evidence] = values
    return table


def _nodes(networks, pair):
    first, second = (networks[label].centralities.unstack() for label in pair)
    labels = first.index.to_frame(False, ["measure", "item"])[["item", "measure"]]
    table = _differences(pair, first.to_numpy(), second.to_numpy()).assign(bf_difference=np.nan)
    table.loc[0, ["p_adjusted", "verdict"]] = 0.02, "both"
    return pd.concat([labels, table], axis=1)


def _thresholds(names, pairs):
    sides = [f"{name}_{side}" for side in "ab" for name in ("mean", "low", "high")]
    values = np.array([0, -0.1, 0.1, 0.3, 0.2, 0.4])
    return pd.DataFrame(
        [
            (name, cut, *pair, *(values + cut - 1.5), -0.3, -0.45, -0.15, 0.01)
            for pair in pairs
            for name in names
            for cut in (1, 2)
        ],
        columns=["item", "cut", "group_a", "group_b", *sides, *POSTERIOR, "prob_positive"],
    )


def _one_engine(comparison):
    method = comparison.settings.method
    if method == "both":
        return comparison
    if method == "bayes":
        blank, gone = ["p_value", "p_adjusted"], {"null": None}
        verdicts = {"both": "bayes_only", "permutation_only": "undecided"}
    else:
        blank = [*POSTERIOR, *PROBABILITIES, "prob_hub"]
        gone = {"idata": None, "sampling": None, "thresholds": comparison.thresholds.head(0)}
        verdicts = {"both": "permutation_only", "bayes_only": "undecided"}
        verdicts["equivalent"] = "undecided"
    for name in ("tests", "contrasts", "edges", "nodes", "centralities", "hubs"):
        table = getattr(comparison, name).replace({"verdict": verdicts})
        gone[name] = table.assign(**{column: np.nan for column in blank if column in table})
    if method == "permutation":
        gone = lasso_effects(gone, comparison.settings)
    gone["tests"] = with_test_verdicts(gone["tests"], comparison.settings.alpha)
    return replace(comparison, **gone)


def made_checks(comparison):
    """One check of each kind, on the items and groups of a two-engine comparison."""
    edges, groups = comparison.edges, list(comparison.networks)
    nodes = comparison.centralities.rename(columns={"post_low": "low", "post_high": "high"})
    nodes = nodes.rename(columns={"post_mean": "mean"})
    each = pd.concat([edges.assign(group=group) for group in groups], ignore_index=True)
    ends = each[["group", "item_a", "item_b"]]
    size = each["estimate_a"]
    tests = {"difference": each["difference"], "differs": size > 0.25}
    versus = ends.rename(columns={"item_a": "first", "item_b": "second"}).assign(**tests)
    curves = [(g, m, f) for g in groups for m in ("edge", "strength") for f in (0.1, 0.4, 0.7)]
    curves = pd.DataFrame(curves, columns=["group", "measure", "dropped"])
    level = 1 - curves["dropped"] / 2
    stability = {
        "coefficients": curves[["group", "measure"]].drop_duplicates().assign(cs=0.4),
        "edges": ends.assign(estimate=size, mean=0.9 * size, low=size - 0.1, high=size + 0.1),
        "nodes": nodes,
        "case_dropping": curves.assign(mean=level, low=level - 0.1, high=level + 0.04),
        "edge_differences": versus,
        "node_differences": versus.assign(measure="strength"),
    }
    last = each.index == len(each) - 1
    shares = np.linspace(0.1, 0.6, len(nodes))
    fit = {
        "pairs": ends.assign(
            discrepancy=3 + 20 * last, p_value=0.5 - 0.499 * last, p_adjusted=~last, misfit=last
        ).astype({"p_adjusted": float}),
        "shares": nodes[["group", "item"]].assign(
            level="low", observed=shares, prior_low=0.01, prior_high=0.9,
            post_low=shares - 0.03, post_high=shares + 0.03, misfit=False,
        ),
    }  # fmt: skip
    varied = edges[["item_a", "item_b", "group_a", "group_b", "verdict", "prob_differs"]].assign(
        verdict_tighter=edges["verdict"].replace("bayes_only", "undecided"),
        verdict_wider=edges["verdict"],
        prob_differs_tighter=edges["prob_differs"] ** 2,
        prob_differs_wider=edges["prob_differs"] ** 0.8,
    )
    priors = {"changes": varied[varied["verdict"] != varied["verdict_tighter"]], "edges": varied}
    explained = comparison.centralities.query("measure == 'strength'")[
        ["group", "item", *POSTERIOR]
    ]
    power = pd.DataFrame(
        [(n, n, d, n * d / 130) for n in (200, 400) for d in (0.1, 0.2, 0.3)],
        columns=["n_a", "n_b", "difference", "power"],
    )
    power = power.assign(low=power["power"] - 0.04, high=power["power"] + 0.04)
    kept = {"a/b": np.ones((3, 2), "f4"), "none": np.empty((0, 2))}
    details = {"ci_prob": 0.95, "failed": dict.fromkeys(groups, 0), "shares": [0.1, None]}
    return (
        CHECKS["stability"]("Edges are stable.", stability, kept, details),
        CHECKS["fit"]("One pair fits badly.", fit),
        CHECKS["priors"]("One verdict changes.", priors),
        CHECKS["predictability"]("About half.", {"nodes": explained}, {}, {"measure": "R2"}),
        CHECKS["power"]("Enough.", {"power": power}, {}, {"target": 0.8, "model": "mixed"}),
    )


def made_posterior(comparison):
    """The first group of a two-engine comparison, whose first edge alone is surely present."""
    lasso = next(iter(comparison.networks.values()))
    edges = comparison.edges.assign(estimate=comparison.edges["estimate_a"])
    shared = ("sample", "census", "settings", "idata", "sampling")
    return Posterior(
        **{name: getattr(comparison, name) for name in shared},
        matrix=lasso.matrix,
        edges=edges.assign(prob_present=1.0 * (edges.index == 0)),
        centralities=comparison.centralities.query("group == @lasso.label").drop(columns="group"),
        hubs=comparison.hubs.head(len(lasso.matrix)),
        lasso=lasso,
        priors=Priors(),
    )


def made_overview(**comparisons):
    return Overview(overview_table(comparisons), comparisons)


def emptied(comparison):
    """The same comparison, had the lasso kept no edge."""
    networks = {
        label: replace(network, matrix=0 * network.matrix, centralities=0 * network.centralities)
        for label, network in comparison.networks.items()
    }
    flat = {"structure": 0 * comparison.null.structure}
    nothing = {"estimate_a": 0.0, "estimate_b": 0.0, "difference": 0.0, "verdict": "undecided"}
    return replace(
        comparison,
        networks=networks,
        edges=comparison.edges.assign(**nothing),
        nodes=comparison.nodes.assign(**nothing),
        tests=comparison.tests.assign(statistic=0.0, p_value=1.0, verdict="undecided"),
        hubs=comparison.hubs.assign(strength=0.0, is_hub=True),
        null=replace(comparison.null, statistics=comparison.null.statistics | flat),
    )
