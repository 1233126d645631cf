"""What the script needs to name and draw any comparison that is selected."""

from collections.abc import Hashable
from typing import Any, TypeVar

from bayesnet.options import FigureOptions
from bayesnet.reporting import terms
from bayesnet.reporting.captions import CAPTIONS
from bayesnet.reporting.figures.strokes import Panel, Stroke, View
from bayesnet.reporting.figures.views import contrast_views
from bayesnet.reporting.look import item_texts
from bayesnet.reporting.node_map import LINE_HEIGHT, NodeMap
from bayesnet.reporting.prose import where, whether
from bayesnet.reporting.prose.telling import Telling
from bayesnet.reporting.shared import of_pairs
from bayesnet.results import Comparison

Key = TypeVar("Key", bound=Hashable)


def explorer_data(comparison: Comparison, nodes: NodeMap, look: FigureOptions) -> dict[str, Any]:
    """Edges, strokes and panels recur from view to view, so each is listed once and numbered."""
    pairs = terms.group_pairs(comparison)
    edges: dict[tuple[int, int], int] = {}
    strokes: dict[tuple[Any, ...], int] = {}
    panels: dict[tuple[str, tuple[int, ...], tuple[int, ...]], int] = {}

    def stroke_number(stroke: Stroke) -> int:
        widths = round(stroke.width, 2), round(stroke.halo_width, 2)
        style = stroke.colour, round(stroke.opacity, 2), bool(stroke.dashed), stroke.halo, *widths
        return _number(strokes, style)

    def panel_number(panel: Panel) -> int:
        drawn = panel.faintest_first
        ends = tuple(_number(edges, (int(i), int(j))) for i, j, _ in drawn)
        return _number(panels, (panel.title, ends, tuple(stroke_number(x) for *_, x in drawn)))

    def described(kind: str, view: View) -> dict[str, Any]:
        guide = [(stroke and stroke_number(stroke), text) for stroke, text in view.guide]
        numbered = list(map(panel_number, view.panels))
        return {"kind": kind, "name": view.name, "panels": numbered, "guide": guide}

    choices: dict[str, tuple[str, str] | None] = {"all": pairs[0]}
    if len(pairs) > 1:
        choices = {"all": None, **{str(place): pair for place, pair in enumerate(pairs)}}
    views = {
        choice: [described(*each) for each in contrast_views(comparison, pair, look).items()]
        for choice, pair in choices.items()
    }
    paths = nodes.svg_paths(list(edges))
    return {
        "choices": _choices(comparison) if len(pairs) > 1 else [],
        "captions": {kind: CAPTIONS[kind][1] for kind in ("posterior", "difference", "networks")},
        "items": _items(comparison, nodes, look),
        "side": round(nodes.side, 2),
        "radii": nodes.radii.round(2).tolist(),
        "lineHeight": LINE_HEIGHT,
        "key": nodes.key,
        "communities": [(terms.one_line(name), fill) for name, fill in nodes.communities.items()],
        "edges": [(*ends, path) for ends, path in zip(edges, paths, strict=True)],
        "strokes": list(strokes),
        "panels": [dict(zip(("title", "edges", "strokes"), x, strict=True)) for x in panels],
        "views": views,
    }


def _number(known: dict[Key, int], key: Key) -> int:
    return known.setdefault(key, len(known))


def _choices(comparison: Comparison) -> list[dict[str, Any]]:
    told, choices = Telling(comparison, True), []
    for pair, answer in whether.of_each_contrast(comparison).items():
        sides = terms.sides(comparison, pair)
        found = of_pairs(told.findings, pair)
        caveats = where.qualifications(told, found) if len(found) else []
        named = {"pair": pair, "sides": sides, "name": " v ".join(sides)}
        choices.append(named | {"answer": answer, "caveats": caveats})
    return choices


def _items(comparison: Comparison, nodes: NodeMap, look: FigureOptions) -> list[dict[str, Any]]:
    items = comparison.sample.focus_items
    labels = item_texts(look, items)
    return [
        {
            "name": item.name,
            "label": terms.one_line(item.name),
            "question": "; ".join(
                terms.one_line(text)
                for text in dict.fromkeys((labels[item.name], item.wording))
                if text and text != item.name
            ),
            "lines": lines,
            "centre": centre,
            "fill": fill,
        }
        for item, lines, centre, fill in zip(
            items, nodes.labels, nodes.centres.round(2).tolist(), nodes.fills, strict=True
        )
    ]
