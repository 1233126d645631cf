"""Ends of a scale that are no part of it, judged by who chooses them.

Each item is predicted from the others. Those who choose a true end of its scale lie further out
on that prediction than those who choose the next answer; those who choose a "don't know" lie near
the middle. The items of a battery are judged together, and then alone.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from bayesnet.numerics.arrays import Floats
from bayesnet.survey.coding.coded import Coded
from bayesnet.survey.findings import Finding, Fix
from bayesnet.survey.limits import MIN_QUOTED
from bayesnet.survey.screening.order import out_of_order
from bayesnet.survey.screening.prediction import SURE, Prediction
from bayesnet.survey.text import fold, listed, quoted, stem

Scale = list[list[int]]  # the column's values in each category, from the inside outwards
_MOST_CELLS = 400_000


def misplaced_categories(
    coded: Sequence[Coded], answers: Floats, vouched: Callable[[str], bool]
) -> list[Finding]:
    ranks = answers[:: -(-answers.size // _MOST_CELLS)].copy()
    scales = {}
    for at, each in enumerate(coded):
        scale = (
            [[value] for value in each.order] if each.levels else _thermometer(each, ranks[:, at])
        )
        if len(scale) > 2 and not vouched(each.name):
            scales[at] = scale
    graded = {at: scale for at, scale in scales.items() if coded[at].levels}
    turned = ranks * -1 + [len(graded.get(at, [0])) - 1 for at in range(len(coded))]
    for outward, ends, depth in (
        (ranks, scales, 1),
        (turned, {at: scale[::-1] for at, scale in graded.items()}, 1),
        # Several codes, such as 7, 8 and 9, hide each other unless they are taken as one.
        *((ranks, {at: x for at, x in graded.items() if len(x) > k + 2}, k) for k in (2, 3)),
    ):
        if ends and (found := list(_off_scale_ends(coded, outward, ends, depth, outward is ranks))):
            return found
    return out_of_order(coded, ranks, list(graded)) if graded else []


def _thermometer(coded: Coded, values: Floats) -> Scale:
    """Cut a 0-100 scale that has 97, 98 or 99 into bands, in place, with those as the last."""
    numbers = coded.column.numbers[coded.order]
    if not np.isin(numbers, (97, 98, 99)).any() or numbers.max() > 100 or np.any(numbers % 1):
        return []
    bands, ranks = (
        np.where((x > 96) & (x < 100), 5, np.clip(x // 20, 0, 4)) for x in (numbers, values)
    )
    values[:] = ranks - (6 - len(np.unique(bands)))
    return [np.array(coded.order)[bands == band].tolist() for band in np.unique(bands)]


def _off_scale_ends(
    coded: Sequence[Coded], ranks: Floats, scales: dict[int, Scale], depth: int, top: bool
) -> Iterator[Finding]:
    last = np.array(
        [len(scales[at]) - depth if at in scales else np.inf for at in range(len(coded))]
    )
    # Someone who gives the end answer throughout says nothing about where it lies.
    throughout = ~((ranks < last) & np.isfinite(last)).any(axis=1)
    always = (ranks[throughout] >= last).sum(axis=0) / np.maximum((ranks >= last).sum(axis=0), 1)
    ranks = ranks[~throughout]
    answered, end, beside = ~np.isnan(ranks), ranks >= last, ranks == last - 1
    without = np.where(end, np.nan, ranks)
    # Merging the others' ends is safer, but hides people who often say "don't know".
    merged = Prediction(without, np.minimum(ranks, last - 1), answered)
    dropped = Prediction(without, without, answered)
    overshooting = _overshooting(coded, top) if depth == 1 else set()

    def as_a_set(members: list[int]) -> bool:
        safe, sharp = (x.gap(beside, end, members) for x in (merged, dropped))
        rare = end[:, members].sum() < 0.2 * answered[:, members].sum()
        if depth > 1 and not rare:
            return False
        if len(members) < 3:  # One item's tie to the others may well not be a straight one.
            return safe.least > 0.25 * depth and safe.shown(SURE, 0.3)
        filled = (
            len(members) > 3 and throughout.sum() >= MIN_QUOTED and always[members].mean() > 0.9
        )
        # On a short scale, extreme responders can pass for people who often do not know.
        first = coded[members[0]]
        code_like = rare and (top or first.has_text or first.points[0] <= 0)
        prone = code_like and sharp.shown(6 if last[members].min() < 4 else SURE + 0.5, 0.2)
        # A rare 0 beside a common 1 is so usual a code that less evidence will do.
        cliff = 8 * end[:, members].sum() < beside[:, members].sum()
        usual = cliff and not top and first.basis == "numbers" and first.points[0] == 0
        return bool(filled or prone or safe.shown(2.5 if usual else SURE, 0.4))

    def alone(at: int) -> bool:
        gap = merged.gap(beside, end, [at])
        unvouched = at in overshooting and gap.place < max(2 * gap.error, gap.least / 2)
        return unvouched or (gap.least > 0.5 and gap.shown(SURE + 1, 0.2))

    stems, batteries = Counter(stem(coded[at].name) for at in scales), defaultdict(list)
    for at, scale in scales.items():
        item = coded[at]
        label = fold(item.column.label(scale[-depth][0])) if item.levels else ""
        batteries[label, stem(item.name) * (stems[stem(item.name)] > 2)].append(at)
    for members in batteries.values():
        members = (
            members if as_a_set(members) else [at for at in members if depth == 1 and alone(at)]
        )
        more = 0
        while members and depth + more < 3 and last[members].min() - more > 2:
            inner = dropped.gap(ranks == last - more - 2, ranks == last - more - 1, members)
            if not inner.shown(2, 0.3):
                break
            more += 1
        if members:
            tails = {at: scales[at][-depth - more :] for at in members}
            yield _off_scale({coded[at]: [v for x in tails[at] for v in x] for at in members})


def _overshooting(coded: Sequence[Coded], top: bool) -> set[int]:
    """Items that alone, and rarely, pass an end at which most of their battery stops in numbers."""
    levels, stems = [each.levels for each in coded], [stem(each.name) for each in coded]
    shares = [x.column.counts[x.order[-top]] / x.column.counts.sum() for x in coded]
    found = set()
    for at in (at for at, x in enumerate(coded) if shares[at] < 0.1 and not x.known_scale):
        sisters = [j for j, each in enumerate(stems) if each == stems[at] and j != at]
        sisters = sisters if len(sisters) > 1 else [j for j in range(len(coded)) if j != at]
        rest = levels[at][:-1] if top else levels[at][1:]
        stopping = [shares[j] for j in sisters if rest and levels[j] == rest]
        if len(stopping) >= max(2, 0.6 * len(sisters)) and np.mean(stopping) > 0.1:
            found.add(at)
    return found


def _off_scale(off: dict[Coded, list[int]]) -> Finding:
    first, values = next(iter(off.items()))
    codes = {each.name: each.column.pasted(sorted(off[each])) for each in off}
    fixes = [Fix("If it means no answer", missing=codes)]
    order = [value for value in first.order if value not in values]
    if len(values) == 1 and not len(order) % 2 and all(x.levels == first.levels for x in off):
        order.insert(len(order) // 2, values[0])
        levels = dict.fromkeys(codes, first.column.pasted(order))
        fixes.append(Fix("If it is the middle answer", levels=levels))
    cause = (
        f"In {listed(codes)}, those who answer {' or '.join(map(quoted, codes[first.name]))} are "
        "not at that end on the other items, so it does not behave like an end of the scale."
    )
    return Finding("off_scale", list(codes), cause, fixes)
