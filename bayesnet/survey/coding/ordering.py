"""The order of a battery's answers: as its file declares, or else as their words show."""

import json
from collections import Counter
from collections.abc import Sequence

import numpy as np

from bayesnet.numerics.arrays import Ints
from bayesnet.survey.coding import scales
from bayesnet.survey.coding.coded import Basis, Coded
from bayesnet.survey.coding.options import AnswerOptions
from bayesnet.survey.coding.vocabulary import is_off_scale
from bayesnet.survey.findings import Finding, Fix, leave_out
from bayesnet.survey.limits import LONGEST_SCALE, MAX_CATEGORIES, MIN_QUOTED
from bayesnet.survey.reading.codebook import Codebook
from bayesnet.survey.text import as_number, fold, listed, quoted, split_code


class Battery:
    """Items that share a scale. `labels` holds all their answers, in the order of the columns."""

    def __init__(self, members: Sequence[Coded]) -> None:
        self.members, self.names = members, [each.name for each in members]
        ordered = members[0].column.ordered
        answers = {
            fold(x.column.label(v)): (v if ordered else x.column.numbers[v], x.column.label(v))
            for x in members
            for v in x.order
        }
        codes = [code for code, _ in answers.values()]
        self.has_codes = not np.isnan(codes).any() and len(set(codes)) == len(codes)
        ranked = sorted(answers.values(), key=lambda x: x if self.has_codes else fold(x[1]))
        self.codes, self.labels = [code for code, _ in ranked], [label for _, label in ranked]

    def arrange(self, order: Sequence[int], basis: Basis, known: bool = False) -> None:
        rank = {fold(self.labels[at]): place for place, at in enumerate(order)}
        for each in self.members:
            each.order.sort(key=lambda value, x=each: rank[fold(x.column.label(value))])  # type: ignore[misc]
            each.basis, each.known_scale = basis, known

    def guess(self) -> list[int]:
        """An order to suggest, from how the items' answers go together."""
        place = {fold(label): at for at, label in enumerate(self.labels)}
        codes = []
        for column in (each.column for each in self.members[:12]):
            places = [place.get(fold(x), -1) for x in column.labels(range(len(column.numbers)))]
            codes.append(column.spread(places, -1)[:5000])
        return order_by_answers(np.array(codes).T, len(place)) if codes[1:] else [*place.values()]

    def levels(self, condition: str, order: Sequence[int]) -> Fix:
        return Fix(condition, levels={x: [self.labels[at] for at in order] for x in self.names})

    def refuse(
        self, kind: str | None, cause: str, *fixes: Fix, unusable: str | None = None
    ) -> None:
        finding = Finding(kind, self.names, cause, fixes)
        for each in self.members:
            each.fault, each.unusable = finding, unusable


def is_alphabetical(labels: list[str]) -> bool:
    return labels in (sorted(labels), sorted(labels, key=fold))


def order_batteries(items: Sequence[Coded], options: AnswerOptions, codebook: Codebook) -> None:
    """Order those of `items` that have no order yet."""
    coded = [each for each in items if not each.fault and each.basis == "numbers"]
    declared: dict[object, list[Coded]] = {}
    plain: dict[frozenset[str], list[Coded]] = {}
    for each in coded:
        column, codes = each.column, codebook.codes.get(each.name, {})
        if column.ordered and (column.texts or np.any(np.diff(column.numbers) < 0)):
            declared.setdefault(tuple(column.labels(range(len(column.numbers)))), []).append(each)
        elif each.has_text and codes:
            declared.setdefault(tuple(codes.items()), []).append(each)
        elif each.has_text:
            plain.setdefault(_keys(each), []).append(each)

    for members in declared.values():
        if members[0].column.ordered:
            _order_categorical(Battery(members))
        elif (battery := Battery(members)).has_codes:
            typed = any(x in codebook.declared_ordinal or options.kind(x) for x in battery.names)
            shared = len(members) >= min(3, max(len(coded), 2))
            _order_by_codes(battery, codebook.codes[battery.names[0]], typed, shared)
        else:  # The user has recoded some of the file's labels.
            plain.setdefault(frozenset(map(fold, battery.labels)), []).extend(members)
    unknown = _order_texts(plain)
    known = {_keys(each) for each in coded if each.known_scale}
    pairs = Counter(label for labels in unknown if len(labels) == 2 for label in labels)
    for labels, members in unknown.items():
        battery = Battery(members)
        shared_at = [at for at, label in enumerate(battery.labels) if pairs[fold(label)] > 1]
        if len(labels) == 2 and len(shared_at) == 1:  # what every box says when it is not ticked
            battery.arrange([shared_at[0], 1 - shared_at[0]], "tick")
        elif len(labels) == 2 and len(members) == sum(not each.fault for each in items):
            battery.arrange([0, 1], "alphabet")  # Turning all items around changes no edge.
        else:
            _refuse_unordered(battery, any(len(labels & scale) > 2 for scale in known))


def _keys(coded: Coded) -> frozenset[str]:
    return frozenset(map(fold, coded.levels))


def _order_categorical(battery: Battery) -> None:
    labels, straight = battery.labels, range(len(battery.labels))
    sorted_by_pandas = is_alphabetical(labels) and not all(split_code(x)[0] for x in labels)
    if order := scales.no_then_yes(labels) or (sorted_by_pandas and scales.scale_order(labels)):
        return battery.arrange(order, "words", known=True)
    battery.arrange(straight, "given", known=True)
    if sorted_by_pandas and len(labels) > 2 and max(map(len, labels)) > 1:
        _refuse_alphabetical(battery)


def _refuse_alphabetical(battery: Battery) -> None:
    battery.refuse(
        "order",
        f"The answers to {listed(battery.names)} are ranked by the alphabet, as software does when "
        f"no order is named: {listed(map(quoted, battery.labels), 12)}.",
        battery.levels("If this guess runs from low to high", battery.guess()),
    )


def _order_by_codes(battery: Battery, filed: dict[str, float], typed: bool, shared: bool) -> None:
    labels, straight = battery.labels, list(range(len(battery.labels)))
    worded = [split_code(label)[1] for label in labels if as_number(label) is None]
    in_full = len(worded) == len(labels) <= MAX_CATEGORIES
    by_words = scales.scale_orders(worded) if in_full else []
    if order := scales.no_then_yes(labels):
        return battery.arrange(order, "words", known=True)
    battery.arrange(straight, "codes", known=bool(by_words))

    for orders in (scales.scale_orders(labels) if in_full else [], by_words):
        if orders and straight not in orders and straight[::-1] not in orders:
            return battery.refuse(
                "order",
                f"The codes of {listed(battery.names)} put the answers in an order that their "
                f"words do not: {listed(map(quoted, labels), 12)}.",
                battery.levels("If the words are right", orders[0]),
            )
    ends = [code for label, code in filed.items() if not is_off_scale(label)]
    beyond = [at for at in straight if ends[1:] and not min(ends) <= battery.codes[at] <= max(ends)]
    if in_full and not by_words:
        beyond = [
            at for at in (0, len(labels) - 1) if scales.is_symmetric(worded[:at] + worded[at + 1 :])
        ]
    if 0 < len(beyond) <= min(3, len(labels) - len(beyond)) and len(labels) <= LONGEST_SCALE + 3:
        shown = listed(quoted(labels[at]) for at in beyond)
        codes = [
            labels[at] if as_number(labels[at]) is None else json.loads(labels[at]) for at in beyond
        ]
        return battery.refuse(
            "off_scale",
            f"In {listed(battery.names)}, {shown} lies beyond the scale that the labels describe.",
            Fix("If that means no answer", missing=dict.fromkeys(battery.names, codes)),
        )
    numbered = 3 * len(worded) < 2 * len(labels) or scales.scale_orders(labels)
    graded = by_words or len(labels) == 2 or (worded and scales.looks_graded(worded))
    if not (typed or numbered or graded or (shared and not scales.beside_scale(labels))):
        battery.refuse(
            None,
            f"The answers to {listed(battery.names)} have no known order, and may be nominal: "
            f"{listed(map(quoted, labels), 12)}.",
            leave_out(battery.names),
            Fix("If the file's codes are in order", types=dict.fromkeys(battery.names, "ordinal")),
            unusable="answers with no known order",
        )
    elif not (numbered or by_words) and shared and len(labels) > 3 and is_alphabetical(labels):
        _refuse_alphabetical(battery)


def _order_texts(plain: dict[frozenset[str], list[Coded]]) -> dict[frozenset[str], list[Coded]]:
    """Order each item by the fullest known scale that has its answers. Return the others."""
    pools: list[frozenset[str]] = []
    for labels in sorted(plain, key=len, reverse=True):
        near = [x for x in pools if labels <= x or 2 * len(labels & x) > max(len(labels), 2)]
        pools += [near[0] | labels if near else labels]
    left = dict(plain)
    for pool in sorted({*pools, *plain}, key=lambda x: (-len(x), sorted(x))):
        if not any(labels <= pool for labels in left):
            continue
        within = [each for labels, members in plain.items() if labels <= pool for each in members]
        whole = Battery(within)
        order = scales.no_then_yes(whole.labels) or scales.scale_order(whole.labels)
        if order or whole.has_codes:
            whole.members = [x for labels in list(left) if labels <= pool for x in left.pop(labels)]
            whole.names = [each.name for each in whole.members]
        if whole.has_codes:
            numbered = zip(whole.labels, whole.codes, strict=True)
            _order_by_codes(whole, {x: c for x, c in numbered if as_number(x) is None}, True, True)
        elif order:
            whole.arrange(order, "words", known=True)
    unknown: dict[frozenset[str], list[Coded]] = {}
    for labels, members in left.items():
        if not _refuse_odd(Battery(members)):
            fullest = max((x for x in left if labels <= x), key=len)
            unknown.setdefault(fullest, []).extend(members)
    return unknown


def _refuse_odd(battery: Battery) -> bool:
    """Whether numbers, or a known scale, have a few other answers: slips, or ends in words."""
    labels, column = battery.labels, battery.members[0].column
    counts = {x: column.counts[column.find(x)].sum() for x in labels if as_number(x) is None}
    numbers = sorted((x for x in labels if x not in counts), key=float)
    odd = list(counts)
    if len(numbers) < 2:
        spoilers = (x for x in odd if scales.scale_order([y for y in labels if y != x]))
        odd = list(spoilers) if len(labels) > 3 and not scales.scale_orders(labels) else []
        odd = sorted(odd, key=lambda x: counts[x])[: int(len(odd) < 3)]  # The rarer is the slip.
    fixes = [Fix("If it means no answer", missing=dict.fromkeys(battery.names, odd))]
    if numbers[1:] and len(labels) <= MAX_CATEGORIES and sum(counts.values()) >= MIN_QUOTED:
        guess = [labels[at] for at in battery.guess()]
        guess = guess[:: 1 if guess.index(numbers[0]) < guess.index(numbers[-1]) else -1]
        low = [x for x in guess[: len(guess) // 2] if x in odd]
        order = map(
            labels.index, [*low, *numbers, *(x for x in guess if x in odd and x not in low)]
        )
        common = 20 * sum(counts.values()) > column.counts.sum()
        fixes.insert(not common, battery.levels("If this guess runs from low to high", [*order]))
    if odd:
        cause = (
            f"{listed(battery.names)} has the answer {listed(map(quoted, odd))}, which has no "
            "known place among the others. Correct it if it is a slip."
        )
        battery.refuse(None, cause, *fixes)
    return bool(odd)


def _refuse_unordered(battery: Battery, has_sisters: bool) -> None:
    order = next(iter(scales.scale_orders(battery.labels)), None)
    fixes = [
        battery.levels("If this guess runs from low to high", order or battery.guess()),
        Fix("If they have no order", without=battery.names),
    ]
    is_scale = bool(order) or len(battery.names) > 1
    battery.refuse(
        None,
        f"The answers to {listed(battery.names)} have no known order, and may be nominal.",
        *(fixes if is_scale or len(battery.labels) == 2 else fixes[::-1]),
        unusable=None
        if order or has_sisters or len(battery.names) > 2
        else "answers with no known order",
    )


def order_by_answers(codes: Ints, count: int) -> list[int]:
    """Categories by the first axis of a correspondence analysis of two or more items' codes."""
    chosen = (codes[:, :, None] == np.arange(count)).reshape(len(codes), -1).astype(np.float32)
    items = codes.shape[1]
    tables = (chosen.T @ chosen).reshape(items, count, items, count).transpose(0, 2, 1, 3)
    joint = np.hstack(tables[~np.eye(items, dtype=bool)]) + 0.01
    expected = np.outer(joint.sum(axis=1), joint.sum(axis=0)) / joint.sum()
    axis = np.linalg.svd((joint - expected) / np.sqrt(expected), full_matrices=False)[0][:, 0]
    axis = axis / np.sqrt(joint.sum(axis=1))
    return np.argsort(axis if axis[0] < axis[-1] else -axis).tolist()
