"""How labels and names are compared, read as numbers and quoted in messages."""

import json
import re
import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches
from functools import lru_cache
from numbers import Real
from typing import Any

from bayesnet.phrases import joined

_PLAIN = str.maketrans(
    {"\u2018": "'", "\u2019": "'", "\u2013": "-", "\u2014": "-", "\u2212": "-"}
    | dict.fromkeys("\u200b\u200e\u200f\ufeff")  # type: ignore[operator]
)
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d{1,2})?")
_CODE_FIRST = re.compile(r"[(\[]?(-?\d+)\s*(?:[-=:.)\]]\s*|\s\(?)(?=[^\W\d])(.+)")
_CODE_LAST = re.compile(r"(\D+?)\s*[(\[](-?\d+)[)\]]")
_QUANTITY = re.compile(
    r"\d+ (or|to|and|k|million|billion|(second|minute|hour|day|week|month|year|time)s?)\b", re.I
)
_ID = re.compile(
    r"(.* )?(id|uuid|guid)|(resp(ondent)?|case|user|person|subj(ect)?|record|response|hh)id|"
    r"respondent|participant|subject|person|pair|case|record|serial|index|row|key|"
    r"(respondent|participant|subject|case|record|row|serial|id) (no|nr|num|number|code)|"
    r"unnamed \d+"
)


def tidy(value: object) -> str:
    """A value as a label: single spaces, and 2.0 as "2"."""
    if isinstance(value, float):
        return f"{value + 0.0:.15g}"
    return " ".join(str(value).split())


def fold(value: object) -> str:
    """What two labels share when they differ only in case, spacing or typography."""
    text = tidy(value)
    if not text.isascii():
        text = tidy(unicodedata.normalize("NFKC", text).translate(_PLAIN))
    return text.casefold()


def as_number(value: object) -> float | None:
    if isinstance(value, bool):
        return None
    if isinstance(value, Real):
        return float(value)
    text = fold(value)
    too_long = text.isdigit() and len(text) > 15  # an id, which a float would round
    return float(text) if _NUMBER.fullmatch(text) and not too_long else None


def split_code(label: str) -> tuple[float | None, str]:
    """The code and the words of a label such as "5 - Agree" or "Never (1)", but not "2 weeks"."""
    if (match := _CODE_FIRST.fullmatch(label)) and not _QUANTITY.match(label):
        return float(match[1]), match[2]
    if match := _CODE_LAST.fullmatch(label):
        return float(match[2]), match[1]
    return None, label


@lru_cache(maxsize=4096)
def stem(name: str) -> str:
    """What the items of one battery share: "q2_" for Q2_10, "q11" for Q11R."""
    return re.sub(r"(?<=\d)[a-z]$|(?<=_)[a-z]$|\d+\]?$", "", fold(name), count=1)


def name_words(name: str) -> str:
    """ "RespondentID_2" as "respondent id 2"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=\D)(?=\d)|(?<=\d)(?=\D)", " ", name)
    return " ".join(re.findall(r"[^\W_]+", spaced)).casefold()


def names_id(name: str) -> bool:
    return bool(_ID.fullmatch(name_words(name)))


def as_list(value: Any) -> list[Any]:
    """One value or several, as a list."""
    if value is None:
        return []
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def quoted(value: object) -> str:
    """A label in a sentence: in quotation marks, unless it is a number."""
    text = tidy(value)
    return text if re.fullmatch(r"-?(0|[1-9]\d*)(\.\d+)?", text) else json_text(text)


def json_text(value: object) -> str:
    return json.dumps(str(value), ensure_ascii=False)


def listed(names: Iterable[object], most: int = 6) -> str:
    """Users' names in a message, each cut to a readable length."""
    texts = map(str, names)
    return joined((x if len(x) <= 75 else f"{x[:36]}...{x[-36:]}" for x in texts), most)


def suggestion(wanted: object, choices: Iterable[str]) -> str:
    """ "Did you mean ...?" when something is close, and otherwise what there is."""
    known = {fold(choice): choice for choice in choices}
    key = fold(wanted)
    close = get_close_matches(key, known, 3, 0.7) or [k for k in known if key and key in k][:3]
    if close:
        return f"Did you mean {' or '.join(json_text(known[k]) for k in close)}?"
    return f"There are {listed(map(json_text, known.values()), 12)}."
