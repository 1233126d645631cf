"""Columns to items: which answers are missing, what type each is, and in what order."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from bayesnet.arrays import Floats
from bayesnet.sample import ItemKind
from bayesnet.survey import scales
from bayesnet.survey.codebook import Codebook
from bayesnet.survey.columns import Column
from bayesnet.survey.limits import MAX_CATEGORIES
from bayesnet.survey.options import AnswerOptions
from bayesnet.survey.roles import names_categories
from bayesnet.survey.stray_codes import LONGEST_SCALE, doubtful_scale, stray_codes
from bayesnet.survey.text import as_list, counted, fold, json_text, listed, quoted, tidy

Fault = Literal["empty", "constant", "nominal", "unordered", "stray", "mismatch"]
Basis = Literal["numbers", "words", "given", "codes", "assumed", "reordered", "alphabet"]


@dataclass
class Coded:
    """What was understood of one column. With a `fault` it cannot be an item, and `why` says so.

    `order` lists the column's values from low to high, and `basis` is how that order is known.
    """

    column: Column
    blanked: Counter[str] = field(default_factory=Counter)
    kind: ItemKind = "ordinal"
    order: list[int] = field(default_factory=list)
    basis: Basis = "numbers"
    fault: Fault | None = None
    why: str = ""
    strays: list[float] = field(default_factory=list)
    doubts: list[float] = field(default_factory=list)
    holes: list[float] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.column.name

    @property
    def levels(self) -> tuple[str, ...]:
        return () if self.kind == "continuous" else tuple(self.column.labels(self.order))

    def answers(self) -> Floats:
        numbers = self.column.numbers
        if (
            self.kind != "continuous"
            or np.isnan(numbers[self.order]).any()
            or self.basis != "numbers"
        ):
            numbers = np.full(len(numbers), np.nan)
            numbers[self.order] = np.arange(len(self.order))
        return self.column.spread(numbers, np.nan)

    def refuse(self, fault: Fault, why: str) -> None:
        self.fault, self.why = fault, why


def stem(name: str) -> str:
    """What the items of one battery share: "q2_" for Q2_10, "q11" for Q11R."""
    return re.sub(r"(?<=\d)[a-z]$|(?<=_)[a-z]$|\d+$", "", fold(name), count=1)


def code_columns(
    columns: Sequence[Column], options: AnswerOptions, codebook: Codebook
) -> list[Coded]:
    """Code columns together, since a battery's items vouch for each other's scale."""
    coded = [_blank_missing(column, options) for column in columns]
    batteries = defaultdict(list)
    for each in coded:
        if 1 < len(each.order) <= LONGEST_SCALE + 5 and not each.column.texts:
            batteries[stem(each.name)].append(each)
    short = [each for battery in batteries.values() for each in battery]
    label_sets = Counter(tuple(codebook.codes.get(each.name, ())) for each in coded)
    for each in coded:
        sisters = batteries.get(stem(each.name), [])
        sisters = [other for other in (sisters if len(sisters) > 1 else short) if other is not each]
        battery = [np.sort(other.column.numbers[other.order]) for other in sisters[:40]]
        shared = label_sets[tuple(codebook.codes.get(each.name, ()))] >= min(3, max(len(coded), 2))
        _code(each, options, battery, each.name in codebook.declared_ordinal, shared)
    return coded


def _blank_missing(column: Column, options: AnswerOptions) -> Coded:
    gone = options.declared_missing(column)
    counts = column.counts()
    kept = column.numbers[~gone & (counts > 0)]
    inside = (column.numbers > kept.min(initial=np.inf)) & (
        column.numbers < kept.max(initial=-np.inf)
    )
    holes = column.numbers[gone & inside & (counts > 0)].tolist()

    off = [value for value, text in column.texts.items() if scales.is_off_scale(text)]
    if off and not options.has_no_codes(column.name):
        on_scale = [v for v in np.flatnonzero(~gone & (counts > 0)) if v not in off]
        has_order = column.ordered or not np.isnan(column.numbers).any()
        named = [column.find(level) for level in as_list(options.levels[column.name])]
        for value in off:
            below = sum(other < value for other in on_scale)
            is_midpoint = (
                has_order
                and 0 < below == len(on_scale) - below
                and scales.is_unsure(column.texts[value])
                and not _is_alphabetical(column.labels(sorted([*on_scale, value])))
            )
            gone[value] |= not (is_midpoint or any(found[value] for found in named))
    blanked = Counter(
        {column.label(v): int(counts[v]) for v in np.flatnonzero(gone & (counts > 0))}
    )
    order = np.flatnonzero(~gone & (counts > 0)).tolist()
    return Coded(column.without(gone), blanked, order=order, holes=holes)


def _code(
    coded: Coded, options: AnswerOptions, battery: list[Floats], declared: bool, shared: bool
) -> None:
    name, column = coded.name, coded.column
    kind, levels = options.kind(name), options.levels[name]
    if len(coded.order) < 2:
        return _refuse_unvarying(coded)
    if kind == "nominal":
        return coded.refuse("nominal", f"{name} is nominal, and a network needs ordered answers.")
    numbers = column.numbers[coded.order]
    if np.isinf(numbers).any():
        return coded.refuse("mismatch", f"{name} holds an infinite value. Correct or empty it.")
    has_text = any(value in column.texts for value in coded.order) if column.texts else False
    if levels is not None and (name in options.levels.named or _fits(coded, levels, has_text)):
        _order_as_given(coded, as_list(levels))
    elif has_text:
        _order_labels(coded, trusted=declared or kind is not None, shared=shared)
    elif len(numbers) > 2 and not kind and not column.ordered and names_categories(name):
        coded.refuse(
            "nominal",
            f"{name} looks nominal: its numbers name categories that have no order. Leave it out "
            f"of items=, or pass types={quoted({name: 'ordinal'})} if they do have one.",
        )
    elif column.ordered and np.any(np.diff(numbers) < 0):
        coded.basis = "given"
    if coded.fault is None and coded.basis != "given" and not options.has_no_codes(name):
        _check_codes(coded, battery, typed=kind is not None)
    if coded.fault is None:
        _decide_kind(coded, kind)


def _refuse_unvarying(coded: Coded) -> None:
    after = (
        f" once {listed(map(quoted, coded.blanked))} is taken as missing" if coded.blanked else ""
    )
    remedy = "Leave it out of items=" + (", or give missing= item by item." if after else ".")
    if coded.order:
        answer = quoted(coded.column.label(coded.order[0]))
        coded.refuse(
            "constant", f"{coded.name} is constant{after}: every answer is {answer}. {remedy}"
        )
    else:
        coded.refuse("empty", f"{coded.name} is empty{after}: it has no answers. {remedy}")


def _fits(coded: Coded, levels: object, has_text: bool) -> bool:
    """Whether levels given for all items are meant for this one: do they share an answer?"""
    if any(coded.column.find(level)[coded.order].any() for level in as_list(levels)):
        return True
    return has_text and scales.scale_ranks(coded.column.labels(coded.order[:50])) is None


def _order_as_given(coded: Coded, levels: list[object]) -> None:
    column, used = coded.column, set(coded.order)
    found = [value for level in levels for value in np.flatnonzero(column.find(level)).tolist()]
    order = [value for value in dict.fromkeys(found) if value in used]
    if others := column.labels(sorted(used - set(order))):
        return coded.refuse(
            "mismatch",
            f"{coded.name} has the answers {listed(map(quoted, others))}, which levels= does not "
            f"list. Add them there, or pass missing={quoted(others[:6])}.",
        )
    coded.order, coded.basis = order, "given"


def _is_alphabetical(labels: list[str]) -> bool:
    return labels == sorted(labels) or labels == sorted(labels, key=fold)


def _order_labels(coded: Coded, trusted: bool, shared: bool) -> None:
    column, order = coded.column, coded.order
    numbers = column.numbers[order]
    has_codes = not np.isnan(numbers).any() and len(set(numbers.tolist())) == len(order)
    worded = [value for value in order if value in column.texts]
    if has_codes and len(worded) < len(order):
        return None  # numbers with a few labels, such as a scale's two ends
    labels = column.labels(order)
    ranks = scales.scale_ranks(labels) if len(order) <= MAX_CATEGORIES else None
    by_words = [order[at] for at in np.argsort(ranks)] if ranks else None

    if column.ordered and not (by_words and _is_alphabetical(labels)):
        coded.basis = "given"
    elif by_words and (not has_codes or (len(order) == 2 and scales.yes_no_ranks(labels))):
        coded.order, coded.basis = by_words, "words"
    elif by_words and by_words not in (order, order[::-1]):
        coded.order, coded.basis = by_words, "reordered"
    elif has_codes and (by_words or len(order) == 2 or trusted or scales.looks_graded(labels)):
        coded.basis = "codes"
    elif has_codes and shared and not scales.beside_scale(labels):
        coded.basis = "assumed"
    elif len(order) == 2 and len(worded) == 2:
        coded.basis = "alphabet"
    else:
        _refuse_unordered(coded, has_codes, column.labels(worded))


def _refuse_unordered(coded: Coded, has_codes: bool, texts: list[str]) -> None:
    name, labels = coded.name, coded.column.labels(coded.order)
    if len(texts) < len(labels) and len(texts) <= 6:
        return coded.refuse(
            "mismatch",
            f"{name} holds both numbers and the text {listed(map(quoted, texts))}. If that means "
            f"no answer, pass missing={quoted(texts)}. Otherwise correct it, or put every answer "
            f"in order, low to high: levels={quoted({name: labels[:MAX_CATEGORIES]})}.",
        )
    if len(labels) > MAX_CATEGORIES:
        return coded.refuse(
            "nominal",
            f"{name} holds free text or names: {len(labels):,} different answers such as "
            f"{listed(map(quoted, labels[:3]))}. Leave it out of items=.",
        )
    for odd in labels if len(labels) > 3 else ():
        if scales.scale_ranks([label for label in labels if label != odd]):
            return coded.refuse(
                "mismatch",
                f"{name} has the answer {quoted(odd)}, which has no known place among the others. "
                f"If it is off the scale, pass missing={quoted([odd])}. Otherwise correct it, or "
                f"put these in order, low to high: levels={quoted({name: labels})}.",
            )
    by_codes = f" If the file's codes are in order, types={quoted({name: 'ordinal'})} will do."
    coded.refuse(
        "unordered",
        f"The answers to {name} have no known order. If it is nominal, leave it out of items=: a "
        f"network needs ordered answers. Otherwise put these in order, low to high: "
        f"levels={quoted({name: labels})}." + by_codes * has_codes,
    )


def _check_codes(coded: Coded, battery: list[Floats], typed: bool) -> None:
    column = coded.column
    values = sorted(coded.order)
    numbers = column.numbers[values]
    if np.isnan(numbers).any():
        return
    explained = {column.numbers[v] for v in column.texts if coded.basis != "assumed"}
    coded.strays = [code for code in stray_codes(numbers, battery, typed) if code not in explained]
    if coded.strays:
        scale = numbers[~np.isin(numbers, coded.strays)]
        span = (
            " to ".join(dict.fromkeys(map(tidy, scale[[0, -1]].tolist()))) if len(scale) else "none"
        )
        coded.refuse(
            "stray",
            f"{coded.name} has {listed(map(tidy, coded.strays))} beside its other answers ({span}), "
            f"which looks like a code for no answer. If so, pass missing={quoted(coded.strays)}. "
            f"If every value is a real answer, pass missing={{{json_text(coded.name)}: []}}.",
        )
    elif not column.texts and not typed and len(values) < LONGEST_SCALE:
        coded.doubts = doubtful_scale(numbers, column.counts()[values].astype(float))


def _decide_kind(coded: Coded, wanted: str | None) -> None:
    count, name = len(coded.order), coded.name
    measured = coded.basis == "numbers" and count > LONGEST_SCALE
    if wanted == "continuous" or (wanted is None and measured):
        coded.kind = "continuous"
    elif wanted == "binary" and count > 2:
        coded.refuse(
            "mismatch",
            f"{name} cannot be binary: it has {counted(count, 'different answer')} "
            f"({listed(coded.levels)}). Recode it, or declare the extra ones in missing=.",
        )
    elif count > MAX_CATEGORIES:
        coded.refuse(
            "mismatch",
            f"{name} has {count:,} categories, past the limit of {MAX_CATEGORIES}. Merge some, or "
            f"pass types={quoted({name: 'continuous'})}.",
        )
    else:
        coded.kind = "binary" if count == 2 and wanted != "ordinal" else "ordinal"
