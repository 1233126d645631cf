"""The edge prior, with a slope along any trend and a small departure for every group."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.special import expit, logit

from bayesnet.bayes.edge_prior import Draw, EdgePrior
from bayesnet.bayes.priors import DIFFERENCE_SD, DIFFERS_RATE, Beta, LogNormal, Priors
from bayesnet.families.posterior import Point
from bayesnet.families.posterior.edge_prior import PriorArrays
from bayesnet.families.posterior.pooled import (
    CHANGE_SD,
    EDGE_SPREAD,
    GROUP_SPREAD,
    TRENDS_RATE,
    TYPICAL_SPREAD,
    PoolArrays,
)
from bayesnet.numerics.arrays import Floats
from bayesnet.survey.sample import Sample

if TYPE_CHECKING:
    import pymc as pm

_NOTHING = 1e-9  # a scale that stands for none


class PooledArrays(PriorArrays):
    pool: PoolArrays


def places_of(sample: Sample) -> Floats:
    """Each group's place along the trend, centred and spanning 1. Without a trend, all 0."""
    if not sample.has_line:
        return np.zeros(len(sample.group_labels))
    centre = np.average(sample.scores, weights=sample.shares)
    return np.subtract(sample.scores, centre) / np.ptp(sample.scores)


class PooledPrior(EdgePrior):
    """As in `families.posterior.pooled`.

    The spreads and the slopes take their hyperpriors from the stated `own_sd` and `differs_rate`.
    A change from end to end then has the prior of a difference between two groups.
    """

    def __init__(self, priors: Priors, sample: Sample, unit: float) -> None:
        super().__init__(priors, len(sample.group_labels), len(sample.tested), linked=False)
        rate = _typical(priors.differs_rate, _typical(DIFFERS_RATE, 0))
        size = _typical(priors.own_sd, DIFFERENCE_SD * unit) if rate else _NOTHING
        rate = min(max(rate, 0.001), 0.999)
        self._pool_priors = np.empty((3, 2))
        self._pool_priors[TYPICAL_SPREAD] = math.log(size / 6 if self.has_shared else _NOTHING), 1
        self._pool_priors[TRENDS_RATE] = np.array([rate, 1 - rate]) / min(rate, 1 - rate)
        self._pool_priors[CHANGE_SD] = math.log(size * 2**0.5), 0.4
        self._places, self._has_line = places_of(sample), sample.has_line
        self.dims = {"shared_weight": ("edge",), "spread": ("edge",), "group_scale": ("group",)}
        self.dims |= {"slope": ("edge",)} if self._has_line else {}

    @property
    def names(self) -> list[str]:
        line = ["trends_rate", "change_sd", "trends", "change"] * self._has_line
        return [*super().names, "typical_spread", "spread", "group_scale", "departure", *line]

    def declare(self, model: pm.Model) -> tuple[Any, dict[str, Any]]:
        import pymc as pm
        import pytensor.tensor as pt

        weights, custom = super().declare(model)
        shared = model["present"] * model["shared"] if self.has_shared else pt.zeros(self.edges)
        pm.Deterministic("shared_weight", shared, dims="edge")
        typical = pm.LogNormal("typical_spread", *self._pool_priors[TYPICAL_SPREAD])
        spread = pm.LogNormal("spread", pt.log(typical), EDGE_SPREAD, dims="edge")
        scale = pm.LogNormal("group_scale", 0, GROUP_SPREAD, dims="group")
        weights += scale[:, None] * spread * pm.Normal("departure", dims=("group", "edge"))
        if self._has_line:
            rate = pm.Beta("trends_rate", *self._pool_priors[TRENDS_RATE])
            size = pm.LogNormal("change_sd", *self._pool_priors[CHANGE_SD])
            trends = pm.Bernoulli("trends", rate, dims="edge")
            slope = trends * pm.Normal("change", 0, size, dims="edge")
            weights += self._places[:, None] * pm.Deterministic("slope", slope, dims="edge")
        return weights, custom

    def start(self, weights: Floats, rng: np.random.Generator) -> Point:
        """Every group starts at its own `weights`, and the chains at different spreads."""
        pool = self._fresh_pool(rng)
        pool.slopes[:] = 0
        if self.has_shared:
            pool.departures[:] = (weights - weights.mean(axis=0)).T
        return super().start(weights, rng) | self._values(pool, rng)

    def redraw_rest(self, prior: PriorArrays, rng: np.random.Generator) -> None:
        assert isinstance(prior, PooledArrays)
        prior.pool = self._fresh_pool(rng)

    def from_point(self, point: Point, custom: dict[str, Floats]) -> tuple[Floats, PriorArrays]:
        parts, plain = super().from_point(point, custom)
        learnt, slopes = np.full(3, 0.5), np.zeros(self.edges)
        learnt[TYPICAL_SPREAD] = np.exp(point["typical_spread_log__"])
        if self._has_line:
            learnt[TRENDS_RATE] = expit(point["trends_rate_logodds__"])
            learnt[CHANGE_SD] = np.exp(point["change_sd_log__"])
            slopes += point["trends"] * point["change"]
        scales, spreads = np.exp(point["group_scale_log__"]), np.exp(point["spread_log__"])
        prior = PooledArrays(*plain)
        prior.pool = self._pool(learnt, scales, spreads, slopes, point["departure"])
        return parts, prior

    def finish(
        self, parts: Floats, prior: PriorArrays, rng: np.random.Generator
    ) -> tuple[Point, Draw]:
        assert isinstance(prior, PooledArrays)
        pool, (point, draw) = prior.pool, super().finish(parts, prior, rng)
        draw["edge_weight"] += pool.departures.T + np.outer(self._places, pool.slopes)
        further = {
            "shared_weight": point.get("present", 0) * point.get("shared", np.zeros(self.edges)),
            "group_scale": pool.scales,
            "spread": pool.spreads,
            "slope": pool.slopes,
        }
        return point | self._values(pool, rng), draw | {name: further[name] for name in self.dims}

    def _pool(
        self, learnt: Floats, scales: Floats, spreads: Floats, slopes: Floats, standard: Floats
    ) -> PoolArrays:
        departures = np.ascontiguousarray((standard * spreads * scales[:, None]).T)
        return PoolArrays(
            self._pool_priors, learnt, self._places, scales, spreads, slopes, departures
        )

    def _fresh_pool(self, rng: np.random.Generator) -> PoolArrays:
        learnt = np.array([
            rng.beta(a, b) if row == TRENDS_RATE else rng.lognormal(a, b)
            for row, (a, b) in enumerate(self._pool_priors)
        ])  # fmt: skip
        trends = rng.random(self.edges) < learnt[TRENDS_RATE] * self._has_line
        return self._pool(
            learnt,
            rng.lognormal(0, GROUP_SPREAD, self.groups),
            rng.lognormal(math.log(learnt[TYPICAL_SPREAD]), EDGE_SPREAD, self.edges),
            trends * rng.normal(0, learnt[CHANGE_SD], self.edges),
            rng.standard_normal((self.groups, self.edges)),
        )

    def _values(self, pool: PoolArrays, rng: np.random.Generator) -> Point:
        point: Point = {
            "typical_spread_log__": np.array(math.log(pool.learnt[TYPICAL_SPREAD])),
            "spread_log__": np.log(pool.spreads),
            "group_scale_log__": np.log(pool.scales),
            "departure": np.ascontiguousarray((pool.departures / pool.scales).T / pool.spreads),
        }
        if self._has_line:
            unused = rng.normal(0, pool.learnt[CHANGE_SD], self.edges)
            point["trends_rate_logodds__"] = np.array(logit(pool.learnt[TRENDS_RATE]))
            point["change_sd_log__"] = np.array(math.log(pool.learnt[CHANGE_SD]))
            point["trends"] = (pool.slopes != 0).astype(np.int64)
            point["change"] = np.where(point["trends"], pool.slopes, unused)
        return point


def _typical(stated: Any, otherwise: float) -> float:
    """One number for a parameter of `Priors`. A custom one's cannot be known."""
    match stated:
        case Beta(a, b):
            return a / (a + b)
        case LogNormal(median, _):
            return median
    return otherwise if callable(stated) else float(np.mean(stated))
