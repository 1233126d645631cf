"""Single values that would decide a result, and numbers that are no answers at all."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from bayesnet.messages import Message, Option
from bayesnet.numerics.arrays import Floats, Ints
from bayesnet.numerics.weighted import kish_scaled
from bayesnet.survey.coding.columns import Column
from bayesnet.survey.coding.options import AnswerOptions
from bayesnet.survey.coding.table import Table
from bayesnet.survey.findings import Finding, Fix
from bayesnet.survey.text import listed, quoted


def wild_values(columns: Sequence[Column], options: AnswerOptions) -> list[Finding]:
    """Measurements further from the rest than a long tail explains."""
    wild = {}
    for column in columns:
        numbers = column.spread(column.numbers, np.nan)
        values = np.sort(numbers[np.isfinite(numbers)])
        high, low = _detached(values), -_detached(-values[::-1])
        odd = ~((column.numbers > low) & (column.numbers < high)) & (column.counts > 0)
        if odd.any() and not options.has_no_codes(column.name):
            wild[column.name] = column.pasted(np.flatnonzero(odd))
            usual = values[(values > low) & (values < high)]
            if len(wild) == 1:
                cause = (
                    f"{column.name} holds {listed(map(quoted, wild[column.name]), 3)}, far from "
                    f"its other values ({usual[0]:g} to {usual[-1]:g}). Correct it if it is a slip."
                )
    if not wild:
        return []
    cause += f" The like is in {listed(list(wild)[1:])}." * (len(wild) > 1)
    return [Finding("wild_values", list(wild), cause, [Fix("To take it as missing", missing=wild)])]


def _detached(values: Floats) -> float:
    """The lowest of the sorted values that stand far above the others; infinity if none does."""
    at = np.arange(max(len(values) * 3 // 4, 10), len(values))
    top, shoulder, middle, foot = (values[(at - 1) * k // 20] for k in (20, 18, 10, 1))
    # The longer the tail of the others, the wider a gap it may leave.
    length = (top - shoulder) / np.maximum(shoulder - middle, (top - foot) / 20 + 1e-300)
    far = values[at] - top > np.maximum(1.5 * (top - foot), 1.3 * length**2 * (top - shoulder))
    far &= np.searchsorted(np.unique(values), top) >= 5
    return float(values[at[far][0]]) if far.any() else np.inf


def extreme_weights(column: Column, group: Ints) -> list[Finding]:
    """A few weights, at least five times the next, that cost a third of the effective size."""
    weights = column.spread(column.numbers, np.nan)
    for own in np.split(weights, np.flatnonzero(np.diff(group)) + 1):
        own = np.sort(own)
        at = np.arange(len(own) - max(len(own) // 20, 1), len(own))
        for cut in at[own[at] >= 5 * own[at - 1]][:1]:
            size, rest = kish_scaled(own).sum(), kish_scaled(own[:cut]).sum()
            if 3 * size < 2 * rest:
                codes = column.pasted(np.flatnonzero(np.isin(column.numbers, own[cut:])))
                cause = (
                    f"{column.name} holds the weight {listed(map(quoted, codes), 3)} where the "
                    f"next is {own[cut - 1]:.3g}. It cuts the effective size from {rest:,.0f} to "
                    f"{size:,.0f}."
                )
                fix = Fix("If it is a code or a slip", missing={column.name: codes})
                return [Finding("extreme_weight", [column.name], cause, [fix])]
    return []


def matrix_as_data(table: Table) -> list[Finding]:
    if not 2 <= len(table) <= len(table.names) <= len(table) + 2:
        return []
    numbers = table.frame.apply(pd.to_numeric, errors="coerce").to_numpy(float, na_value=np.nan)
    for start in range(len(table.names) - len(table) + 1):
        square = numbers[:, start : start + len(table)]
        mirrored = np.isclose(square, square.T, atol=1e-3) | np.isnan(square) | np.isnan(square.T)
        if (mirrored.all() or not np.triu(square, 1).any() or not np.tril(square, -1).any()) and (
            np.any(square % 1 > 0)
        ):
            cause = Message(
                "This looks like a fitted network, or a correlation or covariance matrix. bayesnet "
                "needs the answers: a row for each respondent and a column for each item. Only "
                "estimate takes correlations, with their sample size in ", Option("n"), ".",
            )  # fmt: skip
            return [Finding("matrix", [], cause)]
    return []
