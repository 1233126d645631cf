"""How labels are compared, read as numbers and quoted in messages."""

import json
import re
import unicodedata
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from numbers import Real
from typing import Any

from bayesnet.phrases import joined

_PLAIN = str.maketrans(
    {"\u2018": "'", "\u2019": "'", "\u2013": "-", "\u2014": "-", "\u2212": "-"}
    | dict.fromkeys("\u200b\u200e\u200f\ufeff")  # type: ignore[operator]
)
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d{1,2})?")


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


def as_list(value: Any) -> list[Any]:
    """One value or several, as a list."""
    if value is None:
        return []
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def quoted(value: object) -> str:
    """Python source for a label, or a list or mapping of labels, ready to paste."""
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{json_text(k)}: {quoted(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(quoted(each) for each in value) + "]"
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
