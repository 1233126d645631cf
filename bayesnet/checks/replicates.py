"""Answers replicated from prior and posterior draws, and what is measured on them."""

from dataclasses import dataclass

import numpy as np

from bayesnet.checks.discrepancies import interaction_scores, table_deviances
from bayesnet.checks.draws import latent_covariance, spaced
from bayesnet.comparison.outside import kept_draws
from bayesnet.families.ising.missing import fill_missing
from bayesnet.families.ising.posterior.kernels import INTERCEPT_SD
from bayesnet.families.latent_normal.posterior.latent_answers import LatentAnswers
from bayesnet.numerics.arrays import Flags, Floats, Ints, to_matrices
from bayesnet.numerics.weighted import category_shares, standard_scores
from bayesnet.records import ComparisonRecord
from bayesnet.simulation.answers import cut, ising_answers, latent_scores
from bayesnet.simulation.networks import margin

_BANDS = np.array([-1.0, 0.0, 1.0])  # a continuous item is checked in these bands of SDs
BAND_NAMES = ("below -1 SD", "-1 to 0 SD", "0 to 1 SD", "above 1 SD")


@dataclass(frozen=True, eq=False)
class GroupAnswers:
    """One group's answers as categories, and a way to replicate them from a draw."""

    answers: Floats
    categories: Ints  # 0 for a continuous item
    weights: Floats
    pairs: Flags
    ising: bool

    @property
    def bands(self) -> Ints:
        return np.where(self.categories > 0, self.categories, len(BAND_NAMES))

    def coded(self, answers: Floats) -> Floats:
        """`answers` with the real ones' gaps, and continuous items in bands."""
        gaps, continuous = np.isnan(self.answers), self.categories == 0
        answers = np.where(gaps, np.nan, answers)
        scores = standard_scores(answers[:, continuous], self.weights)
        answers[:, continuous] = np.where(gaps[:, continuous], np.nan, np.digitize(scores, _BANDS))
        return answers

    def replicate(self, edges: Floats, thresholds: Floats, rng: np.random.Generator) -> Floats:
        rows, p = self.answers.shape
        if self.ising:
            return self.coded(ising_answers(to_matrices(edges, p), thresholds, rows, rng))
        scores = latent_scores(to_matrices(edges, p), rng.standard_normal((rows, p)), rng)
        own = np.split(thresholds, np.maximum(self.categories - 1, 0).cumsum()[:-1])
        return self.coded(cut(scores, own))

    def shares(self, codes: Floats) -> Floats:
        return category_shares(codes, self.bands, self.weights)

    def misfit(
        self, codes: Floats, edges: Floats, thresholds: Floats, rng: np.random.Generator
    ) -> Floats:
        if not self.ising:
            return table_deviances(codes, self.bands, self.weights, self.pairs)
        couplings, filled = to_matrices(edges, len(thresholds)), np.nan_to_num(codes).copy()
        gaps, coefficients = np.argwhere(np.isnan(codes)).copy(), couplings + np.diag(thresholds)
        for _ in range(10):
            fill_missing(filled, gaps, coefficients, rng.random(len(gaps)))
        rates = np.nanmean(self.answers, axis=0)
        return interaction_scores(filled, couplings, thresholds, self.weights, rates)[self.pairs]


def replicate_block(
    group: GroupAnswers, draws: list[Floats], rng: np.random.Generator, count: int
) -> list[tuple[Floats, ...]]:
    """For each replicate: prior shares, posterior shares, and the replicate's misfit."""
    found: list[tuple[Floats, ...]] = []
    for pick in rng.integers(len(draws[0]), size=count):
        edges, thresholds, prior_edges, prior_thresholds = (each[pick] for each in draws)
        codes = group.replicate(edges, thresholds, rng)
        misfit = group.misfit(codes, edges, thresholds, rng)
        if group.ising:  # its statistic depends on the draw, so the real one is taken at each
            misfit -= group.misfit(group.answers, edges, thresholds, rng)
        before = group.shares(group.replicate(prior_edges, prior_thresholds, rng))
        found.append((before, group.shares(codes), misfit))
    return found


def prior_draws(
    record: ComparisonRecord, group: GroupAnswers, g: int, count: int, rng: np.random.Generator
) -> list[Floats]:
    assert record.idata is not None
    p = len(group.categories)
    edges = np.zeros((count, len(record.sample.tested)))
    if "prior" in record.idata.children:
        edges = rng.choice(spaced(kept_draws(record, "prior")["edge_weight"], g), count)
    if group.ising:
        return [edges, rng.normal(0, INTERCEPT_SD, (count, p))]
    # A design-based fit's prior is not held to positive definite networks; answers need one.
    edges = edges * [[margin(to_matrices(each, p)) > 0.001] for each in edges]
    spread = np.sqrt([latent_covariance(each, p).diagonal() for each in edges])
    nobody = LatentAnswers.of_nobody(group.categories, 1)
    return [edges, nobody.draw_thresholds(spread, rng)]
