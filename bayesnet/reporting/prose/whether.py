"""Do the networks differ?"""

import numpy as np

from bayesnet.measures.statistics import OVERALL
from bayesnet.phrases import joined
from bayesnet.reporting import numbers, terms
from bayesnet.reporting.blocks import Block, Paragraph, caveats, paragraphs
from bayesnet.reporting.prose import doubts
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
    firm = told.findings[terms.is_firm(comparison, told.findings)]
    if len(firm):
        first, second = (told.items[firm[end].iloc[0]] for end in ("item_a", "item_b"))
        return f"{opening}, most clearly in how {first} and {second} go together."
    if all_same:
        return f"{opening}, but by less than {rope:g} in every tested link between two items."
    if len(told.findings) or (comparison.sets["verdict"] != "fragile").any():
        return f"{opening}, but the evidence on where is tentative."
    return f"{opening}, but the data do not show where."


def blocks(told: Telling) -> list[Block]:
    comparison = told.comparison
    why = comparison.differs and comparison.tests["reason"].get(OVERALL)
    shown = [] if comparison.differs else paragraphs(_ruled_out(comparison))
    return [
        Paragraph(" ".join(filter(None, [_overall(told), differing(told, _decider(comparison))]))),
        *shown,
        *caveats(f"The difference {why}." if why else None),
        *doubts.model_fit(told),
    ]


def _decider(comparison: Comparison) -> str:
    return OVERALL if OVERALL in comparison.tests.index else "structure"


def _overall(told: Telling) -> str:
    comparison, test = told.comparison, _decider(told.comparison)
    row, alpha = comparison.tests.loc[test], comparison.settings.alpha
    what = "the ties among the items" if comparison.sample.tested.all() else "the tested ties"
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


def differing(told: Telling, test: str) -> str | None:
    """Among several pairs of groups, those that one test tells apart."""
    comparison = told.comparison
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


def _ruled_out(comparison: Comparison) -> str | None:
    """What a study that found nothing still shows."""
    edges, settings = comparison.edges, comparison.settings
    if not comparison.sampling:
        return None
    reach = np.maximum(edges["post_high"], -edges["post_low"]).dropna()
    where = "a typical link between two items" if len(reach) > 1 else "the tested link"
    text = f"The data rule out a difference beyond {reach.median():.2f} in {where}"
    if len(reach) > 1:
        text += f", and beyond {reach.max():.2f} in any"
    strongest = edges[["value_a", "value_b"]].mean(axis=1).abs().max()
    scale = f"The strongest link is itself {strongest:.2f} ({settings.family.unit_name})."
    return f"{text}. {scale}"
