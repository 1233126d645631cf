"""The demonstration on the simulated poll, where findings can be held against the truth."""

from typing import Any

from bayesnet.reporting import difference_tables, tables, terms
from bayesnet.reporting.blocks import Paragraph, as_text
from bayesnet.results import Comparison
from bayesnet.simulation import Truth

NOTICE = (
    "This poll is simulated: nobody was asked anything. Its 5,757 invented respondents say how "
    "important it is that businesses do 18 things (Q11A-R) and how well they do them (Q12A-R)."
)
DEMO_OPTIONS: dict[str, Any] = {
    "by": "ideology",
    "groups": ["very conservative", "very liberal"],
    "items": ["Q11*", "Q12*"],
    "communities": {"importance": "Q11*", "performance": "Q12*"},
    "rng": 1,
}


def truth_beside_findings(result: Comparison, truth: Truth) -> str:
    edges = result.edges.merge(truth.differences, how="left")
    is_planted = edges["true_difference"].notna()
    planted = edges[is_planted]
    shown = difference_tables.difference_columns(result, planted)
    columns = [
        tables.text_column("edge", planted["item_a"] + " -- " + planted["item_b"]),
        tables.number_column("true difference", planted["true_difference"]),
        *(shown[n] for n in ("effect", "verdict")),
    ]
    found, false = (len(terms.discoveries(rows)) for rows in (planted, edges[~is_planted]))
    tally = (
        f"Found {found} of the {len(planted)} planted differences. Of the {(~is_planted).sum()} "
        f"edges that are truly the same, {false} {'was' if false == 1 else 'were'} said to differ."
    )
    if fragile := (edges["verdict"] == "fragile").sum():
        tally += f" Fragile findings, of which there are {fragile}, are not counted."
    title = Paragraph("The planted truth, beside what was found", "title")
    return as_text([[title, tables.Table(columns), Paragraph(tally)]])
