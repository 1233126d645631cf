"""What could be wrong?"""

from bayesnet.phrases import counted, joined
from bayesnet.reporting import context, fragility, terms
from bayesnet.reporting.blocks import Block, Paragraph, caveats
from bayesnet.reporting.prose.telling import Telling


def blocks(told: Telling) -> list[Block]:
    """Gravest first. What qualifies one claim stands beside that claim instead."""
    comparison = told.comparison
    cautions = [x.message for x in context.gravest_first(comparison.notes) if x.kind == "caution"]
    texts = [*cautions, _checks(told), fragility.careless_shares(comparison), _design(told)]
    if told.full:
        texts += [_changes(told), "An edge has no direction, and is not a causal effect."]
    return [Paragraph(text, "note") for text in texts if text]


def model_fit(told: Telling) -> list[Block]:
    """Every claim rests on the model, so a check that failed or was not run follows the first."""
    if (check := told.check("fit")) is None:
        text = "Whether the model fits these answers has not been checked; "
        if not told.comparison.sampling:
            return [Paragraph(f"{text}that needs the Bayesian model.", "caveat")]
        if told.comparison.sample.unknown is not None:
            return [Paragraph(f"{text}that needs every item in every group.", "caveat")]
        return [Paragraph(f"{text}run check_fit().", "caveat", f"{text}run with --checks fit.")]
    pairs, shares = (check.tables[name] for name in ("pairs", "shares"))
    count = int(pairs["misfit"].sum())
    failed = [f"{count:,} of {len(pairs):,} item pairs, counted in each group"] * bool(count)
    if items := shares.loc[shares["misfit"], "item"].nunique():
        failed.append(f"the answer shares of {counted(items, 'item')}")
    if not failed:
        return []
    return caveats(
        f"The model failed its fit check for {joined(failed)}, so results may be less sure than "
        "they look."
    )


def _checks(told: Telling) -> str | None:
    fit, priors, texts = told.check("fit"), told.check("priors"), []
    if fit and not model_fit(told):
        texts.append("The model passed its fit check.")
    if priors:
        moved = counted(len(priors.table), "edge verdict") if len(priors.table) else "no verdict"
        texts.append(f"A tighter or wider prior (what the model expects) changes {moved}.")
    return " ".join(texts)


def _design(told: Telling) -> str:
    comparison = told.comparison
    text = context.design(comparison)
    if comparison.sample.contrast == "scores":
        count, name = len(comparison.networks), terms.score_name(comparison)
        text += f" The trend rests on {count} groups, which may differ in much besides {name}."
    elif comparison.sample.has_line:
        text += " Only a straight line was tested; a rise and fall would not show."
    return text


def _changes(told: Telling) -> str | None:
    kinds = [note.kind for note in context.gravest_first(told.comparison.notes)]
    count = sum(kind in ("repaired", "dropped", "recoded") for kind in kinds)
    notes = counted(count, "note further down says", "notes further down say")
    return f"{notes} what was left out, recoded or repaired." if count else None
