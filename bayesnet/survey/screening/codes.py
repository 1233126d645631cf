"""Numbers that look like codes for "no answer", judged by their values alone."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from bayesnet.numerics.arrays import Floats
from bayesnet.survey.coding.coded import Coded
from bayesnet.survey.coding.columns import Column
from bayesnet.survey.coding.options import AnswerOptions
from bayesnet.survey.findings import Finding, Fix
from bayesnet.survey.limits import LONGEST_SCALE
from bayesnet.survey.text import listed, quoted, stem

_USUAL_CODE = re.compile(r"-[1-9]|[789]|-?(9+[5-9]|66+|77+|88+|89)")


def item_codes(coded: Sequence[Coded], options: AnswerOptions) -> list[Finding]:
    numbers = {
        each: np.sort(each.column.numbers[each.order])
        for each in coded
        if not each.fault and each.basis in ("numbers", "codes") and not each.known_scale
    }
    short = [each for each in numbers if len(each.order) <= LONGEST_SCALE + 5]
    batteries, alike = defaultdict(list), defaultdict(list)
    for each in short:
        batteries[stem(each.name)].append(each)
        alike[tuple(numbers[each])].append(each)
    suspects = {}
    for each, values in numbers.items():
        sisters = batteries[stem(each.name)] if len(batteries[stem(each.name)]) > 1 else short
        others = [numbers[other] for other in sisters[:40] if other is not each]
        codes = stray_codes(values, others, typed=options.kind(each.name) is not None)
        if codes := codes or _rare_ends(values, alike[tuple(values)]):
            suspects[each.column] = np.isin(each.column.numbers, codes) & (each.column.counts > 0)
    return _code_findings(suspects, options)


def background_codes(column: Column, options: AnswerOptions, among: Any = True) -> list[Finding]:
    """In a grouping column or a numeric covariate; only `among` some of its values, if given."""
    plain = [value for value in column.used if value not in column.texts]
    codes = np.isin(column.numbers, stray_codes(np.sort(column.numbers[plain]), typed=True)) & among
    return _code_findings({column: codes} if codes.any() else {}, options)


def _code_findings(suspects: dict[Column, np.ndarray], options: AnswerOptions) -> list[Finding]:
    found = {
        x: np.flatnonzero(at) for x, at in suspects.items() if not options.has_no_codes(x.name)
    }
    if not found:
        return []
    first, at = next(iter(found.items()))
    rest = np.delete(first.numbers, at)[np.delete(first.counts, at) > 0]
    cause = (
        f"{first.name} has {listed(map(quoted, first.labels(at)))} beside its other values "
        f"({np.nanmin(rest) + 0:g} to {np.nanmax(rest):g}), which looks like a code for no answer."
    )
    names = [column.name for column in found]
    cause += f" The like is in {listed(names[1:])}." * (len(names) > 1)
    codes = {column.name: column.pasted(at) for column, at in found.items()}
    return [Finding("off_scale", names, cause, [Fix("If it means no answer", missing=codes)])]


def stray_codes(values: Floats, battery: Sequence[Floats] = (), typed: bool = False) -> list[float]:
    """The suspects among an item's sorted distinct numbers.

    `battery` holds the same for its sister items, which show whether a gap or a lopsided range is
    only an answer that nobody chose. Once the user has `typed` the item, only usual codes count.
    """
    if len(values) < 2:
        return []
    ends = values if len(values) <= 24 else np.r_[values[:12], values[-12:]]
    usual = [value for value in ends.tolist() if _USUAL_CODE.fullmatch(f"{value:.15g}")]
    whole = values == np.round(values)
    if values[-1] <= 100 and len(odd := values[values % 5 > 0]) and len(values) - len(odd) > 6:
        return odd.tolist() if odd[0] > 95 and whole.all() else _beside_measurements(values, usual)
    if len(values) > LONGEST_SCALE + 5 or not whole.all():
        # A few fractions among a scale's points are means that were filled in for no answer.
        filled = (~whole).sum() <= 2 and 2 <= whole.sum() <= LONGEST_SCALE and not typed
        fractions = [value for value in values[~whole].tolist() if filled and value * 2 % 1]
        return _beside_measurements(values, usual) or ([] if _is_even(values) else fractions)
    past_ten = values[values > 10].tolist()
    to_ten = len(values) - len(past_ten) >= 10 and values[0] >= 0
    if not typed and to_ten and 0 < len(past_ten) < 3 and (values[0] == 0 or past_ten[0] > 11):
        return (
            []
            if any(other[-1] > past_ten[-1] > 10 for other in battery) and past_ten[0] < 13
            else past_ten
        )
    if _is_even(values) and len(values) > 2 and values[0] >= 0:
        return []
    low = _negative_codes(values, battery)
    high = _high_codes(values[~np.isin(values, low)], usual, battery)
    return [code for code in low + high if not typed or code in usual]


def _rare_ends(values: Floats, alike: Sequence[Coded]) -> list[float]:
    """-1, 0, 1 may be yes/no with a code, and 1 to 9 may be seven points with two codes."""
    if not alike or len(values) < 3:
        return []
    counts = np.sum([each.column.counts[sorted(each.order)] for each in alike], axis=0)
    points, share = values.tolist(), counts / counts.sum()
    if points == [-1, 0, 1] or (points[0] < 0 and 0 not in points and not _is_even(values)):
        return values[values < 0].tolist() if share[values < 0].sum() < 0.1 else []
    codes_past_seven = points[:7] == list(range(1, 8)) and points[7:] in ([8], [8, 9])
    return points[7:] if codes_past_seven and share[7:].mean() < min(share[6] / 4, 0.075) else []


def _is_even(values: Floats) -> bool:
    return len(np.unique(np.diff(values))) == 1


def _negative_codes(values: Floats, battery: Sequence[Floats]) -> list[float]:
    negative = values[values < 0].tolist()
    is_run = len(values) > 2 and _is_even(values)
    if not negative or (is_run and -5 <= values[0] <= -values[-1]):
        return []
    # The bipolar scale that the item's own numbers show, such as -2 to 2 beside -9.
    own = values[np.abs(values) <= values[values < 7].max()]
    vouched = own if _is_bipolar(own) else []
    for sister in battery:
        if _is_bipolar(sister) and 0 in values and np.isin(values, sister).all():
            return []
    return [value for value in negative if value not in vouched]


def _is_bipolar(values: Floats) -> bool:
    if len(values) < 2 or values[0] != -values[-1]:
        return False
    return (
        values[-1] <= 2 or (len(values) > 2 and _is_even(values)) or len(values) > values[-1] * 1.5
    )


def _high_codes(values: Floats, usual: list[float], battery: Sequence[Floats]) -> list[float]:
    for at in np.flatnonzero(np.diff(values) > 1) + 1:
        scale, rest = values[:at], values[at:].tolist()
        if len(rest) > 5 or len(scale) > LONGEST_SCALE + 1:
            continue
        if all(value in usual for value in rest) and rest[0] > 0:
            filled = [rest[0] - 1 in other for other in battery if other[-1] >= rest[0]]
            unchosen = rest[0] - scale[-1] == 2 and sum(filled) > len(battery) / 2
            if not unchosen and (rest[0] < 10 or rest[0] > 1.5 * scale[-1]):
                return rest
        elif len(scale) > 1 and scale[-1] <= 10 and len(scale) > 0.7 * (np.ptp(scale) + 1):
            reached = sum(rest[0] in other and rest[0] - 1 in other for other in battery)
            if rest[0] >= max(2 * scale[-1], scale[-1] + 4) and reached <= len(battery) / 2:
                return rest
            if rest[0] in usual and rest[0] - scale[-1] > 2 and 10 not in rest:
                return rest
    return []


def _beside_measurements(values: Floats, usual: list[float]) -> list[float]:
    rest = values[~np.isin(values, usual)]
    if len(rest) < 2:
        return []
    span = rest[-1] - rest[0]
    return [
        code
        for code in usual
        if code < 0 <= rest[0] or code < rest[0] - span or code > rest[-1] + 0.6 * span
    ]
