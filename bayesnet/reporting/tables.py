"""Result tables made ready to read: rounded, renamed, and without an absent engine's columns."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from bayesnet.measures.statistics import OVERALL, global_tests
from bayesnet.reporting import numbers, terms
from bayesnet.reporting.labels import group_labels
from bayesnet.results import Comparison, Network, Posterior, Result

_MEASURE_DECIMALS = {"closeness": 5, "betweenness": 0}


@dataclass(frozen=True)
class Column:
    """`order` holds the values behind the cells of a numeric column, for sorting."""

    heading: str
    cells: list[str]
    order: list[float] | None = None


@dataclass(frozen=True)
class Table:
    columns: list[Column]

    @property
    def rows(self) -> list[tuple[str, ...]]:
        return list(zip(*(column.cells for column in self.columns), strict=True))


def text_column(heading: str, values: Any) -> Column:
    return Column(heading, [terms.one_line(value) for value in values])


def number_column(heading: str, values: Any, show: Any = numbers.signed) -> Column:
    floats = np.asarray(values, float).tolist()
    return Column(heading, [show(value) for value in floats], floats)


def interval_column(heading: str, table: pd.DataFrame) -> Column:
    mean, low, high = table[["post_mean", "post_low", "post_high"]].to_numpy(float).T.tolist()
    return Column(heading, list(map(numbers.interval, mean, low, high, _decimals(table))), mean)


def _decimals(table: pd.DataFrame) -> list[int]:
    return [_MEASURE_DECIMALS.get(name, 2) for name in table.get("measure", [""] * len(table))]


def _p_column(comparison: Comparison, heading: str, values: Any) -> Column:
    return number_column(heading, values, lambda value: terms.shown_p(comparison, value))


def _posterior_heading(result: Result) -> str:
    return f"posterior [{numbers.percent(result.settings.ci_prob)}]"


def difference_columns(comparison: Comparison, rows: pd.DataFrame) -> dict[str, Column]:
    """What the edge and node tables share, under the names that they have in the result."""
    shown = {
        "group_a": text_column("group a", rows["group_a"]),
        "group_b": text_column("group b", rows["group_b"]),
    }
    first, second = "a", "b"
    if len(comparison.networks) == 2:
        shown = {}
        first, second = group_labels(comparison.networks, 30).values()
    for name, heading in {"estimate_a": first, "estimate_b": second, "difference": ""}.items():
        values = rows[name].tolist()
        cells = list(map(numbers.signed, values, _decimals(rows)))
        shown[name] = Column(heading or name, cells, values)
    if comparison.null:
        shown["p_value"] = _p_column(comparison, "p", rows["p_value"])
        shown["p_adjusted"] = _p_column(comparison, "adj. p", rows["p_adjusted"])
    if comparison.sampling:
        shown["posterior"] = interval_column(_posterior_heading(comparison), rows)
        for name in ("prob_differs", "prob_positive", "prob_equivalent"):
            heading = f"P({name.removeprefix('prob_')})"
            shown[name] = number_column(heading, rows[name], numbers.probability)
        if rows["bf_difference"].notna().any():
            shown["bf_difference"] = number_column(
                "Bayes factor", rows["bf_difference"], numbers.bayes_factor
            )
    names = terms.verdict_names(comparison)
    shown["verdict"] = text_column("verdict", [names[verdict] for verdict in rows["verdict"]])
    return shown


def end_columns(edges: Any) -> list[Column]:
    return [text_column("item a", edges["item_a"]), text_column("item b", edges["item_b"])]


def edge_table(comparison: Comparison, edges: pd.DataFrame) -> Table:
    return Table([*end_columns(edges), *difference_columns(comparison, edges).values()])


def node_table(comparison: Comparison, nodes: pd.DataFrame) -> Table:
    shown = difference_columns(comparison, nodes)
    minor = ("difference", "p_value", "prob_positive", "prob_equivalent")
    names = _node_names(nodes)
    return Table([*names, *(column for name, column in shown.items() if name not in minor)])


def contrast_table(comparison: Comparison) -> Table:
    rows = comparison.contrasts.dropna(subset="statistic")  # The overall test needs resamples.
    shown = [
        text_column("test", [global_tests()[test] for test in rows["test"]]),
        text_column("group a", rows["group_a"]),
        text_column("group b", rows["group_b"]),
        number_column("statistic", rows["statistic"], numbers.plain),
    ]
    if comparison.null:
        shown.append(_p_column(comparison, "p", rows["p_value"]))
        if len(comparison.networks) > 2:
            shown.append(_p_column(comparison, "adj. p", rows["p_adjusted"]))
    if comparison.sampling:
        shown.append(interval_column(_posterior_heading(comparison), rows))
    if comparison.null:
        shown.append(text_column("verdict", rows["verdict"]))
    return Table(shown)


def careless_table(shares: pd.DataFrame) -> Table:
    headings = {"careless": "careless", "straight": "one answer throughout", "random": "at random"}
    columns = [number_column(text, shares[x], "{:.1%}".format) for x, text in headings.items()]
    return Table([text_column("group", shares.index), *columns])


def overview_tests(table: pd.DataFrame) -> list[Column]:
    """Each comparison's headline, then its p-values with the overall one first."""
    labels = global_tests()
    shown = [text_column("verdict", table["verdict"])] if "verdict" in table else []
    for test in sorted(labels, key=OVERALL.__ne__):
        if f"{test}_p" in table and (values := table[f"{test}_p"]).notna().any():
            cells = map(numbers.p_value, values, table["resamples"])
            shown.append(Column(f"{labels[test].lower()} p", list(cells), list(values)))
    return shown


def lasso_edges(network: Network, most: int | None = None) -> Table:
    """Those that were kept, strongest first."""
    weights, names = np.triu(network.matrix.to_numpy(), 1), network.matrix.index
    first, second = np.nonzero(weights)
    top = np.argsort(-np.abs(weights[first, second]), kind="stable")[:most]
    sizes = number_column(network.settings.family.unit_name, weights[first[top], second[top]])
    return Table([*end_columns({"item_a": names[first[top]], "item_b": names[second[top]]}), sizes])


def posterior_edges(posterior: Posterior, most: int | None = None) -> Table:
    """Strongest first."""
    top = posterior.edges.sort_values("post_mean", key=lambda x: -x.abs(), kind="stable")[:most]
    columns = [
        number_column("lasso", top["estimate"]),
        interval_column(_posterior_heading(posterior), top),
        number_column("P(present)", top["prob_present"], numbers.probability),
    ]
    return Table([*end_columns(top), *columns])


def central(result: Network | Posterior, most: int | None = None) -> Table:
    rows = result.centralities
    if isinstance(result, Network):
        return frame_table(rows.nlargest(most or len(rows), "strength").rename_axis("item"))
    return Table([*_node_names(rows), interval_column(_posterior_heading(result), rows)])


def _node_names(nodes: pd.DataFrame) -> list[Column]:
    measures = map(terms.spoken, nodes["measure"])
    return [text_column("item", nodes["item"]), text_column("measure", measures)]


def frame_table(frame: pd.DataFrame) -> Table:
    """Any table, such as a check's, with each column shown as its type suggests."""
    if frame.index.name is not None or not pd.api.types.is_integer_dtype(frame.index):
        frame = frame.reset_index(names=frame.index.name or "", allow_duplicates=True)
    return Table([_any_column(terms.spoken(name), values) for name, values in frame.items()])


def _any_column(heading: str, values: pd.Series) -> Column:
    if (decimals := _MEASURE_DECIMALS.get(heading)) is not None:
        return number_column(heading, values, lambda value: numbers.plain(value, decimals))
    if pd.api.types.is_bool_dtype(values):
        return text_column(heading, values.map({True: "yes", False: "no"}).fillna(""))
    if not pd.api.types.is_numeric_dtype(values):
        return text_column(heading, values.astype(object).fillna(""))
    floats = values.to_numpy(float, na_value=np.nan)
    if pd.api.types.is_integer_dtype(values):
        return number_column(heading, floats, lambda value: numbers.plain(value, 0))
    return number_column(heading, floats, _three_decimals)


def _three_decimals(value: float) -> str:
    return f"{value:.1g}" if 0 < abs(value) < 0.0005 else numbers.plain(value, 3)
