"""Power curves, by simulating studies through the real estimator and the default decision rule.

Rerunning a permutation test in every simulated study would cost a thousand times more. Instead,
all studies of one size are judged against one null distribution, simulated from the population.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.special import ndtri

from bayesnet.checks.power.population import Population
from bayesnet.checks.power.rules import SharedRules
from bayesnet.errors import InputError
from bayesnet.families.estimator import Estimator
from bayesnet.families.family import Family
from bayesnet.numerics.arrays import Flags, Floats, Ints, to_edges
from bayesnet.numerics.blas import one_blas_thread
from bayesnet.numerics.parallel import run_blocks
from bayesnet.options import PilotCall
from bayesnet.resampling.covariance import item_correlations
from bayesnet.resampling.overall import fisher_z
from bayesnet.resampling.permutation import block_size
from bayesnet.settings import make_running
from bayesnet.simulation.networks import plant_differences

Sizes = tuple[int, int]

_STEP = 1.25  # Between neighbouring differences on a curve.
_LOW, _HIGH = 0.15, 0.95  # A curve spans at least these powers, where it can.
_NULL_FLOOR = 20  # Null studies that exceed the decision threshold, at the least.
_LARGEST = 0.9  # As a partial correlation.
_TYPICAL_Z = 4.5
_PILOT_ROWS = 5000  # For the correlations by which edges are conditioned on one another.


@dataclass(frozen=True, eq=False)
class Plan:
    """A lone edge, one of `among`, differs in the second group. `tested` are adjusted together."""

    population: Population
    family: Family
    estimator: Estimator
    tested: Flags
    among: Ints
    alpha: float
    rope: float
    given: PilotCall

    def estimate(self, group: int, network: Floats, size: int, rng: np.random.Generator) -> Floats:
        """One simulated sample's tested lasso edges, debiased edges and `fisher_z`, end to end."""
        fit = self.estimator.fit(self.population.draw(group, network, size, rng))
        return np.r_[fit.edges[self.tested], fit.debiased[self.tested], fisher_z(fit, self.tested)]


@dataclass(frozen=True, eq=False)
class Curve:
    """The power to name the edge, and of the `overall` test, at some ascending differences."""

    sizes: Sizes
    differences: Floats
    power: Floats
    overall: Floats

    def detectable(self, target: float) -> float:
        """Where a rising fit to the curve reaches the target; NaN if it never does."""
        from scipy.optimize import isotonic_regression

        rising = isotonic_regression(self.power).x if len(self.power) else self.power
        if not (rising >= target).any():
            return np.nan
        probits = ndtri(np.clip(rising, 1e-3, 1 - 1e-3))
        return float(np.interp(ndtri(target), probits, self.differences))


def power_curve(plan: Plan, sizes: Sizes, wanted: list[float], rng: np.random.Generator) -> Curve:
    """Walk up and down from a likely difference, and add the `wanted` ones that can exist."""
    running = make_running(plan.given)
    block, label = block_size(len(plan.population.network)), f"Power at {sizes[0]} and {sizes[1]}"
    count = max(2 * plan.given.simulations, round(_NULL_FLOOR / plan.alpha))
    work = partial(_null_studies, plan, sizes)
    alike = np.concatenate(list(run_blocks(work, count, block, rng, running, label)))
    answers = plan.population.draw(0, plan.population.network, _PILOT_ROWS, rng)
    correlations = item_correlations(plan.estimator.fit(answers), answers)
    first, seed = alike[:, 0], int(rng.integers(2**53))
    with one_blas_thread():
        null = SharedRules(first - alike[:, 1], correlations, plan.tested, plan.rope, seed)
    power: dict[float, Floats] = {}

    def simulate(difference: float) -> float:
        if difference not in power:
            studies = partial(_count_found, plan, sizes[1], difference, first, null)
            found = run_blocks(studies, plan.given.simulations, block, rng, running, label)
            power[difference] = np.sum(list(found), axis=0) / plan.given.simulations
        return float(power[difference][0])

    scale = plan.family.unit
    error = np.sqrt(plan.population.design_effect * (1 / sizes[0] + 1 / sizes[1]))
    start = scale * min(_TYPICAL_Z * error, _LARGEST / 2)
    for step in range(30):
        difference = float(f"{start * _STEP**step:.2g}")
        if difference > scale * _LARGEST or not possible(plan, difference):
            break
        if simulate(difference) >= max(_HIGH, plan.given.target):
            break
    for step in range(1, 30):
        difference = float(f"{start / _STEP**step:.2g}")
        if possible(plan, difference) and simulate(difference) <= min(_LOW, plan.given.target):
            break
    for difference in wanted:
        if possible(plan, difference):
            simulate(difference)
    ascending = sorted(power)
    return Curve(sizes, np.array(ascending), *np.reshape([power[x] for x in ascending], (-1, 2)).T)


def possible(plan: Plan, difference: float) -> bool:
    """Whether any candidate edge can move that far. The order of trying them does not matter."""
    try:
        _with_difference(plan, difference, np.random.default_rng(0))
    except InputError:
        return False
    return True


def _with_difference(plan: Plan, difference: float, rng: np.random.Generator) -> Floats:
    return plant_differences(plan.population.network, 1, difference, plan.family, rng, plan.among)


def _null_studies(plan: Plan, sizes: Sizes, rng: np.random.Generator, count: int) -> Floats:
    """(study, group, estimate), from groups with the same network."""
    network = plan.population.network
    studies = [
        [plan.estimate(group, network, size, rng) for group, size in enumerate(sizes)]
        for _ in range(count)
    ]
    return np.array(studies, np.float32)


def _count_found(
    plan: Plan,
    size: int,
    difference: float,
    first: Floats,
    null: SharedRules,
    rng: np.random.Generator,
    count: int,
) -> Ints:
    """How often the edge is named, and how often the overall test rejects.

    The first group does not change, so its networks are reused from the null studies.
    """
    found = np.zeros(2, int)
    for study in rng.choice(len(first), count, replace=count > len(first)):
        network = _with_difference(plan, difference, rng)
        edge = np.flatnonzero(to_edges(network != plan.population.network)[plan.tested])[0]
        differences = first[study] - plan.estimate(1, network, size, rng)
        found += np.array(null.p_values(edge, differences)) <= plan.alpha
    return found
