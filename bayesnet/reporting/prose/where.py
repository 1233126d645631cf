"""Where do the networks differ, and by how much?"""

from typing import Any

import pandas as pd

from bayesnet.phrases import counted, joined
from bayesnet.reporting import difference_tables, fragility, numbers, terms
from bayesnet.reporting.blocks import Block, Paragraph, caveats, paragraphs
from bayesnet.reporting.prose.telling import Telling
from bayesnet.results import Comparison

_NEAREST, _LISTED = 3, 6
_FRAGILE = "fragile (due to the way people answered)"


def blocks(told: Telling) -> list[Block]:
    comparison, found = told.comparison, told.findings
    if told.is_crowded:
        return []
    rows, lead = _leading_rows(told)
    opening = "" if told.by_variation else definition(comparison)
    shown = paragraphs(f"{opening} {tally(comparison)} {lead}".strip())
    if len(rows):
        shown.append(difference_tables.finding_table(comparison, rows, told.labels))
    shown += caveats(*qualifications(told, rows))
    if told.full and len(found):
        lead = "For example" if len(found) > 1 else "In words"
        shown += [Paragraph(f"{lead}, {finding(told, next(found.itertuples()))}", "aside")]
    if told.full:
        shown += _questions(told, rows)
    return [
        *shown,
        *paragraphs(*_sets(told), _variation(told)),
        *caveats(*fragility.edge_findings(told)),
    ]


def _variation(told: Telling) -> str | None:
    """What the test over all groups adds to a line, or to a few pairs."""
    named = set(told.edges(told.findings))
    varied = told.varied.loc[[edge not in named for edge in told.edges(told.varied)]]
    if told.by_variation or varied.empty:
        return None
    rows = varied[terms.is_firm(told.comparison, varied)]
    verb = "may vary (tentative)" if rows.empty else "varies" if len(rows) == 1 else "vary"
    rows = varied if rows.empty else rows
    how = "Without a clear trend" if told.comparison.sample.has_line else "Tested all at once"
    names = joined(told.edges(rows), told.most(1, 3))
    count = counted(len(rows), "other edge" if named else "edge")
    return f"{how}, {count} {verb} between groups: {names}."


def _leading_rows(told: Telling) -> tuple[pd.DataFrame, str]:
    """The rows to show, and the words that introduce them."""
    edges, found = told.comparison.edges, told.findings
    if len(found):
        rows = found.head(told.most(5, 8))
        return rows, f"The clearest {len(rows)}:" * (len(rows) < len(found))
    if len(edges) <= _NEAREST:
        return edges, ""
    if not told.comparison.differs:  # The largest of many chance differences would mislead.
        return found, ""
    return terms.by_evidence(edges).head(_NEAREST), "The nearest to a finding:"


def definition(comparison: Comparison) -> str:
    unit = comparison.settings.family.unit_name
    return f"An edge is the link between two items with all others held fixed ({unit})."


def tally(comparison: Comparison) -> str:
    """How many rows of the edge table have each verdict."""
    verbs = terms.differ(comparison), terms.differ(comparison, 2)
    return f"Of {_rows(comparison)}, {counts(comparison, comparison.edges, verbs)}."


def counts(comparison: Comparison, edges: pd.DataFrame, verbs: tuple[str, str]) -> str:
    """The verdicts of any table of edges, with its verb in the singular and the plural."""
    verdicts, (one, many) = edges["verdict"], verbs
    firm = int(terms.is_firm(comparison, edges).sum())
    tentative = int(verdicts.isin(terms.DISCOVERIES).sum()) - firm
    others = ["fragile", "equivalent", "undecided"]
    fragile, same, rest = verdicts.value_counts().reindex(others, fill_value=0).tolist()

    def counting(count: int, singular: str, plural: str) -> list[str]:
        return [f"{count:,} {singular if count == 1 else plural}"] * bool(count)

    within = f"the same to within {comparison.settings.rope:g}"
    parts = counting(firm, one, many)
    if firm and tentative:
        parts.append(f"{tentative:,} more may (tentative)")
    elif tentative:
        parts.append(f"{tentative:,} may {many} (tentative)")
    elif not firm:
        parts.append(f"none is shown to {many}")
    parts += counting(fragile, f"is {_FRAGILE}", f"are {_FRAGILE}")
    parts += counting(same, f"is {within}", f"are {within}")
    undecided = f"; for {rest:,} the data cannot tell" if 0 < rest < len(edges) else ""
    return joined(parts) + undecided


def _rows(comparison: Comparison) -> str:
    edges, contrasts = int(comparison.sample.tested.sum()), len(terms.group_pairs(comparison))
    if contrasts == 1:
        return counted(edges, "edge")
    each = "pairs of groups" if comparison.sample.contrast == "pairs" else "groups against the rest"
    return f"{edges * contrasts:,} comparisons ({counted(edges, 'edge')} in {contrasts} {each})"


def finding(told: Telling, edge: Any) -> str:
    """One row of the edge table in words, to end a sentence."""
    comparison = told.comparison
    first, second = terms.places(comparison, edge)
    values = [f"{numbers.signed(edge.value_a)} {first}", f"{numbers.signed(edge.value_b)} {second}"]
    size = numbers.interval(edge.effect, edge.effect_low, edge.effect_high)
    if comparison.sample.has_line:
        values = values[::-1]
    return (
        f"the edge between {told.items[edge.item_a]} and {told.items[edge.item_b]} "
        f"{'' if comparison.sample.has_line else 'is '}{terms.change_phrase(comparison, edge)}: "
        f"it is {joined(values)}, a difference of {size}."
    )


def qualifications(told: Telling, rows: pd.DataFrame) -> list[str]:
    """What a reader of these rows must know."""
    comparison, texts = told.comparison, []
    found = rows[rows["verdict"].isin(terms.DISCOVERIES)]
    if found.empty:
        if (rows["effect_low"] * rows["effect_high"] > 0).any():
            texts.append("Among many edges, some intervals leave out zero by chance alone.")
        return texts
    if not comparison.differs:
        texts.append("Tentative: without an overall difference, these are leads to confirm.")
    elif not terms.has_both_engines(comparison):
        ran = "a permutation test" if comparison.null else "a Bayesian model"
        texts.append(f"These rest on one method, {ran}; the other was not run.")
    elif not terms.is_firm(comparison, found).all():
        texts.append(
            "Tentative: found by only one of two methods, a permutation test and a Bayesian model."
        )
    if not comparison.sampling:
        texts[-1] += " Values are shrunk towards zero (by the lasso), and have no interval."
    flagged = {}
    if fit := told.check("fit"):
        flagged["The model fits poorly for"] = fit.table[fit.table["misfit"]]
    if (priors := told.check("priors")) and "group_a" in found:
        flagged["A tighter or wider prior changes the verdict on"] = priors.table
    for opening, table in flagged.items():
        if names := told.edges(_among(comparison, found, table)):
            texts.append(f"{opening} {joined(names, 3)}.")
    return texts


def _among(comparison: Comparison, found: pd.DataFrame, flagged: pd.DataFrame) -> pd.DataFrame:
    """The findings that a check's table flags, for their contrast or for one of its groups."""
    keys = [key for key in ("item_a", "item_b", "group_a", "group_b", "group") if key in flagged]
    both = found.merge(flagged[keys])
    if "group" not in keys or "group_a" not in found or comparison.sample.has_line:
        return both
    return both.query("group == group_a or group == group_b")


def _questions(told: Telling, rows: pd.DataFrame) -> list[Block]:
    """The wording of the items in `rows`, where the file had it."""
    known = {item.name: item.wording for item in told.comparison.sample.items}
    names = dict.fromkeys(rows[["item_a", "item_b"]].to_numpy().ravel())
    texts = [f"{name}: {text}" for name in names if (text := known[name]) and text != name]
    return [Paragraph(terms.one_line(text), "aside") for text in texts]


def _sets(told: Telling) -> list[str]:
    """A sentence for each of the first differences that the data place only roughly."""
    comparison, sentences = told.comparison, []
    standing = comparison.sets[comparison.sets["verdict"] != "fragile"]
    for row in standing.head(told.most(1 if len(told.findings) else 2, 3)).itertuples():
        members = comparison.edges[comparison.edges["set"] == row.Index]
        if not row.item:
            what = f"the edges {joined(told.edges(members))}"
        else:
            ends = members["item_b"].mask(members["item_b"] == row.item, members["item_a"])
            others = f" with {joined(ends.map(told.items))}" * (len(ends) <= _LISTED)
            what = f"the edges of {told.items[str(row.item)]}{others}"
        verb = terms.differ(comparison)
        if len(terms.group_pairs(comparison)) > 1:
            verb += f" for {terms.contrast_name(comparison, row)}"
        sentences.append(f"At least one of {what} {verb}, but the data do not say which.")
    if rest := len(standing) - len(sentences):
        sentences[-1] += f" The table of sets has {rest:,} more like this."
    return sentences
