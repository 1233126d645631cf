"""Short, distinct labels for items and groups whose names are too long to draw."""

import os
import re
from collections import Counter
from collections.abc import Iterable
from unicodedata import combining, east_asian_width

from bayesnet.reporting.terms import group_name, one_line

_ELLIPSIS = "..."


def columns(text: str) -> int:
    """Width in a terminal, where East Asian characters take two cells and accents none."""
    if text.isascii():
        return len(text)
    return sum(0 if combining(c) else 2 if east_asian_width(c) in "WF" else 1 for c in text)


def clipped(text: str, width: int) -> str:
    """Cut from the middle: long survey labels tend to differ at one end or the other."""
    text = one_line(text)
    keep = min(len(text), width)
    shown = text
    while columns(shown) > width and keep > 2:
        keep -= 1
        tail = keep // 3
        shown = text[: keep - tail].rstrip() + _ELLIPSIS + text[len(text) - tail :].lstrip()
    return shown


def short_labels(names: Iterable[str], width: int) -> dict[str, str]:
    """Map each name to a distinct label of about `width` columns at most."""
    full = {name: one_line(name) for name in names}
    long = sorted(text for text in full.values() if columns(text) > width)
    labels = {name: clipped(_without_stem(text, long), width) for name, text in full.items()}
    uses = Counter(labels.values())
    return {
        name: label if uses[label] == 1 else f"{clipped(label, width - 5)} #{position}"
        for position, (name, label) in enumerate(labels.items(), 1)
    }


def group_labels(labels: Iterable[str], width: int) -> dict[str, str]:
    return {label: group_name(short) for label, short in short_labels(labels, width).items()}


def _without_stem(text: str, long: list[str]) -> str:
    """Drop the opening that a battery's questions share, as in "How much do you trust: Banks"."""
    battery = [other for other in long if other[:16] == text[:16]]
    if len(battery) < 2 or text not in battery:
        return text
    stem = re.match(r".*[\s:\[(]", os.path.commonprefix(battery))  # noqa: RUF071
    rest = text[stem.end() :] if stem else text
    return (rest if "[" in rest else rest.removesuffix("]")) or text
