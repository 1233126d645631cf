"""The tables of edges and centralities that are compared, without an absent engine's columns."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from bayesnet.reporting import numbers, terms
from bayesnet.reporting.tables import (
    Column,
    Table,
    end_columns,
    interval_column,
    node_columns,
    number_column,
    p_column,
    text_column,
    value_column,
    with_level,
)
from bayesnet.results import Comparison

_LONG_WORD, _LISTED_EDGES = 12, 6


def side_headings(comparison: Comparison) -> tuple[str, str]:
    sample, pairs = comparison.sample, terms.group_pairs(comparison)
    if sample.has_line:
        first, second = terms.sides(comparison, pairs[0])
        return f"at {first}", f"at {second}"
    if len(pairs) == 1:
        return terms.sides(comparison, pairs[0])
    return ("there", "the rest") if sample.contrast == "rest" else ("first", "second")


def group_columns(comparison: Comparison, rows: pd.DataFrame) -> dict[str, Column]:
    """Which contrast each row is of, where there are several."""
    if len(terms.group_pairs(comparison)) == 1:
        return {}
    headings = {"group_a": "first group", "group_b": "second group"}
    if comparison.sample.contrast == "rest":
        headings = {"group_a": "group"}
    return {key: text_column(heading, rows[key], key) for key, heading in headings.items()}


def size_columns(comparison: Comparison, rows: pd.DataFrame) -> dict[str, Column]:
    """Each side's value and their difference. A line reads from low to high, and has a slope."""
    first, second = side_headings(comparison)
    shown = {
        "value_a": value_column(first, rows, "value_a"),
        "value_b": value_column(second, rows, "value_b"),
    }
    if not comparison.sample.has_line:
        heading = with_level(comparison, "difference")
        return shown | {"effect": interval_column(heading, rows, "effect")}
    heading = with_level(comparison, f"slope {terms.per_unit(comparison)}")
    return dict(reversed(shown.items())) | {
        "effect": interval_column(with_level(comparison, "end to end"), rows, "effect"),
        "slope": interval_column(heading, rows, "slope", terms.slope_decimals(comparison)),
    }


def difference_columns(comparison: Comparison, rows: pd.DataFrame) -> dict[str, Column]:
    """What the edge and node tables share, under the names that they have in the result."""
    names, rope = terms.verdict_names(comparison), f"{comparison.settings.rope:g}"
    shown = group_columns(comparison, rows) | {
        "verdict": text_column("verdict", rows["verdict"].map(names)),
        "change": _change_column(comparison, rows),
        **size_columns(comparison, rows),
    }
    if comparison.null:
        shown["p_adjusted"] = p_column(comparison, "adj. p", rows["p_adjusted"])
    if comparison.sampling:
        shown["prob_differs"] = number_column(
            "P(differs)", rows["prob_differs"], numbers.probability
        )
    first, second = side_headings(comparison)
    lasso = {"estimate_a": first, "estimate_b": second, "difference": "difference"}
    shown |= {key: value_column(f"lasso: {text}", rows, key) for key, text in lasso.items()}
    if comparison.null:
        shown["p_value"] = p_column(comparison, "p", rows["p_value"])
    if comparison.sampling:
        shown["posterior"] = interval_column(with_level(comparison, "wide fit: difference"), rows)
        for name in ("prob_positive", "prob_equivalent"):
            heading = f"wide fit: P({name.removeprefix('prob_')})"
            shown[name] = number_column(heading, rows[name], numbers.probability)
        if rows["bf_difference"].notna().any():
            shown["bf_difference"] = number_column(
                "Bayes factor", rows["bf_difference"], numbers.bayes_factor
            )
    interval = ", with its interval" * bool(comparison.sampling)
    unshared = "assuming nothing about what the groups share."
    meanings = {
        "effect": f"{terms.subtraction(comparison)}, before rounding{interval}.",
        "p_adjusted": "permutation p-value, adjusted for many tests.",
        "prob_differs": f"Bayesian probability of a difference beyond {rope}, if most edges are "
        "shared.",
        "difference": "between the lasso's estimates, which are shrunk towards zero.",
        "p_value": "the permutation test's p-value for this row alone.",
        "posterior": f"the Bayesian estimate, {unshared}",
        "prob_positive": f"the probability that the difference is above zero, {unshared}",
        "prob_equivalent": f"the probability of a difference within {rope}, {unshared}",
        "bf_difference": "how far the data moved the odds of a difference, assuming that most "
        "edges are shared. Above 1 favours a difference.",
    }
    return {key: replace(x, key=key, meaning=meanings.get(key, "")) for key, x in shown.items()}


def _change_column(comparison: Comparison, rows: pd.DataFrame) -> Column:
    """Only a finding is called stronger or weaker. Elsewhere that would describe noise."""
    found = rows["verdict"].isin([*terms.DISCOVERIES, "fragile"]).to_numpy()
    cells = np.full(len(rows), "", object)
    cells[found] = [terms.change_phrase(comparison, row) for row in rows[found].itertuples()]
    return Column("change", cells.tolist())


def _leading(shown: dict[str, Column]) -> dict[str, Column]:
    """Those before the lasso's columns, where the details begin."""
    return dict(list(shown.items())[: list(shown).index("estimate_a")])


def edge_table(comparison: Comparison, edges: pd.DataFrame, full: bool = False) -> Table:
    """With `full`, the lasso's and the wide fit's own columns follow."""
    shown = difference_columns(comparison, edges)
    columns = (shown if full else _leading(shown)).values()
    return Table([*end_columns(edges), *columns], edges.index.tolist())


def finding_table(comparison: Comparison, edges: pd.DataFrame, names: dict[str, str]) -> Table:
    """A few edges in few characters. `names` are those to show for the items."""
    shown = _leading(difference_columns(comparison, edges))
    verdicts = shown["verdict"]
    shown["verdict"] = replace(verdicts, cells=[cell.split()[0] for cell in verdicts.cells])
    if any((change := shown.pop("change")).cells):
        first = side_headings(comparison)[0]
        heading = f"edge in {first if max(map(len, first.split())) <= _LONG_WORD else 'first'}"
        if comparison.sample.has_line:
            heading = f"with {terms.score_name(comparison)}"
        elif comparison.sample.contrast == "rest":
            heading = "edge there"
        words = [cell.partition(" ")[0] for cell in change.cells]
        before = dict(list(shown.items())[: list(shown).index("verdict") + 1])
        shown = before | {"change": replace(change, heading=heading, cells=words)} | shown
    if comparison.sampling:
        minor = shown.keys() & {"p_adjusted", "prob_differs"}
        shown |= {key: replace(shown[key], optional=True) for key in minor}
    if "slope" in shown:
        del shown["effect"]
    ends = end_columns({end: edges[end].map(names) for end in ("item_a", "item_b")})
    return Table([*ends, *shown.values()], edges.index.tolist())


def disagreement_table(comparison: Comparison, edges: pd.DataFrame) -> Table:
    """Edges that one engine finds, and what the other's numbers say."""
    table = edge_table(comparison, edges)
    readings = [_other_engine(comparison, edge) for edge in edges.itertuples()]
    return Table([*table.columns, text_column("the other method", readings)], table.keys)


def _other_engine(comparison: Comparison, edge: Any) -> str:
    if edge.verdict == "permutation_only":
        if edge.prob_differs > 0.5:
            return "The Bayesian model leans the same way, but not far enough for a finding."
        return "The Bayesian model doubts it: the difference may be small, or another edge's."
    if edge.estimate_a == edge.estimate_b == 0:
        return "The lasso set this edge to zero on both sides, so the test could not see it."
    if edge.difference * edge.effect < 0:
        return "The lasso estimates differ the other way; do not rely on this edge."
    if edge.p_value <= comparison.settings.alpha:
        return "The test agrees before the correction for many edges, but not after it."
    return "The shrunken lasso estimates differ by no more than chance would allow."


def node_table(comparison: Comparison, nodes: pd.DataFrame) -> Table:
    shown = _leading(difference_columns(comparison, nodes))
    del shown["change"]
    if "prob_differs" in shown:
        meaning = "the Bayesian probability of a difference in this direction."
        shown["prob_differs"] = replace(shown["prob_differs"], meaning=meaning)
    return Table([*node_columns(nodes), *shown.values()], nodes.index.tolist())


def set_table(comparison: Comparison) -> Table:
    rows, names = comparison.sets, terms.verdict_names(comparison)
    edges = [
        f"{size} edges of {item}" if item and size > _LISTED_EDGES else listed
        for item, size, listed in rows[["item", "size", "edges"]].to_numpy()
    ]
    shown = [
        text_column("at least one of", edges, "edges"),
        *group_columns(comparison, rows).values(),
        text_column("verdict", rows["verdict"].map(names), "verdict"),
        p_column(comparison, "adj. p", rows["p_adjusted"]),
    ]
    return Table(shown, rows.index.tolist())
