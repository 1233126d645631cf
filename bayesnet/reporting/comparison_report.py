"""What the report of a comparison holds."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from bayesnet.options import FigureOptions
from bayesnet.phrases import joined
from bayesnet.reporting import communities, gallery, terms
from bayesnet.reporting.answer import Answer, Part, answer
from bayesnet.reporting.closing import closing
from bayesnet.reporting.comparison_sheets import check_sheets, comparison_sheets
from bayesnet.reporting.explanations import explanation
from bayesnet.reporting.explorer import explorer_data
from bayesnet.reporting.figures.options import Pair
from bayesnet.reporting.gallery import Picture
from bayesnet.reporting.look import item_texts
from bayesnet.reporting.node_map import map_nodes
from bayesnet.reporting.prose import glossary, items
from bayesnet.reporting.prose.telling import Telling
from bayesnet.reporting.sheets import packed
from bayesnet.reporting.tables import Table
from bayesnet.results import Check, Comparison

_PLACED_APART = ("whether", "doubts", "items", "terms")
_ROOM = 8  # paragraphs and table rows that leave the first screen room for another part


def content(comparison: Comparison, look: FigureOptions) -> dict[str, Any]:
    told, nodes = answer(comparison), map_nodes(comparison, look)
    pairs, labels = terms.group_pairs(comparison), item_texts(look, comparison.sample.items)
    return {
        "title": f"Network comparison: {_subject(comparison)}",
        "warning": told.warning,
        "comparison": comparison,
        "answer": told,
        "parts": {part.key: part for part in told.parts},
        **_columns(told),
        "explain": partial(explanation, comparison),
        "selectable": len(pairs) > 1,
        "verdicts": glossary.verdicts(comparison),
        "stability": items.stability(Telling(comparison, True)),
        "shown_for": partial(_shown_for, pairs, gallery.featured_pairs(comparison)[0]),
        "pictures": gallery.comparison_pictures(comparison, look),
        "nodes": nodes,
        "study": packed(explorer_data(comparison, nodes, look)),
        "sheets": comparison_sheets(comparison),
        "communities": communities.sentences(comparison.communities),
        "checks": [_check(check, labels) for check in comparison.checks],
        "ending": closing(comparison, look),
    }


def _subject(comparison: Comparison) -> str:
    if comparison.sample.has_line:
        return f"trend with {terms.score_name(comparison)}"
    return joined(map(terms.group_name, comparison.networks), 5)


def _columns(told: Answer) -> dict[str, list[Part]]:
    """Whole networks follow the edges, or the doubts where the edges fill the first screen."""
    wide = [part for part in told.parts if part.key not in _PLACED_APART]
    blocks = [block for part in wide if part.key != "whole" for block in part.blocks]
    if sum(len(x.rows) if isinstance(x, Table) else 1 for x in blocks) <= _ROOM:
        return {"wide": wide, "narrow": []}
    return {
        "wide": [part for part in wide if part.key != "whole"],
        "narrow": [part for part in wide if part.key == "whole"],
    }


def _shown_for(pairs: list[Pair], leading: Pair, pictures: Sequence[Picture]) -> dict[str, str]:
    """The attribute that lists the selections under which `pictures` are shown."""
    own = [picture.pair for picture in pictures if picture.pair]
    selections = ["all"] * (leading in own) + [str(pairs.index(pair)) for pair in own]
    return {"data-for": " ".join(selections)} if len(own) == len(pictures) else {}


def _check(check: Check, labels: dict[str, str]) -> dict[str, Any]:
    pictures, sheets = gallery.check_pictures(check, labels), check_sheets(check)
    return {"title": check.title, "summary": check.summary, "pictures": pictures, "sheets": sheets}
