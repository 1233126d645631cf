"""From `contrast=` to how the groups are compared, and each group's place on a line."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from bayesnet.errors import InputError
from bayesnet.messages import Message, Option
from bayesnet.numerics.arrays import Floats
from bayesnet.survey.coding.columns import Column
from bayesnet.survey.coding.rows import Rows
from bayesnet.survey.coding.scales import scale_order
from bayesnet.survey.review import Review
from bayesnet.survey.sample import ContrastKind, Note, Sample
from bayesnet.survey.text import as_number, fold, json_text, listed, quoted

_KEYWORDS: tuple[ContrastKind, ...] = ("pairs", "rest", "trend")
_CHOICES = ", ".join(map(json_text, _KEYWORDS))
# A minus that opens a word is a sign, as in "day -7" but not in "wave-1" or "18-29".
_NUMBER = re.compile(r"(?:(?<!\S)-)?\d+(?:,\d{3})*(?:\.\d+)?")


def asked_kind(contrast: Any) -> ContrastKind | None:
    if contrast is None:
        return None
    named = (x for x in _KEYWORDS if isinstance(contrast, str) and fold(contrast) == x)
    return next(named, "scores")


def score_column(review: Review, contrast: Any) -> Column | None:
    """The column that `contrast` names, if it does, without its missing values."""
    if not isinstance(contrast, str) or asked_kind(contrast) != "scores":
        return None
    try:
        name = review.table.name(contrast, "contrast")
    except InputError as error:
        raise InputError(error.message, f" It also takes {_CHOICES}.") from None
    return review.options.background(review.table.column(name))


def with_contrast(
    sample: Sample, contrast: Any, rows: Rows, scored: Column | None, is_listed: bool
) -> Sample:
    """`is_listed` says that the user gave the groups, and so their order."""
    if rows.by is None:
        return sample
    by, kind = rows.by.take(rows.kept), rows.contrast
    if kind in ("pairs", "rest"):
        return sample.contrasted_by(kind)
    scores: Sequence[float] | Floats
    if kind == "trend":
        scores, are_ranks = _trend_scores(sample, by, is_listed)
        sample = replace(sample, banded=rows.banded, scores_are_ranks=are_ranks)
        sample = sample.contrasted_by("trend", scores, by.name)
    else:
        if scored is None:
            scores, name = _given_scores(sample, contrast, by), getattr(contrast, "name", None)
        else:
            scores, name = _column_scores(sample, scored.take(rows.kept)), scored.name
        sample = sample.contrasted_by("scores", scores, str(name or "score"))
    _check_line(sample)
    return replace(sample, notes=(*sample.notes, line_note(sample)))


def _trend_scores(sample: Sample, by: Column, is_listed: bool) -> tuple[Floats, bool]:
    """Each group's score, and whether those are only ranks."""
    labels = sample.group_labels
    if None not in (stated := list(map(as_number, labels))):
        return np.array(stated), False
    values = by.spread(by.numbers, np.nan)
    if np.isfinite(values).all() and 2 * len(by.texts.keys() & set(by.used)) <= len(by.used):
        means = np.bincount(sample.group, values * sample.effective_weights)
        return means / np.bincount(sample.group, sample.effective_weights), False
    found = [_NUMBER.search(label) for label in labels]
    numbers = np.array([float(x[0].replace(",", "")) for x in found if x])
    if len(set(numbers)) == len(labels) and len({_NUMBER.sub("", x, 1) for x in labels}) == 1:
        return numbers, False  # "wave 1", "wave 2", "wave 4"
    if is_listed or by.ordered or np.isfinite(values).all() or scale_order(list(labels)):
        return np.arange(1.0, len(labels) + 1), True
    if len(set(numbers)) == len(labels):  # "18-29", "30-44", "65 or older"
        return np.argsort(np.argsort(numbers)) + 1.0, True
    raise InputError(
        f"A trend needs an order, and none is known for the groups of {by.name}. List them from "
        "first to last, as in ", Option("groups", list(labels)), ", or give each a score in ",
        Option("contrast"), ".",
    )  # fmt: skip


def _given_scores(sample: Sample, contrast: Any, by: Column) -> list[float]:
    """Scores of groups that are not compared are ignored."""
    labels = sample.group_labels
    if not isinstance(contrast, Mapping | pd.Series):
        raise InputError(
            Option("contrast"), f" takes {_CHOICES}, a column's name, "
            "or a score for each group by its label, as in ",
            Option("contrast", {label: at for at, label in enumerate(labels[:3])}), ".",
        )  # fmt: skip
    places = {fold(label): g for g, label in enumerate(labels)}
    scores: dict[int, float] = {}
    for key, value in contrast.items():
        named: Iterable[int] = [places[fold(key)]] if fold(key) in places else []
        for g in named or np.unique(sample.group[by.spread(by.find(key), False)]).tolist():
            number = as_number(value)
            if number is None or not np.isfinite(number) or scores.setdefault(g, number) != number:
                raise InputError(
                    Option("contrast"), f" gives the group {quoted(labels[g])} the score "
                    f"{quoted(value)}. Give it one number, or leave it out of ", Option("groups"),
                    ".",
                )  # fmt: skip
    _require_scores(labels, scores, Option("contrast"))
    return [scores[g] for g in range(len(labels))]


def _column_scores(sample: Sample, column: Column) -> list[float]:
    labels, scores = sample.group_labels, {}
    for g, rows in enumerate(sample.group_rows):
        values = column.take(np.arange(rows.start, rows.stop)).used
        if len(values) > 1:
            raise InputError(
                f"{column.name} varies within the group {quoted(labels[g])}, so it is no score of "
                "groups. For a trend over respondents, use ", Option("by", column.name), " and ",
                Option("contrast", "trend"), ".",
            )  # fmt: skip
        if values and not np.isfinite(column.numbers[values[0]]):
            raise InputError(
                f"{column.name} is {quoted(column.label(values[0]))} in the group "
                f"{quoted(labels[g])}, and a score must be a number. Recode it."
            )
        if values:
            scores[g] = float(column.numbers[values[0]])
    _require_scores(labels, scores, column.name)
    return list(scores.values())


def _require_scores(labels: Sequence[str], scores: Mapping[int, float], where: Any) -> None:
    if lacking := [quoted(label) for g, label in enumerate(labels) if g not in scores]:
        scored = [labels[g] for g in sorted(scores)]
        other = Message(", or pass ", Option("groups", scored)) if len(scored) > 2 else ""
        raise InputError(where, f" has no score for {listed(lacking)}. Give each one", other, ".")


def _check_line(sample: Sample) -> None:
    if not np.ptp(sample.scores):
        raise InputError(
            f"Every group has the {sample.score_name} {sample.scores[0]:g}, so there is no slope. "
            "Give other scores in ", Option("contrast"), ".",
        )  # fmt: skip
    if sample.contrast == "scores" and len(sample.scores) < 3:
        raise InputError(
            "With scores the groups are the units, and two cannot show a slope. Leave out ",
            Option("contrast"), " to compare them.",
        )  # fmt: skip


def line_note(sample: Sample) -> Note:
    pairs = sorted(zip(sample.scores, sample.group_labels, strict=True))
    if sample.scores_are_ranks:
        order = " < ".join(label for _, label in pairs)
        return Note("design", f"The trend takes the groups as equal steps, in the order {order}.")
    ends = " to ".join(
        sample.shown_score(score) + f" ({label})" * (as_number(label) != score)
        for score, label in (pairs[0], pairs[-1])
    )
    cut = f"{sample.by} was cut into {len(pairs)} bands, each placed at its mean. " * sample.banded
    units = " The groups are the units of inference." * (sample.contrast == "scores")
    return Note("design", f"{cut}Slopes are per unit of {sample.score_name}, from {ends}.{units}")
