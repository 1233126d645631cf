"""Result tables made ready to read: rounded, renamed, and without an absent engine's columns."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from bayesnet.measures.statistics import OVERALL, global_tests
from bayesnet.reporting import numbers, terms
from bayesnet.results import Comparison, Network, Posterior, Result

_LONG_WORD, _LISTED_EDGES = 12, 6
_BOUNDS = {"post_mean": ("post_low", "post_high"), "value": ("low", "high")}


@dataclass(frozen=True)
class Column:
    """One column's heading and cells, as they are shown.

    Attributes
    ----------
    order, bounds
        The numbers behind the cells of a numeric column, and the ends of their intervals.
    meaning : str
        What the heading stands for, if that needs saying.
    key : str
        Its name in the result's own table.
    optional : bool
        Whether a narrow terminal may leave it out.
    """

    heading: str
    cells: list[str]
    order: list[float] | None = None
    meaning: str = ""
    key: str = ""
    bounds: tuple[list[float], list[float]] | None = None
    optional: bool = False


@dataclass(frozen=True)
class Table:
    """`keys` are the rows' labels in the result's table that they come from."""

    columns: list[Column]
    keys: list[int] | None = None

    @property
    def rows(self) -> list[tuple[str, ...]]:
        return list(zip(*(column.cells for column in self.columns), strict=True))

    @property
    def key(self) -> str:
        """What the headings mean, to go under the table."""
        return " ".join(f"{x.heading}: {x.meaning}" for x in self.columns if x.meaning)


def text_column(heading: str, values: Any, key: str = "") -> Column:
    values = list(values)
    cleaned = {value: terms.one_line(value) for value in set(values)}
    return Column(heading, [cleaned[value] for value in values], key=key)


def number_column(heading: str, values: Any, show: Any = numbers.signed) -> Column:
    floats = np.asarray(values, float).tolist()
    return Column(heading, [show(value) for value in floats], floats)


def interval_column(
    heading: str, table: pd.DataFrame, name: str = "post_mean", more_digits: int = 0
) -> Column:
    ends = _BOUNDS.get(name, (f"{name}_low", f"{name}_high"))
    mean, low, high = table[[name, *ends]].to_numpy(float).T.tolist()
    decimals = [digits + more_digits for digits in _decimals(table)]
    cells = list(map(numbers.interval, mean, low, high, decimals))
    return Column(heading, cells, mean, bounds=None if np.isnan(low).all() else (low, high))


def _decimals(table: pd.DataFrame) -> list[int]:
    if "test" in table:
        sizes = table.filter(["value", "value_a", "value_b", "effect"]).abs().max(axis=1)
        return [numbers.decimals_for_measure(size) for size in sizes]
    return [terms.decimals(name) for name in table.get("measure", [""] * len(table))]


def _value_column(heading: str, rows: pd.DataFrame, name: str) -> Column:
    values = rows[name].tolist()
    return Column(heading, list(map(numbers.signed, values, _decimals(rows))), values)


def p_column(comparison: Comparison, heading: str, values: Any) -> Column:
    count, alpha = terms.resamples(comparison), comparison.settings.alpha
    return number_column(heading, values, lambda value: numbers.p_value(value, count, alpha))


def with_level(result: Result, heading: str) -> str:
    """A heading with the probability of its intervals, if the result has any."""
    if isinstance(result, Comparison) and not result.sampling:
        return heading
    return f"{heading} [{numbers.percent(result.settings.ci_prob)}]"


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
        "value_a": _value_column(first, rows, "value_a"),
        "value_b": _value_column(second, rows, "value_b"),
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
    shown |= {key: _value_column(f"lasso: {text}", rows, key) for key, text in lasso.items()}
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


def end_columns(edges: Any) -> list[Column]:
    return [text_column(terms.spoken(end), edges[end], end) for end in ("item_a", "item_b")]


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
    return Table([*_node_names(nodes), *shown.values()], nodes.index.tolist())


def contrast_table(comparison: Comparison, contrasts: pd.DataFrame) -> Table:
    """The global tests and measures: the overall test first, and the lasso's statistics last."""
    tests = comparison.tests
    rows = contrasts.dropna(subset="statistic")  # The overall test needs resamples.
    rows = rows.sort_values("test", key=lambda x: x.map(_test_order(tests)), kind="stable")
    shown = {
        "test": text_column("measure", tests["label"][rows["test"]]),
        **group_columns(comparison, rows),
        "verdict": text_column("verdict", terms.contrast_verdicts(comparison, rows)),
        **size_columns(comparison, rows),
    }
    # A likeness is no difference, so it is shown without a sign and says what it is.
    likeness = (tests["kind"][rows["test"]] == "likeness").tolist()
    cells = zip(shown["effect"].cells, likeness, strict=True)
    shown["effect"] = replace(
        shown["effect"],
        cells=[cell.replace("+", "") if unsigned else cell for cell, unsigned in cells],
        meaning=f"{terms.subtraction(comparison)}; for similarity and distance, the value itself.",
    )
    if "slope" in shown:
        cells = zip(shown["slope"].cells, likeness, strict=True)
        shown["slope"] = replace(shown["slope"], cells=["" if no else cell for cell, no in cells])
    if comparison.null:
        shown["p_adjusted"] = replace(
            p_column(comparison, "adj. p", rows["p_adjusted"]),
            meaning="adjusted for the comparisons and, for the measures, for testing several.",
        )
        shown["p_value"] = p_column(comparison, "p", rows["p_value"])
    shown["statistic"] = number_column("test statistic", rows["statistic"], numbers.plain)
    return Table([replace(column, key=key) for key, column in shown.items()], rows.index.tolist())


def omnibus_table(comparison: Comparison) -> Table:
    """Whether each test and measure differs anywhere among the groups."""
    tests = comparison.tests
    rows = tests.loc[list(_test_order(tests))]
    verdicts = text_column("verdict", terms.contrast_verdicts(comparison, rows), "verdict")
    shown = [text_column("measure", rows["label"], "test"), verdicts]
    if comparison.null:
        shown.append(p_column(comparison, "adj. p", rows["p_adjusted"]))
    return Table(shown, rows.index.tolist())


def _test_order(tests: pd.DataFrame) -> dict[str, int]:
    ranks = {name: int(kind == "test") for name, kind in tests["kind"].items()}
    order = sorted(ranks, key=lambda name: (name != OVERALL, ranks[name]))
    return {str(name): place for place, name in enumerate(order)}


def measure_table(comparison: Comparison) -> Table:
    """Each group's own value of each measure."""
    rows = comparison.measures
    values = interval_column(with_level(comparison, "value"), rows, "value")
    shown = [
        text_column("measure", comparison.tests["label"][rows["test"]], "test"),
        text_column("group", rows["group"], "group"),
        replace(values, key="value", cells=[cell.replace("+", "") for cell in values.cells]),
    ]
    return Table(shown, rows.index.tolist())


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
        interval_column(with_level(posterior, "posterior"), top),
        number_column("P(present)", top["prob_present"], numbers.probability),
    ]
    return Table([*end_columns(top), *columns])


def central(result: Network | Posterior, most: int | None = None) -> Table:
    rows = result.centralities
    if isinstance(result, Network):
        return frame_table(rows.nlargest(most or len(rows), "strength").rename_axis("item"))
    return Table([*_node_names(rows), interval_column(with_level(result, "posterior"), rows)])


def _node_names(nodes: pd.DataFrame) -> list[Column]:
    measures = map(terms.spoken, nodes["measure"])
    return [text_column("item", nodes["item"], "item"), text_column("measure", measures)]


def frame_table(frame: pd.DataFrame) -> Table:
    """Any table, such as a check's, with each column shown as its type suggests."""
    if frame.index.name is not None or not pd.api.types.is_integer_dtype(frame.index):
        frame = frame.reset_index(names=frame.index.name or "", allow_duplicates=True)
    return Table([_any_column(terms.spoken(name), values) for name, values in frame.items()])


def _any_column(heading: str, values: pd.Series) -> Column:
    if (decimals := terms.decimals(heading)) != terms.decimals(""):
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
