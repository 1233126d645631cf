"""Do the networks differ?"""

import pandas as pd

from bayesnet.measures.catalogue import CONSTRAINT
from bayesnet.measures.statistics import OVERALL
from bayesnet.phrases import joined
from bayesnet.reporting import numbers, terms
from bayesnet.reporting.blocks import Block, Paragraph, caveats, paragraphs
from bayesnet.reporting.prose import doubts, likeness
from bayesnet.reporting.prose.telling import Telling
from bayesnet.results import Comparison


def headline(told: Telling) -> str:
    """The answer in one sentence. Whether they differ follows the overall test alone."""
    comparison = told.comparison
    sample, rope = comparison.sample, comparison.settings.rope
    all_same = (comparison.edges["verdict"] == "equivalent").all()
    if comparison.verdict == "fragile":
        why = comparison.tests.at[OVERALL, "reason"]
        return f"No difference in attitudes is established. The one found is fragile: it {why}."
    if not comparison.differs:
        if all_same:
            return f"Every tested link between two items is the same to within {rope:g}."
        if sample.has_line:
            trend = f"No overall trend with {terms.score_name(comparison)} was found"
            return f"{trend}. That does not show that there is none."
        return "No overall difference was found. That does not show that the networks are the same."
    opening = "The networks differ"
    if sample.has_line:
        opening = f"The network changes with {terms.score_name(comparison)}"
    found = pd.concat([told.varied, told.findings]) if told.by_variation else told.findings
    firm = found[terms.is_firm(comparison, found)]
    if len(firm):
        first, second = (told.items[firm[end].iloc[0]] for end in ("item_a", "item_b"))
        return f"{opening}, most clearly in how {first} and {second} go together."
    if comparison.tests["verdict"].get(CONSTRAINT) == "differs":
        return f"{opening}: answers hang together more tightly {_tighter(comparison)}."
    if all_same:
        return f"{opening}, but by less than {rope:g} in every tested link between two items."
    varies = len(told.varied) and not sample.has_line  # Variation alone is no trend.
    if len(found) or varies or (comparison.sets["verdict"] != "fragile").any():
        return f"{opening}, but the evidence on where is tentative."
    return f"{opening}, but the data do not show where."


def _tighter(comparison: Comparison) -> str:
    rows = comparison.contrasts[comparison.contrasts["test"] == CONSTRAINT]
    if len(rows) > 1:
        return "in some groups than in others"
    (row,) = rows.itertuples()
    return " than ".join(terms.places(comparison, row)[:: 1 if row.effect > 0 else -1])


def blocks(told: Telling) -> list[Block]:
    comparison = told.comparison
    why = comparison.differs and comparison.tests["reason"].get(OVERALL)
    shown = [] if comparison.differs else paragraphs(likeness.sentence(told))
    return [
        Paragraph(" ".join(filter(None, [_overall(told), _pairs(told)]))),
        *shown,
        *caveats(f"The difference {why}." if why else None),
        *doubts.model_fit(told),
    ]


def _decider(comparison: Comparison) -> str:
    return OVERALL if OVERALL in comparison.tests.index else "structure"


def _overall(told: Telling) -> str:
    comparison, test = told.comparison, _decider(told.comparison)
    row, alpha = comparison.tests.loc[test], comparison.settings.alpha
    what = "the links among the items" if comparison.sample.tested.all() else "the tested links"
    how = "differ"
    if comparison.sample.has_line:
        how = f"change with {terms.score_name(comparison)}"
    size = "no more" if row["verdict"] == "undecided" else "more"
    opening = f"Taken together, {what} {how} by {size} than chance explains"
    if comparison.null:
        return f"{opening} ({told.p(row['p_value'])})."
    if test != OVERALL:
        return "No overall test was run."
    verb = "include" if size == "no more" else "leave out"
    band = f"{numbers.percent(1 - alpha)} joint credible band"
    return f'{opening}: their plausible values (a {band}) {verb} "no difference".'


def _pairs(told: Telling) -> str | None:
    """Among several pairs of groups, those that differ."""
    comparison, test = told.comparison, _decider(told.comparison)
    rows = comparison.contrasts[comparison.contrasts["test"] == test]
    found = rows[rows["verdict"] == "differs"].sort_values("p_adjusted", kind="stable")
    if comparison.sample.contrast != "pairs" or len(rows) < 2 or found.empty:
        return None
    if comparison.tests.at[test, "verdict"] != "differs":
        return None
    if len(found) == len(rows):
        return "Every pair of groups differs."
    pairs = [terms.contrast_name(comparison, row) for row in found.itertuples()]
    verb = "differs" if len(found) == 1 else "differ"
    listed = joined(pairs, told.most(3, 15))
    return f"Of {len(rows)} pairs of groups, {len(found)} {verb}: {listed}."


def of_each_contrast(comparison: Comparison) -> dict[tuple[str, str], str]:
    """What its own overall test says, for a reader who selects it. Empty where there was none."""
    outcomes = {
        "differs": "Taken as wholes, these two networks differ ({}).",
        "fragile": "The overall difference here ({}) is fragile, so it is not established.",
        "undecided": "No overall difference was found here ({}). That does not show that there is "
        "none.",
    }
    told, rows = Telling(comparison, True), comparison.contrasts
    answers = dict.fromkeys(terms.group_pairs(comparison), "")
    for row in rows[rows["test"] == _decider(comparison)].dropna(subset="p_adjusted").itertuples():
        p = told.p(row.p_adjusted, "adjusted p")
        answers[row.group_a, row.group_b] = outcomes[row.verdict].format(p)
    return answers
