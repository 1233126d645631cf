"""One offline HTML file that a researcher can hand in."""

from typing import Any

from bayesnet.options import FigureOptions
from bayesnet.phrases import joined
from bayesnet.reporting import comparison_report, gallery, summary, tables, terms
from bayesnet.reporting.blocks import templates
from bayesnet.reporting.closing import closing
from bayesnet.reporting.look import DEFAULT
from bayesnet.reporting.sheets import sheet
from bayesnet.results import Comparison, Network, Overview, Posterior, Result
from bayesnet.results.base import Written
from bayesnet.storage.atomic import PathLike, check_writable, replacing
from bayesnet.storage.characters import without_controls

_COMMON: dict[str, Any] = {"warning": None, "make_sheet": sheet, "shown_for": lambda _: {}}


def write_report(result: Written, path: PathLike, look: FigureOptions = DEFAULT) -> None:
    check_writable(path, result.source)
    template, content = _page(result, look)
    page = templates().get_template(template).render(_COMMON | content)
    with replacing(path, result.source) as scratch:
        scratch.write_text(without_controls(page), encoding="utf-8")


def _page(result: Written, look: FigureOptions) -> tuple[str, dict[str, Any]]:
    if isinstance(result, Comparison):
        return "report.html", comparison_report.content(result, look)
    if isinstance(result, Overview):
        title = f"Network comparisons by {joined(map(terms.one_line, result.comparisons), 5)}"
        parts = [
            _part(result, look),
            *(_part(x, look, f"By {by}") for by, x in result.comparisons.items()),
        ]
    else:
        title = "Lasso network" if isinstance(result, Network) else "Posterior network"
        parts = [_part(result, look)]
    return "page.html", {"title": title, "parts": parts}


def _part(result: Written, look: FigureOptions, heading: str = "") -> dict[str, Any]:
    """A printed answer with its figures, its tables in full, and what closes a report."""
    whole = {}
    match result:
        case Network():
            whole = {"edges": tables.lasso_edges(result), "centrality": tables.central(result)}
        case Posterior():
            whole = {"edges": tables.posterior_edges(result), "centrality": tables.central(result)}
        case Comparison():
            whole = {"findings": tables.edge_table(result, terms.discoveries(result.edges))}
    ending = closing(result) if isinstance(result, Result) else None
    return {
        "heading": heading,
        "sections": summary.sections(result)[: -1 if ending else None],  # which has every note
        "pictures": gallery.leading_pictures(result, look),
        "tables": whole,
        "closing": ending,
    }
