"""A comparison's answer, in the order of the reader's questions, for every medium."""

from dataclasses import dataclass

from bayesnet.reporting import context
from bayesnet.reporting.blocks import Block
from bayesnet.reporting.prose import doubts, glossary, groups, items, where, whether, whole
from bayesnet.reporting.prose.telling import Telling
from bayesnet.results import Comparison

_PARTS = {
    "whether": ("Do they differ?", whether.blocks),
    "shared": ("What do the groups share?", groups.shared),
    "varying": ("Which edges vary most between groups?", groups.varying),
    "apart": ("Which groups stand apart?", groups.apart),
    "where": ("Where, and by how much?", where.blocks),
    "whole": ("How do the whole networks compare?", whole.blocks),
    "items": ("Which items are central?", items.blocks),
    "doubts": ("What could be wrong?", doubts.blocks),
    "terms": ("How was this worked out?", glossary.blocks),
}


@dataclass(frozen=True)
class Part:
    key: str
    question: str
    blocks: list[Block]


@dataclass(frozen=True)
class Answer:
    """`warning` comes before all else, and `badges` stand beside the `title`."""

    warning: str | None
    title: str
    badges: list[str]
    headline: str
    parts: list[Part]


def answer(comparison: Comparison, full: bool = True) -> Answer:
    """Unless `full`, it fits one screen."""
    told = Telling(comparison, full)
    parts = [Part(key, question, tell(told)) for key, (question, tell) in _PARTS.items()]
    return Answer(
        context.warning(comparison),
        context.groups(comparison),
        context.badges(comparison),
        whether.headline(told),
        [part for part in parts if part.blocks],
    )
