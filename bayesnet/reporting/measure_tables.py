"""The tables of the global tests and of measures of whole networks, made ready to read."""

from dataclasses import replace

import pandas as pd

from bayesnet.measures.statistics import OVERALL
from bayesnet.reporting import numbers, terms
from bayesnet.reporting.difference_tables import group_columns, size_columns
from bayesnet.reporting.tables import (
    Table,
    interval_column,
    number_column,
    p_column,
    text_column,
    with_level,
)
from bayesnet.results import Comparison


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
