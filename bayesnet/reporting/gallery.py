"""The report's figures, as captioned images."""

import base64
import io
import re
import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import matplotlib.style
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bayesnet.measures.statistics import OVERALL
from bayesnet.options import FigureOptions
from bayesnet.reporting import terms
from bayesnet.reporting.captions import CAPTIONS
from bayesnet.reporting.figures import plot_check, plot_overview, plot_result
from bayesnet.reporting.figures.catalogue import taken
from bayesnet.reporting.figures.diagram import MOST_PANELS
from bayesnet.reporting.figures.options import Options, chosen_groups, contrast_name, ranked_pairs
from bayesnet.reporting.fonts import NO_FONT
from bayesnet.reporting.look import DEFAULT
from bayesnet.reporting.shared import Pair, lasso_networks
from bayesnet.results import Check, Comparison, Network, Overview, Posterior, Result
from bayesnet.results.base import Written

MOST_PAIRS = 3
_MOST_EDGES = 2
_MOST_LINES = 2500  # in one picture of small multiples, which is then about a megabyte
_DENSE = 4  # edges an item, beyond which lines are hard to follow and a matrix is added
# Text stays text, so the browser finds a font for any script and the file stays small.
_STYLE = ["default", {"svg.fonttype": "none", "svg.hashsalt": "bayesnet"}]
_PIXELS_PER_INCH = 118


@dataclass(frozen=True)
class Picture:
    """`name` is a file stem, and `pair` the one contrast that it shows, if any."""

    source: str
    width: int
    caption: str
    name: str
    alt: str
    pair: Pair | None = None


def featured_pairs(comparison: Comparison) -> list[Pair]:
    """The contrasts that get figures of their own: those with the most differences."""
    return ranked_pairs(comparison)[:MOST_PAIRS]


def comparison_pictures(
    comparison: Comparison, look: FigureOptions = DEFAULT
) -> dict[str, list[Picture]]:
    """By kind of plot. The list is empty for one that does not apply."""
    per_pair: list[dict[str, Any]] = [{"groups": pair} for pair in featured_pairs(comparison)]
    tests = [x for x in (OVERALL, "structure", "global_strength") if x in comparison.tests.index]
    nulls = [pair | {"test": test} for pair in per_pair for test in tests[: 3 // len(per_pair)]]
    against_rest = comparison.sample.contrast == "rest"
    wanted: dict[str, list[dict[str, Any]]] = {
        "posterior": [_some_groups(comparison, "posterior")] if comparison.sampling else [],
        "difference": [_some_groups(comparison, "difference")] if against_rest else per_pair,
        "matrix": per_pair if _is_dense(comparison) else [],
        "networks": [_some_groups(comparison, "networks")],
        "forest": per_pair,
        "crosscheck": per_pair if terms.has_both_engines(comparison) else [],
        "null": nulls if comparison.null else [],
        "centrality": [{}],
        "thresholds": [{}] if len(comparison.thresholds) else [],
        "similarity": [] if comparison.departures is None else [{}],
        "heterogeneity": [] if comparison.heterogeneity is None else [{}],
        "communities": [{}] * _has_stabilities(comparison),
    }
    pictures = {
        kind: [_of_result(comparison, kind, look, **options) for options in each]
        for kind, each in wanted.items()
    }
    return pictures | _pictures_of_all_groups(comparison, look)


def _pictures_of_all_groups(
    comparison: Comparison, look: FigureOptions
) -> dict[str, list[Picture]]:
    """The clearest edges and the measures that matter, in every group or along the trend."""
    sample, tests = comparison.sample, comparison.tests
    draw = partial(_of_result, comparison, "trend" if sample.has_line else "across", look)
    found = terms.discoveries(comparison.edges)[["item_a", "item_b"]].drop_duplicates()
    if comparison.heterogeneity is not None and not sample.has_line:
        varying = comparison.heterogeneity.sort_values("sd", ascending=False)
        varying = varying.loc[varying["verdict"].isin(terms.DISCOVERIES), ["item_a", "item_b"]]
        found = pd.concat([varying, found]).drop_duplicates()
    edges = found.head(_MOST_EDGES * (len(comparison.networks) > 2)).to_numpy().tolist()
    notable = tests.index[tests["notable"] & tests.index.isin(comparison.measures["test"])]
    return {
        "across": [draw(edge=edge) for edge in edges],
        "measures": [draw(measure=name) for name in notable if len(comparison.networks) > 2],
    }


def leading_pictures(result: Written, look: FigureOptions = DEFAULT) -> list[list[Picture]]:
    """The few that go with a printed answer."""
    match result:
        case Overview():
            return [[_picture(partial(plot_overview, result), "overview")]]
        case Comparison():
            pairs, kind = featured_pairs(result), "posterior" if result.sampling else "networks"
            return [
                [_of_result(result, kind, look, **_some_groups(result, kind))],
                [_of_result(result, "difference", look, groups=pair) for pair in pairs],
            ]
    assert isinstance(result, Network | Posterior)
    kinds = ["network", *["matrix"] * _is_dense(result)]
    kinds += ["edges", "centrality"] * isinstance(result, Posterior)
    kinds += ["communities"] * _has_stabilities(result)
    return [[_of_result(result, kind, look)] for kind in kinds]


def check_pictures(check: Check, labels: dict[str, str]) -> list[list[Picture]]:
    """A list per kind of plot; stability has a picture for each group."""
    pictures = []
    for kind, table in check.tables.items():
        if (name := f"{check.kind} {kind}") in CAPTIONS and len(table):
            plot = partial(plot_check, check, kind=kind, labels=labels)
            groups = table["group"].unique() if check.kind == "stability" else [None]
            drawn = [_picture(partial(plot, group=x), name, x or "") for x in groups[:MOST_PANELS]]
            if len(drawn) < len(groups):
                caption = f"{drawn[0].caption} The first {len(drawn)} of {len(groups)} groups."
                drawn = [replace(picture, caption=caption) for picture in drawn]
            pictures.append(drawn)
    return pictures


def _some_groups(comparison: Comparison, kind: str) -> dict[str, list[str]]:
    """For too many to draw: those with the most findings, or some from all along a trend."""
    groups = chosen_groups(comparison, Options())
    lines = sum(int(np.count_nonzero(x.matrix)) for x in comparison.networks.values()) / 2
    each = max(lines / len(groups), 3 * len(comparison.sample.focus_items))
    most = max(int(_MOST_LINES / each), 12)
    if len(groups) <= most or (comparison.sample.has_line and kind == "posterior"):
        return {}
    if comparison.sample.contrast == "rest":
        return {"groups": [group for group, _ in ranked_pairs(comparison)[:most]]}
    return {"groups": [groups[i] for i in np.linspace(0, len(groups) - 1, most).astype(int)]}


def _has_stabilities(result: Result) -> bool:
    return bool(result.communities and result.communities.items["stability"].notna().any())


def _is_dense(result: Result) -> bool:
    kept = [np.count_nonzero(x.matrix) / 2 / len(x.matrix) for x in lasso_networks(result)]
    return bool(np.mean(kept) > _DENSE)


def _of_result(result: Result, kind: str, look: FigureOptions, **options: Any) -> Picture:
    plot = partial(plot_result, result, kind, **options, **taken(result, kind, look))
    if not isinstance(result, Comparison):
        name = f"{type(result).__name__.lower()} {kind}"
        return _picture(plot, name if name in CAPTIONS else kind)
    pair = options["groups"] if isinstance(options.get("groups"), tuple) else None
    about = [terms.spoken(options[x]) for x in ("test", "measure") if x in options]
    about += [terms.edge_name(*options["edge"])] if "edge" in options else []
    about += [contrast_name(result, pair, "against")] if pair else []
    picture = _picture(plot, kind, ", ".join(about), pair)
    if pair or "groups" not in options:
        return picture
    rule = ", those with the most findings" * (result.sample.contrast == "rest")
    shown = f"{len(options['groups'])} of the {len(result.networks)} groups are drawn{rule}."
    return replace(picture, caption=f"{picture.caption} {shown}")


def _picture(
    plot: Callable[..., Axes], name: str, about: str = "", pair: Pair | None = None
) -> Picture:
    svg = io.BytesIO()
    with matplotlib.style.context(_STYLE), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", f"{NO_FONT}|Glyph .* missing from font")
        figure = plot(ax="detached").figure
        assert isinstance(figure, Figure)
        figure.savefig(svg, format="svg", metadata={"Date": None})
    # A hundredth of a point is finer than any screen or printer, and takes half the room.
    small = re.sub(rb'<path d="[^"]*"', _rounded, svg.getvalue())
    title, caption = CAPTIONS[name]
    return Picture(
        source="data:image/svg+xml;base64," + base64.b64encode(small).decode(),
        width=round(figure.get_figwidth() * _PIXELS_PER_INCH),
        caption=caption,
        name="-".join(re.findall(r"\w+", f"{name} {about}".lower())),
        alt=f"{title}: {about}" if about else title,
        pair=pair,
    )


def _rounded(path: re.Match[bytes]) -> bytes:
    return re.sub(rb"(?<=\.\d\d)\d+|\s+(?=[A-Z\"])|(?<=[A-Z]) ", b"", path[0])
