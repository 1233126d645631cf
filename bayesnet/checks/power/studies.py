"""The two ways to describe a planned study: by a stated network, or by a pilot."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from bayesnet.checks.power.answer import FEWEST_ROWS, PowerCheck, answer
from bayesnet.checks.power.curves import Plan, Sizes, possible
from bayesnet.checks.power.population import (
    Population,
    cumulative_shares,
    design_effect,
)
from bayesnet.comparison.networks import stacked_edges
from bayesnet.declaring import impossible
from bayesnet.errors import InputError
from bayesnet.families.missingness import Missingness
from bayesnet.families.simulator import even_thresholds
from bayesnet.measures.contrasts import completed, contrasts_of
from bayesnet.messages import Option
from bayesnet.numerics.arrays import Flags, Ints, to_edges, to_matrices
from bayesnet.options import PilotCall, PowerCall
from bayesnet.results import Network
from bayesnet.settings import Settings, seed_from
from bayesnet.simulation.scenario import Scenario
from bayesnet.survey.sample import Sample

_MOST_ROWS, _LEAST_ALPHA = 200_000, 0.001
_LARGEST_REST = 5  # A larger one is slow to simulate, and takes under 9% off a standard error.


def stated_power(given: PowerCall) -> PowerCheck:
    rng, network = np.random.default_rng(seed_from(given.rng)), given.network
    scenario = Scenario(
        network=network, model=given.model, categories=given.categories, ceiling=given.ceiling
    )
    family, matrix, counts = scenario.family, scenario.stated_network(), scenario.item_categories
    names = list(network.columns if isinstance(network, pd.DataFrame) else range(len(matrix)))
    tested = np.ones(len(to_edges(matrix)), bool)
    among, sizes = _candidates(given.edge, names, tested), _checked_sizes(given.sizes)
    estimator = family.estimator(counts, family.gamma if given.gamma is None else given.gamma)
    shares = [family.simulator.cdf(even_thresholds(count) - given.ceiling) for count in counts]
    population = Population(matrix, [family.simulator.respondents(matrix, shares, rng)] * 2)
    # A stream of its own leaves the curves as they are where nothing needs correcting.
    example = population.draw(0, matrix, min(sizes), np.random.default_rng(0))
    estimator = estimator.suited_to([(example, None, None)])
    rope = Settings(family.model).rope
    plan = Plan(population, family, estimator, tested, among, given.alpha, rope, given)
    return answer(plan, sizes, _checked_differences(given.difference, plan), "", rng)


def pilot_power(
    sample: Sample, observed: list[Network], given: PilotCall, rng: np.random.Generator
) -> PowerCheck:
    """Power for the network, levels, missing answers and design of a pilot or a study."""
    settings = observed[0].settings
    counts = np.bincount(sample.group)
    groups, sizes, share, stands_for = _two_for_all(sample)
    pair = _checked_sizes(sizes if given.sizes is None else given.sizes)
    among = _candidates(given.edge, sample.names, sample.tested)
    if settings.alpha < _LEAST_ALPHA:
        raise impossible("alpha", settings.alpha, f"Power needs at least {_LEAST_ALPHA}.")

    family, estimator = settings.family, settings.estimator(sample)
    edges = completed(sample, stacked_edges(observed))
    network = to_matrices(np.average(edges, 0, counts), len(sample.items))
    shares = [cumulative_shares(sample, family.categories(sample.categories), g) for g in groups]
    missing = [Missingness(sample.answers[sample.rows(g)], estimator.skipping) for g in groups]
    population = Population(
        network,
        [family.simulator.respondents(network, own, rng) for own in shares],
        missing if any(np.isnan(sample.answers[sample.rows(g)]).any() for g in groups) else None,
        design_effect(sample, groups),
    )
    assumptions = []
    if estimator.skipping is not None:
        assumptions.append("Follow-up items keep the pilot's skip pattern.")
    if population.design_effect != 1:
        assumptions.append(f"The design multiplies variances by {population.design_effect:.2f}.")
    alpha = max(settings.alpha * share, _LEAST_ALPHA)
    plan = Plan(population, family, estimator, sample.tested, among, alpha, settings.rope, given)
    differences = _checked_differences(given.difference, plan)
    return answer(plan, pair, differences, " ".join([*assumptions, stands_for]), rng)


def _two_for_all(sample: Sample) -> tuple[list[int], list[int], float, str]:
    """The two groups that are simulated, their sizes, their share of alpha, and a sentence."""
    counts, labels = np.bincount(sample.group), sample.group_labels
    if sample.contrast == "scores":
        raise InputError(
            "With scores the groups are the units, so power depends on their number and scatter, "
            "not on people. Ask it of a comparison with ", Option("contrast", "trend"), ", or of "
            "a pair().",
        )  # fmt: skip
    order = np.lexsort((counts, sample.unknown_items.any(axis=1)))
    groups = np.resize(np.sort(order[:2]), 2).tolist()
    if len(counts) < 3:
        return groups, counts[groups].tolist(), 1.0, ""
    if sample.contrast == "pairs":
        a, b = (labels[g] for g in groups)
        said = f"It is for the smallest of the {len(counts)} groups, {a} and {b}."
        # One group's edge shows in g - 1 of the g (g - 1) / 2 contrasts that are adjusted together.
        return groups, counts[groups].tolist(), 2 / len(counts), said
    contrast = contrasts_of(sample)[0 if sample.has_line else order[0]]
    if sample.has_line:
        size = max(round(2 / float(np.sum(contrast.vector**2 / counts))), FEWEST_ROWS)
        said = (
            f"A difference is a steady change from end to end of the trend, for which the "
            f"{len(counts)} groups are worth two of {size:,}. Scale them all in proportion."
        )
        return groups, [size, size], 1.0, said
    own = int(counts[order[0]])
    rest = min(round(1 / float(np.sum(contrast.weights[1] ** 2 / counts))), _LARGEST_REST * own)
    said = (
        f"It is for the smallest of the {len(counts)} groups, {labels[order[0]]}, against the "
        f"rest, which count as one group at most {_LARGEST_REST} times as large."
    )
    return order[:2].tolist(), [own, rest], 1 / len(counts), said


def _checked_sizes(sizes: int | Sequence[int] | None) -> Sizes:
    values = np.atleast_1d(0 if sizes is None else sizes).tolist()
    if len(values) not in (1, 2) or not all(
        isinstance(size, int) and FEWEST_ROWS <= size <= _MOST_ROWS for size in values
    ):
        limits = f"from {FEWEST_ROWS} to {_MOST_ROWS:,}"
        raise impossible(
            "sizes", sizes, f"Give one whole number for both groups, or two, {limits}."
        )
    return values[0], values[-1]


def _checked_differences(difference: float | Sequence[float] | None, plan: Plan) -> list[float]:
    if difference is None:
        return [size for size in [plan.family.simulator.planned_difference] if possible(plan, size)]
    values = np.atleast_1d(difference).tolist()
    for value in values:
        if not (isinstance(value, int | float) and 1e-6 <= value <= 10):
            raise impossible("difference", value, "Give a size above 0, such as 0.2.")
        if not possible(plan, value):
            raise InputError(
                f"No population differs from this network by {value} in that edge: it would not "
                "be positive definite. Ask for a smaller difference."
            )
    return [float(value) for value in values]


def _candidates(edge: Sequence[str | int] | None, names: Sequence[object], tested: Flags) -> Ints:
    if edge is None:
        return np.flatnonzero(tested)
    named = np.array([np.ndim(edge) == 1 and name in edge for name in names])
    among = np.flatnonzero(to_edges(np.outer(named, named)) & tested)
    if len(among) != 1 or len(edge) != 2:
        raise InputError(
            Option("edge", edge), f" is not a tested edge. Name two items, such as {names[:2]}."
        )
    return among
