"""The order of text answers, where their words settle it."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from bayesnet.numerics.arrays import Flags
from bayesnet.survey import vocabulary as words
from bayesnet.survey.columns import Column, split_code
from bayesnet.survey.text import as_number, fold

_LADDERS = [
    {label: rank for rank, rung in enumerate(ladder.split(" < ")) for label in rung.split("|")}
    for ladder in words.LADDERS
]
_MODIFIERS = sorted(
    ((word, force) for group, force in words.MODIFIERS.items() for word in group.split("|")),
    key=lambda entry: -len(entry[0]),
)
_OFF_SCALE = re.compile(f"{words.NO_ANSWER}|{words.UNSURE}")
_AMOUNT = re.compile(r"(\d[\d,]*(?:\.\d+)?)\s*(k\b)?")


@lru_cache(maxsize=4096)
def is_off_scale(label: str) -> bool:
    """Whether an answer such as "Don't know / Refused (vol.)" is no point on any scale."""
    text = split_code(fold(label))[1]
    if _OFF_SCALE.fullmatch(text):
        return True
    text = re.sub(r"[(\[](vol\.?|volunteered|do not read)[)\]]", "", text.replace("n/a", "na"))
    parts = [part.strip(" .()[]") for part in re.split(r"/|,|;| or | - |\(", text)]
    return any(parts) and all(_OFF_SCALE.fullmatch(part) for part in parts if part)


def no_answers(column: Column) -> Flags:
    """The off-scale values of a column that is no item. Among "SE" and "FI", "DK" is Denmark."""
    found = np.zeros(len(column.numbers), bool)
    countries = all(len(text) == 2 for text in column.texts.values()) and len(column.texts) > 1
    for value, text in column.texts.items():
        found[value] = is_off_scale(text) and not (countries and fold(text) == "dk")
    return found


def is_unsure(label: str) -> bool:
    return bool(re.fullmatch(words.UNSURE, split_code(fold(label))[1]))


def yes_no_ranks(labels: Sequence[str]) -> list[float] | None:
    """Ranks for labels such as "Yes, I have" and "No"."""
    for phrases in ([_plain(x) for x in labels], [_plain(x).split(" ")[0] for x in labels]):
        if ranks := _distinct([_LADDERS[0].get(phrase) for phrase in phrases]):
            return ranks
    return None


def scale_ranks(labels: Sequence[str]) -> list[float] | None:
    """A rank for each label, higher for more of the thing asked about; None when unknown."""
    phrases = [_plain(label) for label in labels]
    bare = [re.sub(rf"\s*\b{words.LADDER_NOUNS}\b", "", phrase).strip() for phrase in phrases]
    for ladder in _LADDERS:
        if ranks := _distinct([ladder.get(phrase) for phrase in bare]):
            return ranks
    after_yes = [re.sub(r"^(yes|no) (?=\w)", "", phrase) for phrase in phrases]
    for ladder in _LADDERS[2:]:
        if ranks := _distinct([ladder.get(phrase) for phrase in after_yes]):
            return ranks
    return (
        _graded_ranks(phrases)
        or _enough_ranks(phrases)
        or _amount_ranks(labels)
        or yes_no_ranks(labels)
    )


def looks_graded(labels: Sequence[str]) -> bool:
    """Whether labels in a file's own order read as a scale, from one extreme to the other."""
    texts = [fold(label) for label in labels]
    if len(texts) > 2 and all(as_number(text) is not None for text in texts[1:-1]):
        return True
    spelled = [split_code(text)[1] for text in texts]
    uses = Counter(word for text in spelled for word in set(text.split()) if len(word) > 3)
    # A long last label that shares no word with the rest is a way out, such as "never saw it".
    ends = all(
        re.search(words.GRADED, text)
        and (len(text.split()) <= 5 or any(uses[word] > 1 for word in text.split()))
        for text in (spelled[0], spelled[-1])
    )
    return ends and "never" not in texts[1:-1] and not beside_scale(labels)


def beside_scale(labels: Sequence[str]) -> list[str]:
    return [label for label in labels if re.search(words.BESIDE_SCALE, fold(label))]


def _plain(label: str) -> str:
    text = split_code(fold(label))[1].replace("favour", "favor")
    text = re.sub(r"(?<=\w)\s*\(.*\)", "", text)
    text = re.sub(r"\b(don't|do not|does not|doesn't)\b", "not", text)
    return " ".join(re.sub(r"[^\w/]|_", " ", text).split())


def _distinct(ranks: Sequence[float | None]) -> list[float] | None:
    known = [rank for rank in ranks if rank is not None]
    return known if len(set(known)) == len(ranks) else None


def _split_modifier(phrase: str) -> tuple[str, int]:
    """ "agree strongly" as ("agree", 5)."""
    phrase = re.sub(r"^i ", "", phrase)
    phrase = re.sub(r"^not (.+) at all$", r"not at all \1", phrase)
    phrase = phrase.replace("of little importance", "of little important")
    for word, force in _MODIFIERS:
        if phrase == word:
            return "", force
        if word and phrase.startswith(word + " "):
            return phrase[len(word) + 1 :], force
        if word and phrase.endswith(" " + word):
            return phrase[: -len(word) - 1], force
    return phrase, words.MODIFIERS["|quite"]


def _graded_ranks(phrases: Sequence[str]) -> list[float] | None:
    """Scales made of modifiers and one pole, or two opposite poles."""
    fixed = {p: 0.0 for p in phrases if re.fullmatch(words.MIDPOINT, p.split("/")[0].strip())}
    has_midpoint = bool(fixed)
    fixed |= {phrase: 9.0 for phrase in phrases if phrase in words.SUMMITS}
    parts = {phrase: _split_modifier(phrase) for phrase in phrases if phrase not in fixed}
    poles = sorted({pole for pole, _ in parts.values()} - {""}, key=len)
    negated = any(force < 0 for _, force in parts.values())
    if len(poles) == 2:
        low = _low_pole(*poles)
        if low is None:
            return None
    elif len(poles) == 1:
        # With a midpoint, "disagree" alone is still the low side of its scale.
        is_low = poles[0].startswith(("dis", "un")) or poles[0] in dict(words.OPPOSITES)
        low = poles[0] if is_low and not negated else None
        slight = any(force == 1 for _, force in parts.values())
        if has_midpoint and negated and slight:
            return None  # "neutral" is put on either side of "slightly"
    else:
        return None

    def rank(pole: str, force: int) -> float | None:
        if len(poles) == 2 and force < 0:
            return None if pole == low else force / 10 - (4 if force == -4 else 0)
        return -force if pole == low else force

    return _distinct([fixed[p] if p in fixed else rank(*parts[p]) for p in phrases])


def _enough_ranks(phrases: Sequence[str]) -> list[float] | None:
    """ "Not harsh enough", "About right" and "Too harsh"."""
    forms = (r"not \w+ enough", r"about right", r"too \w+")
    return _distinct(
        [
            next((at for at, form in enumerate(forms) if re.fullmatch(form, p)), None)
            for p in phrases
        ]
    )


def _low_pole(shorter: str, longer: str) -> str | None:
    if any(longer == prefix + shorter for prefix in words.NEGATING_PREFIXES):
        return longer
    return next((low for low, high in words.OPPOSITES if {low, high} == {shorter, longer}), None)


def _amount_ranks(labels: Sequence[str]) -> list[float] | None:
    """Bands of one quantity, such as "Under $5", "$5 to $10" and "$11 or more"."""
    ranks: list[float | None] = []
    units = set()
    for text in map(fold, labels):
        amounts = _AMOUNT.findall(text)
        if not amounts or not re.match(r"\W*(\d|(less|more|fewer) than|under|over|up to)", text):
            return None
        amount = float(amounts[0][0].replace(",", "")) * (1000 if amounts[-1][1] else 1)
        below = re.match(r"<|less|fewer|under|up to", text)
        above = re.match(r">|more|over", text)
        ranks.append(amount + (-1e-6 if below else 1e-6 if above else 0))
        filler = r"\b(less|more|fewer|than|under|over|up|to|or|and|older|above|k)\b"
        unit = re.findall(r"[^\W\d]+", re.sub(filler, " ", _AMOUNT.sub(" ", text)))
        units |= {word.rstrip("s") for word in unit[:3]}
    return _distinct(ranks) if len(units - {"old", "a", "per"}) <= 1 else None
