"""The groups' networks with careless answers, then each response style, taken out in turn."""

from dataclasses import dataclass, replace

import numpy as np

from bayesnet.careless.mixture import fit_mixtures
from bayesnet.families.estimator import Fit
from bayesnet.families.styles import Attention
from bayesnet.numerics.arrays import to_edges
from bayesnet.numerics.parallel import Running
from bayesnet.numerics.weighted import standard_scores
from bayesnet.phrases import counted
from bayesnet.settings import Settings
from bayesnet.survey.sample import Sample

# The share of the squared correlations that is negative when one item in fifteen is reversed.
_LEAST_OPPOSED = 2 / 15

_EXTREME = "rests on the groups' unequal use of the ends of the answer scale"
_YEA_SAYING = "rests on yea-saying: in one group, more people lean one way whatever is asked"
_ONE_WAY = (
    "stands, but could be yea-saying, which cannot be told from tighter attitudes where the items "
    "all point one way"
)


@dataclass(frozen=True, eq=False)
class Step:
    """The networks after this allowance and those before it, and why a finding may fall here."""

    fits: list[Fit]
    reason: str


@dataclass(frozen=True, eq=False)
class Allowance:
    """`steps` is empty without a sign of any artefact. `doubt` is one more, that cannot decide."""

    groups: list[Attention]
    steps: list[Step]
    doubt: Step | None


def allow(sample: Sample, settings: Settings, observed: list[Fit], running: Running) -> Allowance:
    asked = sample.as_asked()
    styles = settings.family.styles(asked, settings.estimator(asked), running)
    groups = fit_mixtures(styles)
    steps, fits, doubt = [], _rekeyed(sample, observed), None
    if reason := _careless_reason(groups):
        fits = styles.among_kept(fits, [group.attentive for group in groups])
        steps.append(Step(_rekeyed(sample, fits), reason))
    if evened := styles.equally_extreme(fits, groups):
        steps.append(Step(_rekeyed(sample, fits := evened), _EXTREME))
    if evened := styles.equally_agreeable(fits, groups):
        if _items_oppose(asked, groups):
            steps.append(Step(_rekeyed(sample, evened), _YEA_SAYING))
        else:
            doubt = Step(_rekeyed(sample, evened), _ONE_WAY)
    return Allowance(groups, steps, doubt)


def _rekeyed(sample: Sample, fits: list[Fit]) -> list[Fit]:
    """From the sample's keying to the questionnaire's, or back."""
    both = sample.key_signs
    return [
        replace(
            fit,
            edges=fit.edges * to_edges(both),
            debiased=fit.debiased * to_edges(both),
            correlations=None if fit.correlations is None else fit.correlations * both,
        )
        for fit in fits
    ]


def _careless_reason(groups: list[Attention]) -> str | None:
    counts = {
        "gave one answer throughout": round(sum(group.straight.sum() for group in groups)),
        "seemed to answer at random": round(sum(group.random.sum() for group in groups)),
    }
    who = [f"{counted(count, 'respondent')} who {did}" for did, count in counts.items() if count]
    return f"rests on {' and '.join(who)}" if who else None


def _items_oppose(sample: Sample, groups: list[Attention]) -> bool:
    """Whether, in some group, agreeing with some items goes with disagreeing with others.

    Yea-saying hides such pairs, so the group with the least of it decides.
    """
    for g, group in enumerate(groups):
        weights = sample.group_weights(g) * group.attentive
        scores = standard_scores(sample.answers[sample.rows(g)], weights)
        products = np.triu((scores.T * weights) @ scores, 1)
        if (np.minimum(products, 0) ** 2).sum() > _LEAST_OPPOSED * (products**2).sum():
            return True
    return False
