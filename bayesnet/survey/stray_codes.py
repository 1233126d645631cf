"""Numbers that look like codes for "no answer" and not like points on an item's scale."""

import re
from collections.abc import Sequence

import numpy as np

from bayesnet.numerics.arrays import Floats, Ints

LONGEST_SCALE = 11
_USUAL_CODE = re.compile(r"-[1-9]|[789]|-?(9+[5-9]|66+|77+|88+|89)")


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
    if len(values) > LONGEST_SCALE + 5 or not whole.all():
        # A few fractions among a scale's points are means that were filled in for no answer.
        filled = (~whole).sum() <= 2 and 2 <= whole.sum() <= LONGEST_SCALE and not typed
        fractions = [value for value in values[~whole].tolist() if filled and value * 2 % 1]
        return _beside_measurements(values, usual) or ([] if _is_even(values) else fractions)
    if not typed and len(values) in (12, 13) and values[:11].tolist() == list(range(11)):
        return values[11:].tolist()
    if _is_even(values) and len(values) > 2 and values[0] >= 0:
        return []
    low = _negative_codes(values, battery)
    high = _high_codes(values[~np.isin(values, low)], usual, battery)
    return [code for code in low + high if not typed or code in usual]


def doubtful_points(values: Floats, counts: Ints) -> tuple[list[float], bool]:
    """Ends of a possible scale that often are codes, and whether they are too rare to believe.

    -1, 0, 1 may be yes/no with a code, and 1 to 9 may be seven points with two codes.
    """
    points, share = values.tolist(), counts / counts.sum()
    if points == [-1, 0, 1] or (points[0] < 0 and 0 not in points and not _is_even(values)):
        return values[values < 0].tolist(), bool(share[values < 0].sum() < 0.1)
    if points in (list(range(1, 9)), list(range(1, 10))) and share[7:].sum() < 0.15:
        return points[7:], bool(share[7:].mean() < share[6] / 4)
    return [], False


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
