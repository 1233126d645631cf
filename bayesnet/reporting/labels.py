"""Short, distinct labels for items and groups whose names are too long to draw."""

import os
import re
from collections import Counter, defaultdict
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
    """Map each name to a distinct label of about `width` columns at most.

    Pass all the names, not only those to be shown: what a label may omit depends on the others.
    """
    full = {name: one_line(name) for name in names}
    too_long = any(columns(text) > width for text in full.values())
    brief = without_stems(list(full.values())) if too_long else {}
    labels = {name: clipped(brief.get(text, text), width) for name, text in full.items()}
    uses = Counter(labels.values())
    return {
        name: label if uses[label] == 1 else f"{clipped(label, width - 5)} #{position}"
        for position, (name, label) in enumerate(labels.items(), 1)
    }


def group_labels(labels: Iterable[str], width: int) -> dict[str, str]:
    return {label: group_name(short) for label, short in short_labels(labels, width).items()}


def without_stems(texts: list[str]) -> dict[str, str]:
    """Drop the opening that a battery's questions share, as in "How much do you trust: Banks".

    Two batteries may ask about the same things, so each then keeps the word that sets it apart.
    """
    by_opening = defaultdict(list)
    for text in texts:
        by_opening[text[:16]].append(text)
    batteries = {_shared_words(same): same for same in by_opening.values() if len(same) > 1}
    batteries.pop("", None)
    brief = {}
    for stem, battery in batteries.items():
        shared = max((len(_shared_words([stem, o])) for o in batteries if o != stem), default=None)
        tag = "" if shared is None else stem[shared:].split(" ")[0].rstrip(":[( ") + ": "
        for text in battery:
            rest = text[len(stem) :]
            brief[text] = tag + (rest if "[" in rest else rest.removesuffix("]")) or text
    return brief


def _shared_words(texts: list[str]) -> str:
    words = re.match(r".*[\s:\[(]", os.path.commonprefix(texts))  # noqa: RUF071
    return words[0] if words else ""
