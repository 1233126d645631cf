"""The two ways to describe a planned study: by a stated network, or by a pilot."""

from collections.abc import Sequence
from numbers import Integral, Real

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from bayesnet.checks.power.answer import FEWEST_ROWS, answer
from bayesnet.checks.power.curves import Plan, Sizes, possible
from bayesnet.checks.power.population import (
    Population,
    cumulative_shares,
    design_effect,
)
from bayesnet.errors import InputError
from bayesnet.families.simulator import even_thresholds
from bayesnet.numerics.arrays import Flags, Floats, Ints, to_edges, to_matrices
from bayesnet.numerics.parallel import Running
from bayesnet.options import checked_gamma
from bayesnet.records import CheckRecord
from bayesnet.settings import Settings
from bayesnet.simulation.networks import checked_network
from bayesnet.simulation.scenario import Scenario, simulated_family
from bayesnet.survey.sample import Sample

_MOST_ROWS = 200_000


def stated_power(
    network: ArrayLike,
    *,
    sizes: int | Sequence[int],
    difference: float | Sequence[float] | None,
    edge: Sequence[str | int] | None,
    model: str,
    categories: int | Sequence[int],
    ceiling: float,
    gamma: float | None,
    alpha: float,
    target: float,
    simulations: int,
    rng: np.random.Generator,
    running: Running,
) -> CheckRecord:
    """The options are those of `bayesnet.power`."""
    family = simulated_family(model)
    matrix = checked_network(network, family)
    scenario = Scenario(items=len(matrix), model=model, categories=categories, ceiling=ceiling)
    names = list(network.columns if isinstance(network, pd.DataFrame) else range(len(matrix)))
    tested = np.ones(len(to_edges(matrix)), bool)
    among, pair = _candidates(edge, names, tested), _checked_sizes(sizes)
    _check_decisions(alpha, target, simulations)
    counts = np.array(scenario.item_categories)
    estimator = family.estimator(counts, checked_gamma(gamma, family))
    shares = [family.simulator.cdf(even_thresholds(count) - ceiling) for count in counts]
    population = Population(matrix, [family.simulator.respondents(matrix, shares, rng)] * 2)
    plan = Plan(population, family, estimator, tested, among, alpha, target, simulations)
    return answer(plan, pair, _checked_differences(difference, plan), "", rng, running)


def pilot_power(
    sample: Sample,
    settings: Settings,
    observed: Floats,
    *,
    sizes: int | Sequence[int] | None = None,
    difference: float | Sequence[float] | None = None,
    edge: Sequence[str] | None = None,
    target: float = 0.8,
    simulations: int = 200,
    rng: np.random.Generator,
    running: Running,
) -> CheckRecord:
    """Power for the network, levels, missing answers and design of a pilot or a study.

    The common network is the mean of the groups' lasso networks. `sizes` are by default the
    sample's own, which gives the smallest difference that it could have found. Of three groups or
    more, the two smallest are used.
    """
    counts = np.bincount(sample.group)
    groups = np.resize(np.sort(np.argsort(counts, kind="stable")[:2]), 2).tolist()
    pair = _checked_sizes(counts[groups].tolist() if sizes is None else sizes)
    among = _candidates(edge, sample.names, sample.tested)
    _check_decisions(settings.alpha, target, simulations)

    family, estimator = settings.family, settings.estimator(sample)
    network = to_matrices(np.average(observed, axis=0, weights=counts), len(sample.items))
    shares = [cumulative_shares(sample, family.categories(sample.categories), g) for g in groups]
    missing = [np.isnan(sample.answers[sample.rows(g)]) for g in groups]
    population = Population(
        network,
        [family.simulator.respondents(network, own, rng) for own in shares],
        missing if any(own.any() for own in missing) else None,
        design_effect(sample, groups),
    )
    assumptions = []
    if population.design_effect != 1:
        assumptions.append(f"The design multiplies variances by {population.design_effect:.2f}.")
    alpha = settings.alpha
    if len(counts) > 2:
        # One group's edge shows in g - 1 of the g (g - 1) / 2 contrasts that are adjusted together.
        alpha *= 2 / len(counts)
        a, b = (sample.group_labels[g] for g in groups)
        assumptions.append(f"It is for the smallest of the {len(counts)} groups, {a} and {b}.")
    plan = Plan(population, family, estimator, sample.tested, among, alpha, target, simulations)
    differences = _checked_differences(difference, plan)
    return answer(plan, pair, differences, " ".join(assumptions), rng, running)


def _checked_sizes(sizes: int | Sequence[int]) -> Sizes:
    values = np.atleast_1d(sizes).tolist()
    if len(values) not in (1, 2) or not all(
        isinstance(size, int) and FEWEST_ROWS <= size <= _MOST_ROWS for size in values
    ):
        raise InputError(
            f"sizes={sizes!r} cannot be planned for. Give one whole number for both groups, or "
            f"two, from {FEWEST_ROWS} to {_MOST_ROWS:,}."
        )
    return values[0], values[-1]


def _check_decisions(alpha: float, target: float, simulations: int) -> None:
    for name, value, low, high in (("alpha", alpha, 0.001, 0.5), ("target", target, 0.1, 0.99)):
        if not (isinstance(value, Real) and low <= value <= high):
            raise InputError(f"{name}={value!r} cannot be planned for. Use {low} to {high}.")
    if not (isinstance(simulations, Integral) and 20 <= int(simulations) <= 10_000):
        raise InputError(f"simulations={simulations!r} is out of range. Use 20 to 10,000.")


def _checked_differences(difference: float | Sequence[float] | None, plan: Plan) -> list[float]:
    if difference is None:
        return [size for size in [plan.family.simulator.planned_difference] if possible(plan, size)]
    values = np.atleast_1d(difference).tolist()
    for value in values:
        if not (isinstance(value, int | float) and 1e-6 <= value <= 10):
            raise InputError(
                f"difference={value!r} is not valid. Give a size above 0, such as 0.2."
            )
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
            f"edge={edge!r} is not a tested edge. Name two items, such as {tuple(names[:2])}."
        )
    return among
