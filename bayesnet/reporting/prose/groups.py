"""Many groups: what do they share, which edges vary most, and which groups stand apart?"""

import pandas as pd

from bayesnet.measures.likeness import DISTANCE
from bayesnet.measures.statistics import OVERALL
from bayesnet.phrases import counted, joined
from bayesnet.reporting import group_tables, numbers, terms
from bayesnet.reporting.blocks import Block, caveats, paragraphs
from bayesnet.reporting.prose import likeness, where
from bayesnet.reporting.prose.telling import Telling


def shared(told: Telling) -> list[Block]:
    comparison, table = told.comparison, told.comparison.heterogeneity
    if not told.by_variation or table is None:
        return []
    low, high = (
        group_tables.extreme_values(comparison, table, end, "pooled_mean")
        for end in ("lowest", "highest")
    )
    steady = table[low * high > 0].sort_values("shared", key=abs, ascending=False)
    steady = steady.head(told.most(2, 4))
    each = zip(told.edges(steady), steady["shared"], strict=True)
    listed = joined(f"{name} ({numbers.signed(value)})" for name, value in each)
    strongest = f" Strongest on average, with the same sign in every group: {listed}."
    return paragraphs(
        likeness.sentence(told) if comparison.differs else None,
        where.definition(comparison) + strongest * bool(listed),
    )


def varying(told: Telling) -> list[Block]:
    if not told.by_variation:
        return []
    comparison, found = told.comparison, told.varied
    assert comparison.heterogeneity is not None
    counts = where.counts(comparison, comparison.heterogeneity, ("varies", "vary"))
    rows = found.head(told.most(4, 6))
    lead = f" The {len(rows)} that vary most:" * (len(rows) < len(found))
    shown = paragraphs(f"Of {counted(len(comparison.heterogeneity), 'edge')}, {counts}.{lead}")
    if rows.empty:
        return shown
    doubtful = joined(told.edges(rows[rows["reason"] != ""]), 3)
    return [
        *shown,
        group_tables.varied_table(comparison, rows, told.labels),
        *caveats(
            *where.qualifications(told, rows), doubtful and f"Could be yea-saying: {doubtful}."
        ),
    ]


def apart(told: Telling) -> list[Block]:
    if not told.by_variation:
        return []
    texts = [_standing_apart(told)]
    if not told.full and len(told.findings):
        comparison, edge = told.comparison, next(told.findings.itertuples())
        tentative = "" if edge.verdict in terms.firm_verdicts(comparison) else " That is tentative."
        texts.append(f"The clearest single case: {where.finding(told, edge)}{tentative}")
    return paragraphs(*texts)


def _standing_apart(told: Telling) -> str:
    comparison = told.comparison
    contrasts, sizes = comparison.contrasts, _departures(told)
    tested = contrasts[contrasts["test"] == OVERALL].dropna(subset="p_adjusted")
    found = tested.loc[tested["verdict"] == "differs", "group_a"]
    if not comparison.differs or (len(tested) and found.empty):
        return "No one group is shown to differ from the rest."
    opening = "Groups were not tested one by one."
    if len(tested):
        verb, sizes = "is" if len(found) == 1 else "are", sizes[found]
        opening = f"Of {len(tested)} groups, {len(found)} {verb} shown to differ from the rest."
    furthest = sizes.sort_values(ascending=False).head(told.most(3, 6))
    each = (f"{terms.group_of(comparison, g)} ({numbers.plain(x)})" for g, x in furthest.items())
    return f"{opening} Furthest out, by the average difference of their edges: {joined(each)}."


def _departures(told: Telling) -> pd.Series:
    """Pooling keeps a small group from looking far out by its noise alone."""
    if (pooled := told.comparison.departures) is not None:
        return pooled.set_index("group")["departure"]
    contrasts = told.comparison.contrasts
    return contrasts[contrasts["test"] == DISTANCE].set_index("group_a")["effect"]
