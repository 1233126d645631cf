"""How do the networks compare as wholes?"""

import math
from typing import Any

import pandas as pd

from bayesnet.measures.catalogue import CONSTRAINT
from bayesnet.phrases import joined
from bayesnet.reporting import communities, numbers, terms
from bayesnet.reporting.blocks import Block, caveats, paragraphs
from bayesnet.reporting.prose import likeness
from bayesnet.reporting.prose.telling import Telling

_STRENGTH = "global_strength"


def blocks(told: Telling) -> list[Block]:
    """Constraint first. Where no difference is found, likeness has followed the headline."""
    comparison, shown = told.comparison, []
    tests = comparison.tests
    named = tests.loc[[*tests.index[tests["notable"]], _STRENGTH]]
    if told.is_crowded:
        named = named[(named.index == CONSTRAINT) | (named["kind"] == "own")]
    for test in named.itertuples():
        shown += paragraphs(_measure(told, test))
        alike = named[named["reason"] == test.reason]
        if test.reason and alike.index[0] == test.Index:
            each = "The" if len(alike) == 1 else "Each"
            shown += caveats(f"{each} finding on {joined(_labels(alike))} {test.reason}.")
    others = tests.drop(named.index)
    others = others[others["kind"].isin(["measure", "block", "own"]) | (others.index == _STRENGTH)]
    if len(more := others[others["verdict"] == "differs"]):
        tentative = "" if comparison.differs else " (tentative)"
        also = f"Also found to {terms.differ(comparison, 2)}{tentative}"
        shown += paragraphs(f"{also}: {joined(_labels(more), 3)}.")
    if comparison.differs and not told.by_variation:
        shown += paragraphs(likeness.sentence(told))
    return shown + paragraphs(" ".join(communities.sentences(comparison.communities)))


def _measure(told: Telling, test: Any) -> str:
    comparison = told.comparison
    rows = comparison.contrasts[comparison.contrasts["test"] == test.Index]
    notes = []
    if comparison.null:
        notes.append(told.p(test.p_adjusted, "p" if test.kind == "test" else "adj. p"))
    if test.verdict == "fragile" or (test.verdict == "differs" and not comparison.differs):
        notes.append(test.verdict.replace("differs", "tentative"))
    if test.verdict == "undecided" and test.p_adjusted <= comparison.settings.alpha:
        notes.append("the Bayesian model does not agree")
    outcome = (
        _one(told, test, next(rows.itertuples())) if len(rows) == 1 else _many(told, test, rows)
    )
    evidence = f" ({'; '.join(notes)})" * bool(notes)
    return f"{_subject(test)} {outcome}{evidence}."


def _subject(test: Any) -> str:
    """A measure's name, with what it means."""
    if test.kind == "own":
        return terms.one_line(test.label)
    if test.kind == "block" or test.Index in ("within", "between"):
        return f"The {terms.one_line(test.meaning)}"
    gloss = "how tightly answers hang together: the " * (test.Index == CONSTRAINT)
    return f"{test.label} ({gloss}{test.meaning})"


def _one(told: Telling, test: Any, row: Any) -> str:
    """Two groups, or a line."""
    comparison, is_line = told.comparison, told.comparison.sample.has_line
    found = test.verdict != "undecided"
    if math.isnan(row.effect):  # An older file has no values on one footing.
        return (
            terms.differ(comparison) if found else f"is not shown to {terms.differ(comparison, 2)}"
        )
    first, second = terms.places(comparison, row)
    decimals = numbers.decimals_for_measure if is_line else numbers.decimals_that_subtract
    digits = decimals(row.value_a, row.value_b)
    a, b = (numbers.plain(value, digits) for value in (row.value_a, row.value_b))
    if is_line:
        way, name = "rise" if row.effect > 0 else "fall", terms.score_name(comparison)
        claim, seems, lean = (
            f"{x} with {name}" for x in (f"{way}s", f"seems to {way}", f"may {way}")
        )
        digits += terms.slope_decimals(comparison)
        slope = numbers.interval(row.slope, row.slope_low, row.slope_high, digits)
        sizes = f"from {b} {second} to {a} {first}, or {slope} {terms.per_unit(comparison)}"
    else:
        way = f"{'higher' if row.effect > 0 else 'lower'} {first}"
        claim, seems, lean = f"is {way}", f"seems {way}", f"may be {way}"
        size = numbers.interval(row.effect, row.effect_low, row.effect_high, digits)
        values = f"{a} against {b} {second}" if found else f"{a} {first} and {b} {second}"
        sizes = f"{values}, a difference of {size}"
    if found:
        return f"{claim if test.verdict == 'differs' and comparison.differs else seems}: {sizes}"
    if row.effect_low * row.effect_high > 0:
        return f"{lean}, but that is not confirmed once all the tests are allowed for: {sizes}"
    return f"is not shown to {terms.differ(comparison, 2)}: {sizes}"


def _many(told: Telling, test: Any, rows: pd.DataFrame) -> str:
    comparison = told.comparison
    text = "is not shown to differ" if test.verdict == "undecided" else "seems to differ"
    is_firm = test.verdict == "differs" and comparison.differs
    text = "differs" if is_firm else text
    values = comparison.measures[comparison.measures["test"] == test.Index].dropna(subset="value")
    if len(values):
        ends = list(values.sort_values("value").iloc[[0, -1]].itertuples())
        digits = numbers.decimals_for_measure(*values["value"])
        low, high = (
            f"{numbers.plain(end.value, digits)} in {terms.group_of(comparison, end.group)}"
            for end in ends
        )
        text += f": estimates run from {low} to {high}"
    found = rows[rows["verdict"] == "differs"]
    if told.full and is_firm and len(found):
        row = next(found.sort_values("effect", key=abs, ascending=False).itertuples())
        first, second = terms.places(comparison, row)
        if not math.isnan(row.effect):
            way = "higher" if row.effect > 0 else "lower"
            text += f", and it is clearly {way} {first} than {second}"
    return text


def _labels(tests: pd.DataFrame) -> list[str]:
    return [terms.one_line(f"{label[0].lower()}{label[1:]}") for label in tests["label"]]
