"""Several comparisons of one survey, and the table that an article prints."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from bayesnet.errors import InputError
from bayesnet.messages import Option
from bayesnet.options import DataOptions, OverviewCall
from bayesnet.results import Comparison
from bayesnet.survey import Table, as_frame, prepare
from bayesnet.survey.sample import Sample


def overview_samples(given: OverviewCall) -> dict[str, Sample]:
    """Every sample is checked before any is analysed. No grouping column becomes an item."""
    frame, by = as_frame(given.data), given.by
    table = Table(frame)
    columns = [table.name(column, "by") for column in ([by] if isinstance(by, str) else by)]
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
    covariates, samples = table.matching(given.covariates, "covariates"), {}
    for column in columns:
        held = [name for name in covariates if name != column]
        options = given.those_of(DataOptions)
        options.update(groups=groups.get(column), covariates=held or None)
        samples[column] = prepare(frame, column, set_aside=columns, **options)
    return samples


def overview_table(comparisons: Mapping[str, Comparison]) -> pd.DataFrame:
    return pd.DataFrame([_row(column, result) for column, result in comparisons.items()])


def _row(column: str, result: Comparison) -> dict[str, Any]:
    edges = result.edges
    names = edges["item_a"] + " -- " + edges["item_b"]
    if len(result.networks) > 2:
        names += " (" + edges["group_a"] + " v " + edges["group_b"] + ")"

    def found(engine: str, ran: bool) -> str | None:
        return "; ".join(names[edges["verdict"].isin(["both", f"{engine}_only"])]) if ran else None

    return {
        "by": column,
        "groups": " v ".join(result.networks),
        "sizes": " v ".join(str(network.n) for network in result.networks.values()),
        **{f"{test}_p": p_value for test, p_value in result.tests["p_value"].items()},
        "permutation_edges": found("permutation", result.null is not None),
        "bayes_edges": found("bayes", result.sampling is not None),
        "resamples": len(result.null.edges) if result.null else 0,
        "converged": result.sampling.converged if result.sampling else None,
        "verdict": result.verdict,
        "fragile_edges": "; ".join(names[edges["verdict"] == "fragile"]),
    }
