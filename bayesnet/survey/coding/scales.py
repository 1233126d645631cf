"""The order of text answers, where their words settle it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from bayesnet.survey.coding import vocabulary as words
from bayesnet.survey.limits import MAX_CATEGORIES
from bayesnet.survey.text import as_number, fold, split_code

Ranks = Sequence[float | None]

_RUNGS = [
    [(label, rank) for rank, rung in enumerate(ladder.split(" < ")) for label in rung.split("|")]
    for ladder in words.LADDERS
]
# Two readings, which take the weaker and the stronger sense of a word that has both.
_LADDERS = [[dict(rungs[::step]) for rungs in _RUNGS] for step in (-1, 1)]
_MODIFIERS = sorted(
    (
        (word, force if isinstance(force, tuple) else (force, force))
        for group, force in words.MODIFIERS.items()
        for word in group.split("|")
    ),
    key=lambda entry: -len(entry[0]),
)
_AMOUNT = re.compile(r"(\d+(?:[,. ']\d{3}(?!\d))*)([.,]\d+)? ?(k|m|million)?\b")


def scale_orders(labels: Sequence[str]) -> list[list[int]]:
    """The orders, low to high, that the words allow: two if they are used both ways."""
    orders: list[list[int]] = []
    for reading in (0, 1) if len(labels) <= 2 * MAX_CATEGORIES else ():
        for ranks in _rankings(labels, reading):
            if None not in ranks and len(set(ranks)) == len(labels):
                order = sorted(range(len(labels)), key=lambda at: ranks[at] or 0)
                orders += [order] * (order not in orders)
                break
    return orders


def scale_order(labels: Sequence[str]) -> list[int] | None:
    orders = scale_orders(labels)
    return orders[0] if len(orders) == 1 else None


def no_then_yes(labels: Sequence[str]) -> list[int] | None:
    """The order of a pair such as "Yes, I have" and "No", or "Family" and "Not selected"."""
    phrases, ladder = list(map(_plain, labels)), _LADDERS[0][0]
    starts = [ladder.get(phrase.split(" ")[0]) for phrase in phrases]
    is_no = [x == 0 for x in (starts if set(starts) == {0, 2} else map(ladder.get, phrases))]
    return [is_no.index(True), is_no.index(False)] if sorted(is_no) == [False, True] else None


def is_symmetric(labels: Sequence[str]) -> bool:
    """Whether a scale is whole: it runs from one strong pole to the opposite one."""
    ranks = [rank or 0 for rank in _graded([_plain(label) for label in labels], 0)]
    return len(labels) > 3 and -min(ranks) == max(ranks) >= 5


def looks_graded(labels: Sequence[str]) -> bool:
    """Whether labels in a file's own order read as a scale, from one extreme to the other."""
    texts = [fold(label) for label in labels]
    spelled = [split_code(text)[1] for text in texts]
    uses = Counter(word for text in spelled for word in set(text.split()) if len(word) > 3)
    # A long last label that shares no word with the rest is a way out, such as "never saw it".
    ends = all(
        re.search(words.GRADED, text)
        and (len(text.split()) <= 5 or any(uses[word] > 1 for word in text.split()))
        for text in (spelled[0], spelled[-1])
    )
    return ends and "never" not in texts[1:-1] and not beside_scale(labels)


def beside_scale(labels: Sequence[str]) -> bool:
    return any(re.search(words.BESIDE_SCALE, fold(label)) for label in labels)


def _rankings(labels: Sequence[str], reading: int) -> Iterator[Ranks]:
    """Each way of ranking the labels, the surest first."""
    texts, phrases = list(map(fold, labels)), list(map(_plain, labels))
    ladders = _LADDERS[reading]
    yield [ladders[0].get(phrase) for phrase in phrases]
    yield [
        as_number(text) if split_code(text)[0] is None else split_code(text)[0] for text in texts
    ]
    yield _amounts([re.sub(r".*\((.*\d.*)\)", r"\1", text) for text in texts])
    shared = set.intersection(*(set(phrase.split()) for phrase in phrases))
    for forms in (
        [re.sub(rf"\s*\b{words.LADDER_NOUNS}\b", "", phrase).strip() for phrase in phrases],
        [re.sub(r"^(yes|no) (?=\w)", "", phrase) for phrase in phrases],
    ):
        yield from ([ladder.get(form) for form in forms] for ladder in ladders)
    yield _graded(phrases, reading)
    own = [" ".join(word for word in phrase.split() if word not in shared) for phrase in phrases]
    if "more" in own and "less" in own:  # "Spend more", "Spend the same"
        yield _graded(own, reading)
    enough = (r"not \w+ enough", r"about right", r"too \w+")
    yield [next((at for at, x in enumerate(enough) if re.fullmatch(x, p)), None) for p in phrases]
    yield [ladders[0].get(phrase.split(" ")[0]) for phrase in phrases]


@lru_cache(maxsize=4096)
def _plain(label: str) -> str:
    text = split_code(fold(label))[1].replace("favour", "favor")
    text = re.sub(r"(?<=\w)\s*\(.*\)", "", text)
    text = re.sub(r"\b(don't|do not|does not|doesn't)\b", "not", text)
    return " ".join(re.sub(r"[^\w/]|_", " ", text).split())


@lru_cache(maxsize=4096)
def _split_modifier(phrase: str, reading: int) -> tuple[str, float]:
    """ "agree strongly" as ("agree", 5)."""
    phrase = re.sub(r"^not (.+) at all$", r"not at all \1", phrase.removeprefix("i "))
    phrase = phrase.replace("of little importance", "of little important")
    for word, forces in _MODIFIERS:
        if f"{phrase} ".startswith(word + " ") or not word:
            return phrase[len(word) :].strip(), forces[reading]
        if phrase.endswith(" " + word):
            return phrase[: -len(word) - 1], forces[reading]
    raise AssertionError("The empty modifier fits every phrase.")


def _graded(phrases: Sequence[str], reading: int) -> Ranks:
    """Scales made of modifiers and one pole, or two opposite poles."""
    fixed = {p: 0.0 for p in phrases if re.fullmatch(words.MIDPOINT, p.split("/")[0].strip())}
    has_midpoint = bool(fixed)
    fixed |= {phrase: 9.0 for phrase in phrases if phrase in words.SUMMITS}
    parts = {phrase: _split_modifier(phrase, reading) for phrase in phrases if phrase not in fixed}
    poles = sorted({pole for pole, _ in parts.values()} - {""}, key=len)
    forces = {force for _, force in parts.values()}
    negated, low = min(forces, default=0) < 0, None
    if len(poles) == 2 and (low := _low_pole(*poles)):
        pass
    elif len(poles) != 1 or (has_midpoint and negated and 1 in forces):
        return [None]  # "neutral" is put on either side of "slightly"
    elif not negated and (poles[0].startswith(("dis", "un")) or poles[0] in dict(words.OPPOSITES)):
        # "Slightly" to "very difficult" may be half of one scale, or most of another.
        if not has_midpoint and poles[0] not in ("disagree", "oppose"):
            return [None]
        low = poles[0]

    def rank(pole: str, force: float) -> float | None:
        if len(poles) == 2 and force < 0:
            return None if pole == low else force / 10 - (4 if force == -4 else 0)
        return -force if pole == low else force

    return [fixed[p] if p in fixed else rank(*parts[p]) for p in phrases]


def _low_pole(shorter: str, longer: str) -> str | None:
    if any(longer == prefix + shorter for prefix in words.NEGATING_PREFIXES):
        return longer
    return next((low for low, high in words.OPPOSITES if {low, high} == {shorter, longer}), None)


def _amounts(texts: Sequence[str]) -> Ranks:
    """Bands of one quantity, such as "Under $5", "$5 to $10" and "$11 or more", if none overlap."""
    bands, units = [], set()
    for text in texts:
        if not (found := _AMOUNT.findall(text)):
            return [None]
        ends = [
            float(re.sub(r"\D", "", whole) + part.replace(",", "."))
            * {"k": 1e3, "": 1}.get(scale or (found[-1][2] if len(whole) < 4 else ""), 1e6)
            for whole, part, scale in found
        ]
        below = re.search(r"<|\b(less|fewer|under|up to|below|younger)\b", text) and len(ends) == 1
        above = re.search(r"[>+]|\b(more|over|older|above)\b", text) and len(ends) == 1
        bands.append((-1e99 if below else ends[0], 1e99 if above else ends[-1]))
        filler = r"\b(less|more|fewer|than|under|over|up|to|or|and|older|younger|above|below)\b"
        unit = re.findall(r"[^\W\d]+", re.sub(filler, " ", _AMOUNT.sub(" ", text)))
        units |= {word.rstrip("s") for word in unit[:3]}
    chain = sorted(bands)
    apart = all(low <= high <= after[0] for (low, high), after in pairwise(chain))
    return (
        list(map(chain.index, bands)) if apart and len(units - {"old", "a", "per"}) < 2 else [None]
    )
