"""How much of each item the other items explain."""

import numpy as np

from bayesnet.bayes.summaries import intervals
from bayesnet.checks.draws import predictives, spaced, variance_inflation, whole_networks
from bayesnet.comparison.tables import fill, grid
from bayesnet.numerics.parallel import Running
from bayesnet.results import Check, Comparison


class PredictabilityCheck(Check):
    """From `Comparison.predictability`, which has an example.

    Its table has each group's R-squared for each focus item, with an interval.
    """

    kind, title = "predictability", "Predictability"


def predictability(
    result: Comparison, rng: np.random.Generator, running: Running
) -> PredictabilityCheck:
    sample, family = result.sample, result.settings.family
    posterior, values = whole_networks(result, rng, running), []
    for g, (group, inflation) in enumerate(
        zip(predictives(sample, family), variance_inflation(sample), strict=True)
    ):
        edges, thresholds = (spaced(posterior[name], g) for name in ("edge_weight", "thresholds"))
        found = group.explained(edges, thresholds, rng)
        mean = found.mean(axis=0)
        values.append(np.clip(mean + np.sqrt(inflation) * (found - mean), 0, 1))
    draws = np.stack(values, axis=1)[None][..., sample.focus]
    items = [item.name for item in sample.focus_items]
    table = fill(
        grid({"group": sample.group_labels}, {"item": items}),
        intervals(draws, result.settings.ci_prob),
    )
    measure = family.predictive.measure
    means = table.groupby("group", sort=False)["post_mean"].mean()
    best = table.loc[table["post_mean"].idxmax()]
    summary = (
        "On average, the other items explain "
        + " and ".join(
            f"{mean:.0%} of an item's variance in {label}" for label, mean in means.items()
        )
        + f" ({measure}). The most predictable is {best['item']} in {best['group']}, at "
        f"{best['post_mean']:.0%} ({best['post_low']:.0%} to {best['post_high']:.0%})."
    )
    return PredictabilityCheck(summary, {"nodes": table}, details={"measure": measure})
