"""One offline HTML file that a researcher can hand in."""

from typing import Any

from bayesnet.options import FigureOptions
from bayesnet.reporting import (
    comparison_report,
    gallery,
    network_tables,
    overview_report,
    summary,
)
from bayesnet.reporting.blocks import templates
from bayesnet.reporting.closing import closing
from bayesnet.reporting.look import DEFAULT
from bayesnet.reporting.sheets import sheet
from bayesnet.results import Comparison, Network, Overview, Posterior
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
        return "overview.html", overview_report.content(result, look)
    assert isinstance(result, Network | Posterior)
    if isinstance(result, Network):
        title, edges = "Lasso network", network_tables.lasso_edges(result)
    else:
        title, edges = "Posterior network", network_tables.posterior_edges(result)
    return "page.html", {
        "title": title,
        "sections": summary.sections(result)[:-1],  # The ending has every note.
        "pictures": gallery.leading_pictures(result, look),
        "tables": {"edges": edges, "centrality": network_tables.central(result)},
        "ending": closing(result, look),
    }
