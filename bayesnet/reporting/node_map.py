"""Where each item is drawn and what it is called, the same in every picture of a result."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np
import pandas as pd

from bayesnet.numerics.arrays import Floats, Ints
from bayesnet.options import FigureOptions
from bayesnet.reporting import layouts
from bayesnet.reporting.fonts import ems
from bayesnet.reporting.labels import short_labels
from bayesnet.reporting.look import DEFAULT, item_texts, positions, read
from bayesnet.reporting.palette import community_fill
from bayesnet.reporting.routes import routes
from bayesnet.reporting.shared import findings, lasso_networks, shared_network
from bayesnet.reporting.terms import one_line
from bayesnet.results import Comparison, Result

# Lengths are in ems of the label font, so a map fits its labels at any size.
LINE_HEIGHT = 1.1
_LARGEST_SIDE_WITH_NAMES = 48.0
_LONGEST_NAME = 50
_NO_COMMUNITY = "#ffffff"

Ends = tuple[int, int]


@dataclass(frozen=True, eq=False)
class NodeMap:
    """Equal ellipses that do not overlap, in a square of `side`, with y downwards.

    Where names would not fit, nodes are numbered and `key` explains the numbers.
    """

    names: list[str]
    labels: list[list[str]]
    key: list[str]
    centres: Floats
    radii: Floats
    side: float
    fills: list[str]
    communities: dict[str, str]
    ring: bool
    _paths: dict[Ends, Floats] = field(default_factory=dict)

    def paths(self, edges: Sequence[Ends]) -> list[Floats]:
        """Each edge's points, from centre to centre and under no other node."""
        if new := [ends for ends in edges if ends not in self._paths]:
            corner = self.side / self.radii
            found = routes(self.centres / self.radii, np.array(new), corner, self.ring)
            self._paths.update(zip(new, (path * self.radii for path in found), strict=True))
        return [self._paths[ends] for ends in edges]

    def svg_paths(self, edges: Sequence[Ends]) -> list[str]:
        return ["M" + " ".join(f"{x:.2f} {y:.2f}" for x, y in path) for path in self.paths(edges)]

    def layout(self) -> pd.DataFrame:
        x, y = (self.centres / self.side).T
        return pd.DataFrame({"x": x, "y": 1 - y}, pd.Index(self.names, name="item"))


def map_nodes(result: Result, look: FigureOptions = DEFAULT) -> NodeMap:
    """One map for all of a result's networks."""
    look, items = read(look), result.sample.focus_items
    names = tuple(item.name for item in items)
    return _map(
        names,
        tuple(item_texts(look, items).values()),
        look.labels if isinstance(look.labels, str) else None,
        tuple(item.community for item in items),
        _forces(result).tobytes(),
        positions(look, names),
    )


def _forces(result: Result) -> Floats:
    """(2, item, item): each edge's size, and how often it differs as a share of the most often."""
    pull = np.abs([x.matrix.to_numpy(float) for x in lasso_networks(result)]).mean(axis=0)
    counts = np.zeros_like(pull)
    if isinstance(result, Comparison):
        pull, found = (pull + np.abs(shared_network(result))) / 2, findings(result)
        np.add.at(counts, (found["i"], found["j"]), 1)
    return np.array([pull, (counts + counts.T) / (counts.max() or 1)])


def by_community(communities: Sequence[str | None]) -> Ints:
    """The items in the questionnaire's order, but with each community together."""
    return np.argsort([communities.index(each) for each in communities], kind="stable")


@lru_cache(8)  # A report asks for the same map many times.
def _map(
    names: tuple[str, ...],
    texts: tuple[str, ...],
    style: str | None,
    communities: tuple[str | None, ...],
    forces: bytes,
    layout: str | tuple[tuple[float, float], ...],
) -> NodeMap:
    labels, key = _labels(texts, style)
    n, radii = len(names), _radii(labels)
    if layout == "spring":
        pull, notable = np.frombuffer(forces).reshape(2, n, n)
        centres, side = layouts.spring(pull, notable, radii)
    elif layout == "circle":
        centres, side = layouts.circle(by_community(communities), radii)
    else:
        centres, side = layouts.given(np.array(layout), n, radii)
    named = dict.fromkeys(filter(None, communities))
    fills = {label: community_fill(index) for index, label in enumerate(named)}
    own = [fills.get(each or "", _NO_COMMUNITY) for each in communities]
    return NodeMap(list(names), labels, key, centres, radii, side, own, fills, layout == "circle")


def _labels(texts: Sequence[str], style: str | None) -> tuple[list[list[str]], list[str]]:
    """Each node's lines, which break only between words, and the key if nodes are numbered."""
    short = list(short_labels(texts, _LONGEST_NAME).values())
    whole = list(map(one_line, texts)) if style == "names" else short
    wrapped = min((_wrapped(whole, width) for width in (10, 13, 16, 20)), key=_area)
    numbers = [[str(i + 1)] for i in range(len(texts))]
    fits = layouts.side_for(len(texts), _radii(wrapped)) <= _LARGEST_SIDE_WITH_NAMES
    fits = fits or _area(wrapped) <= 1.4 * _area(numbers)
    if style == "names" or (style != "numbers" and fits and not any("..." in x for x in short)):
        return wrapped, []
    return numbers, [f"{i}: {x}" for i, x in enumerate(short_labels(texts, 60).values(), 1)]


def _wrapped(texts: Sequence[str], width: int) -> list[list[str]]:
    wrapper = textwrap.TextWrapper(width, break_long_words=False, break_on_hyphens=False)
    return [wrapper.wrap(text) or [""] for text in texts]


def _area(labels: list[list[str]]) -> float:
    return float(np.prod(_radii(labels)))


def _radii(labels: list[list[str]]) -> Floats:
    """The smallest ellipse that holds any of the labels."""
    x, y = np.array(
        [
            (ems(line) / 2, abs(row - (len(lines) - 1) / 2) * LINE_HEIGHT + 0.42)
            for lines in labels
            for row, line in enumerate(lines)
        ]
    ).T
    heights = np.maximum(y.max() * np.linspace(1.15, 2, 18), 1.15)
    widths = np.maximum((x / np.sqrt(1 - (y / heights[:, None]) ** 2)).max(axis=1) + 0.25, heights)
    best = np.argmin(widths * heights)
    return np.array([widths[best], heights[best]])
