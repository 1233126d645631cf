"""From power curves to the planner's answer: its tables and its sentences."""

import math

import numpy as np
import pandas as pd

from bayesnet.checks.power.curves import Curve, Plan, Sizes, power_curve
from bayesnet.results import Check

FEWEST_ROWS = 10
_SEARCHED_ROWS = 20_000  # In the larger group, unless the study itself is larger.
_NEAR = 1.3  # A needed size is read off a curve whose sizes are within this factor.
_ATTEMPTS = 8
_Z = 1.96


class PowerCheck(Check):
    """From `bayesnet.power` or `Comparison.power`, which have examples.

    Its tables are the ``power`` curves, the smallest ``detectable`` difference at each pair of
    sizes, and the ``sizes`` needed for each difference.
    """

    kind, title = "power", "Power"
    of_posterior = False


def answer(
    plan: Plan,
    sizes: Sizes,
    differences: list[float],
    assumptions: str,
    rng: np.random.Generator,
) -> PowerCheck:
    curves = [power_curve(plan, sizes, differences, rng)]
    growth = [_growth(plan, curves, difference, rng) for difference in differences]
    needed = np.ceil(np.outer(growth, sizes) / 10) * 10
    tables = {
        "power": pd.concat([_power_table(curve, plan) for curve in curves], ignore_index=True),
        "detectable": pd.DataFrame(
            [(*curve.sizes, curve.detectable(plan.given.target)) for curve in curves],
            columns=["n_a", "n_b", "difference"],
        ),
        "sizes": pd.DataFrame(
            {"difference": differences, "n_a": needed[:, 0], "n_b": needed[:, 1]}
        ),
    }
    details = {
        "target": plan.given.target,
        "alpha": plan.alpha,
        "model": plan.family.model,
        "simulations": plan.given.simulations,
        "design_effect": plan.population.design_effect,
    }
    summary = f"{_summary(plan, curves[0], tables['sizes'])} {assumptions}".strip()
    return PowerCheck(summary, tables, details=details)


def _growth(plan: Plan, curves: list[Curve], difference: float, rng: np.random.Generator) -> float:
    """What the first curve's sizes must be multiplied by. Adds the curves that it simulates.

    The detectable difference falls about as the root of the size. That law proposes the next
    sizes to simulate, and makes the last small correction.
    """
    sizes = curves[0].sizes
    least, most = FEWEST_ROWS / min(sizes), max(_SEARCHED_ROWS / max(sizes), 1.0)
    for attempt in range(_ATTEMPTS + 1):
        tried = np.array([curve.sizes[0] / sizes[0] for curve in curves])
        shortfall = (
            np.array([curve.detectable(plan.given.target) / difference for curve in curves]) ** 2
        )
        if np.isnan(shortfall).all():
            growth = tried.max() * 4
        else:
            nearest = np.nanargmin(np.abs(np.log(shortfall)))
            growth = max(tried[nearest] * shortfall[nearest], least)
            if abs(math.log(growth / tried[nearest])) <= math.log(_NEAR):
                return float(growth)
            small, large = tried[~(shortfall <= 1)], tried[shortfall <= 1]
            if len(small) and len(large) and not small.max() < growth < large.min():
                growth = math.sqrt(small.max() * large.min())
            if attempt == _ATTEMPTS and len(large):
                return float(large.min())
        if growth > most * _NEAR or attempt == _ATTEMPTS:
            break
        grown = round(sizes[0] * growth), round(sizes[1] * growth)
        curves.append(power_curve(plan, grown, [difference], rng))
    return math.nan


def _power_table(curve: Curve, plan: Plan) -> pd.DataFrame:
    """With Wilson's interval for the Monte Carlo error."""
    n, power = plan.given.simulations, curve.power
    centre = (n * power + _Z**2 / 2) / (n + _Z**2)
    half = _Z * np.sqrt(n * power * (1 - power) + _Z**2 / 4) / (n + _Z**2)
    return pd.DataFrame(
        {
            "n_a": curve.sizes[0],
            "n_b": curve.sizes[1],
            "difference": curve.differences,
            "power": power,
            "low": np.clip(centre - half, 0, power),
            "high": np.clip(centre + half, power, 1),
            "overall": curve.overall,
        }
    )


def _summary(plan: Plan, curve: Curve, needed: pd.DataFrame) -> str:
    unit = plan.family.unit_name
    people = f"With {curve.sizes[0]:,} and {curve.sizes[1]:,} people"
    smallest = curve.detectable(plan.given.target)
    sentences = [
        f"{people}, no difference in one edge is found with {plan.given.target:.0%} power."
        if math.isnan(smallest)
        else f"{people}, the smallest difference in one edge that the permutation test finds with "
        f"{plan.given.target:.0%} power is about {smallest:.2g} in {unit}."
    ]
    powers = dict(zip(curve.differences, curve.power, strict=True))
    overall = dict(zip(curve.differences, curve.overall, strict=True))
    for difference, first, second in needed.itertuples(index=False):
        enough = (
            f"more than {max(_SEARCHED_ROWS, *curve.sizes):,} people in the larger group"
            if math.isnan(first)
            else f"about {first:,.0f} and {second:,.0f} people"
        )
        sentences.append(
            f"A difference of {difference:g} is found {powers[difference]:.0%} of the time, and "
            f"the overall test detects it somewhere {overall[difference]:.0%} of the time. "
            f"Finding it {plan.given.target:.0%} of the time takes {enough}."
        )
    edge = "the named edge" if len(plan.among) == 1 else "a random edge"
    sentences.append(
        f"This is for {edge} differing alone among {plan.tested.sum():,} tested, under the default "
        "adjustment; differences that come together are easier to find."
    )
    return " ".join(sentences)
