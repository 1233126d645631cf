"""Several comparisons of one survey, and the table that an article prints."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from bayesnet.errors import InputError
from bayesnet.options import Data
from bayesnet.records import ComparisonRecord
from bayesnet.survey import Table, as_frame, prepare
from bayesnet.survey.sample import Sample


def overview_samples(
    data: Data, by: str | Sequence[str], survey: dict[str, Any]
) -> dict[str, Sample]:
    """Every sample is checked before any is analysed. No grouping column becomes an item."""
    frame = as_frame(data)
    table = Table(frame)
    columns = [table.name(column, "by") for column in ([by] if isinstance(by, str) else by)]
    groups = survey.get("groups") or {}
    if not columns or not isinstance(groups, Mapping):
        raise InputError("An overview takes by=[columns] and, if needed, groups={column: groups}.")
    groups = {table.name(column, "groups"): chosen for column, chosen in groups.items()}
    if stray := [column for column in groups if column not in columns]:
        raise InputError(f"groups= names {stray[0]!r}, which is not in by={columns}. Add it there.")
    covariates, samples = table.matching(survey.get("covariates"), "covariates"), {}
    for column in columns:
        held = [name for name in covariates if name != column]
        options: dict[str, Any] = survey | {
            "groups": groups.get(column),
            "covariates": held or None,
        }
        samples[column] = prepare(frame, column, set_aside=columns, **options)
    return samples


def overview_table(comparisons: Mapping[str, ComparisonRecord]) -> pd.DataFrame:
    return pd.DataFrame([_row(column, record) for column, record in comparisons.items()])


def _row(column: str, record: ComparisonRecord) -> dict[str, Any]:
    edges = record.edges
    names = edges["item_a"] + " -- " + edges["item_b"]
    if len(record.networks) > 2:
        names += " (" + edges["group_a"] + " v " + edges["group_b"] + ")"

    def found(engine: str, ran: bool) -> str | None:
        return "; ".join(names[edges["verdict"].isin(["both", f"{engine}_only"])]) if ran else None

    return {
        "by": column,
        "groups": " v ".join(record.networks),
        "sizes": " v ".join(str(network.n) for network in record.networks.values()),
        **{f"{test}_p": p_value for test, p_value in record.tests["p_value"].items()},
        "permutation_edges": found("permutation", record.null is not None),
        "bayes_edges": found("bayes", record.sampling is not None),
        "resamples": len(record.null.edges) if record.null else 0,
        "converged": record.sampling.converged if record.sampling else None,
    }
