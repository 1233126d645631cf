"""Several comparisons of one survey, and the table that an article prints."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from bayesnet.errors import InputError
from bayesnet.measures.catalogue import CONSTRAINT
from bayesnet.messages import Option
from bayesnet.options import DataOptions, OverviewCall
from bayesnet.results import Comparison
from bayesnet.survey import Table, as_frame, prepare
from bayesnet.survey.coding.crossing import crossed_name, grouping_columns
from bayesnet.survey.sample import Sample
from bayesnet.survey.text import as_list


def overview_samples(given: OverviewCall) -> dict[str, Sample]:
    """Every sample is checked before any is analysed. No grouping column becomes an item."""
    frame, by = as_frame(given.data), given.by
    table = Table(frame)
    splits = [grouping_columns(table, split) for split in as_list(by)]
    columns = list(dict.fromkeys(column for split in splits for column in split))
    groups = given.groups or {}
    if not columns or not isinstance(groups, Mapping):
        raise InputError(
            "An overview takes a list of columns in ", Option("by"), ", and in ", Option("groups"),
            " the groups of any of them, by column.",
        )  # fmt: skip
    groups = {table.name(column, "groups"): chosen for column, chosen in groups.items()}
    if stray := [column for column in groups if column not in columns]:
        raise InputError(
            Option("groups"), f" names {stray[0]!r}, which is not a grouping column. Use ",
            Option("by", columns + stray), ".",
        )  # fmt: skip
    by_split = given.contrast if isinstance(given.contrast, Mapping) else {}
    if not by_split.keys() <= set(map(crossed_name, splits)):
        by_split = {}  # They are groups' scores.
    covariates, samples = table.matching(given.covariates, "covariates"), {}
    for split in splits:
        held = [name for name in covariates if name not in split]
        own = {column: groups[column] for column in split if column in groups} or None
        options = given.those_of(DataOptions)
        options.update(groups=own if split[1:] else groups.get(split[0]), covariates=held or None)
        if by_split:
            options["contrast"] = by_split.get(crossed_name(split))
        samples[crossed_name(split)] = prepare(frame, split, set_aside=columns, **options)
    return samples


def overview_table(comparisons: Mapping[str, Comparison]) -> pd.DataFrame:
    return pd.DataFrame([_row(column, result) for column, result in comparisons.items()])


def _row(column: str, result: Comparison) -> dict[str, Any]:
    edges = result.edges
    names = edges["item_a"] + " -- " + edges["item_b"]
    if len(result.networks) > 2 and not result.sample.has_line:
        names += " (" + edges["group_a"] + " v " + edges["group_b"] + ")"

    tests = result.tests[
        result.tests["kind"].isin(["test", "own"]) | (result.tests.index == CONSTRAINT)
    ]

    def found(engine: str, ran: bool) -> str | None:
        return "; ".join(names[edges["verdict"].isin(["both", f"{engine}_only"])]) if ran else None

    return {
        "by": column,
        "groups": " v ".join(result.networks),
        "sizes": " v ".join(str(network.n) for network in result.networks.values()),
        **{f"{test}_p": p_value for test, p_value in tests["p_adjusted"].items()},
        "permutation_edges": found("permutation", result.null is not None),
        "bayes_edges": found("bayes", result.sampling is not None),
        "resamples": len(result.null.edges) if result.null else 0,
        "converged": result.sampling.converged if result.sampling else None,
        "verdict": result.verdict,
        "fragile_edges": "; ".join(names[edges["verdict"] == "fragile"]),
    }
