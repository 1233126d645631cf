"""The tables of three groups or more, made ready to read."""

from dataclasses import replace

import numpy as np
import pandas as pd

from bayesnet.measures.statistics import OVERALL
from bayesnet.numerics.arrays import Floats
from bayesnet.reporting import numbers, terms
from bayesnet.reporting.tables import (
    Table,
    end_columns,
    interval_column,
    number_column,
    p_column,
    text_column,
    with_level,
)
from bayesnet.results import Comparison


def most_varied(comparison: Comparison) -> pd.DataFrame:
    """The rows of `heterogeneity`: firm findings, then tentative ones, each by their SD."""
    table = comparison.heterogeneity
    assert table is not None
    keys = pd.DataFrame(
        {
            "firm": terms.is_firm(comparison, table),
            "found": table["verdict"].isin(terms.DISCOVERIES),
            "sd": table["sd"],
        }
    )
    return table.loc[keys.sort_values(list(keys), ascending=False, kind="stable").index]


def extreme_values(
    comparison: Comparison, rows: pd.DataFrame, end: str, estimate: str = "post_mean"
) -> Floats:
    """Each edge in its "lowest" or "highest" group; by default as the table of edges has it."""
    keys = rows[[end, "item_a", "item_b"]]
    if (table := comparison.group_edges) is None:
        matrices = {label: network.matrix for label, network in comparison.networks.items()}
        return np.array([matrices[group].at[a, b] for group, a, b in keys.to_numpy()], float)
    return keys.rename(columns={end: "group"}).merge(table, how="left")[estimate].to_numpy()


def heterogeneity_table(comparison: Comparison, rows: pd.DataFrame) -> Table:
    names = terms.verdict_names(comparison, "varies")
    spread = interval_column(with_level(comparison, "SD"), rows, "sd")
    shown = {
        "verdict": text_column("verdict", rows["verdict"].map(names)),
        "shared": number_column("average", rows["shared"]),
        "sd": replace(
            spread,
            cells=[cell.replace("+", "") for cell in spread.cells],
            meaning="the edge's standard deviation between groups, with sampling noise taken out.",
        ),
    }
    for end in ("lowest", "highest"):
        each = zip(extreme_values(comparison, rows, end), rows[end], strict=True)
        cells = [f"{numbers.signed(x)} {terms.group_of(comparison, group)}" for x, group in each]
        shown[end] = text_column(end, cells)
    if comparison.null:
        shown["p_adjusted"] = p_column(comparison, "adj. p", rows["p_adjusted"])
    if comparison.sampling:
        shown["prob_differs"] = replace(
            number_column("P(varies)", rows["prob_differs"], numbers.probability),
            meaning="Bayesian probability that two groups typically differ by more than "
            f"{comparison.settings.rope:g}.",
        )
    columns = [replace(column, key=key) for key, column in shown.items()]
    return Table([*end_columns(rows), *columns], rows.index.tolist())


def varied_table(comparison: Comparison, rows: pd.DataFrame, names: dict[str, str]) -> Table:
    """A few edges in few characters. `names` are those to show for the items."""
    _, _, verdicts, average, *rest = heterogeneity_table(comparison, rows).columns
    shown = end_columns({end: rows[end].map(names) for end in ("item_a", "item_b")})
    if not terms.is_firm(comparison, rows).all():
        shown.append(replace(verdicts, cells=[cell.split()[0] for cell in verdicts.cells]))
    return Table([*shown, replace(average, optional=True), *rest[:3]], rows.index.tolist())


def group_table(comparison: Comparison) -> Table:
    """The rows of `departures`, furthest first, with each group's test against the rest if any."""
    assert comparison.departures is not None
    rows = comparison.departures.sort_values("departure", ascending=False, kind="stable")
    shown = {
        "group": text_column("group", rows["group"]),
        "n": number_column("n", rows["n"], "{:,.0f}".format),
        "departure": replace(
            number_column("departure", rows["departure"], "{:.3f}".format),
            meaning="the average difference (root mean square) of its edges from the shared ones.",
        ),
    }
    if comparison.sample.contrast == "rest" and comparison.null:
        overall = comparison.contrasts[comparison.contrasts["test"] == OVERALL]
        tested = overall.set_index("group_a").loc[rows["group"]]
        shown["verdict"] = text_column("verdict", terms.contrast_verdicts(comparison, tested))
        shown["p_adjusted"] = p_column(comparison, "adj. p", tested["p_adjusted"])
    return Table([replace(column, key=key) for key, column in shown.items()], rows.index.tolist())
