"""The measures of one data set, against those of its true networks."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from bayesnet.bayes.fit import fit_separately
from bayesnet.bayes.measures import posterior_measures
from bayesnet.families.estimator import fit_groups
from bayesnet.families.latent_normal.simulator import implied_correlations
from bayesnet.measures.catalogue import measures_of
from bayesnet.measures.contrasts import both_sides, contrasted
from bayesnet.measures.noise import Measures
from bayesnet.numerics.arrays import Flags, Floats, to_edges
from bayesnet.numerics.parallel import Running
from bayesnet.resampling.permutation import permutation_test
from bayesnet.settings import make_settings
from bayesnet.simulation.study import Study
from benchmarks.calibration.many_truths import ManyGroups, Parts
from benchmarks.calibration.truths import RealShaped, drawn_answers, real_groups, yes_no_states

COLUMNS = (
    "constraint", "density", "path_length", "clustering", "predictability", "blocks", "own",
    "similarity", "distance", "any",
)  # fmt: skip
ROWS = ("false alarms", "coverage", "coverage of values")
_SERIAL = Running(n_jobs=1)


@dataclass(frozen=True)
class TwoNetworks:
    """Two real groups' answer levels. The first has its own network.

    The `second` has its "own", the first's with the items "shuffled", which leaves every measure
    but the blocks as it is, or the first's made "looser" by a tenth of every edge.
    """

    survey: str
    sizes: tuple[int, int]
    second: str

    def draw(self, folder: Path, rng: np.random.Generator) -> Study:
        groups = real_groups(folder, self.survey)
        first, order = groups[0].network, rng.permutation(len(groups[0].network))
        others = {
            "own": groups[1].network,
            "shuffled": first[order][:, order],
            "looser": 0.9 * first,
        }
        networks = np.array([first, others[self.second]])
        answers = [
            drawn_answers(group, network, rng.standard_normal((size, len(first))), "", rng)
            for group, network, size in zip(groups, networks, self.sizes, strict=True)
        ]
        categories = np.array([len(below) + 1 for below in groups[0].shares])
        return Study(networks, categories, np.concatenate(answers), np.repeat([0, 1], self.sizes))


@dataclass(frozen=True)
class Measured:
    """The items' two halves are communities. Scores follow the groups' order."""

    truth: TwoNetworks | RealShaped | ManyGroups | Parts
    contrast: str = "pairs"

    def events(
        self, folder: Path, permutations: int, draws: int | None, rng: np.random.Generator
    ) -> dict[str, dict[str, Flags]]:
        """By row and column. Without `draws` there is no posterior."""
        study = self.truth.draw(folder, rng)
        sample, scores = study.sample(), range(len(study.networks))
        p, line = len(sample.items), (scores, "score") * (self.contrast in ("trend", "scores"))
        items = tuple(replace(x, community="ab"[j < p / 2]) for j, x in enumerate(sample.items))
        sample = replace(sample, items=items).contrasted_by(self.contrast, *line)
        settings = make_settings(sample, permutations=permutations, draws=draws, chains=2)
        measures = measures_of(sample, settings.rope, {"own": _leading_eigenvalue})
        values, effects = self._true(study, measures)
        equal = np.abs(effects - np.equal(measures.rows, "similarity")[:, None]) < 1e-6

        observed = fit_groups(sample, settings.estimator(sample))
        tested = permutation_test(
            sample, settings, observed, rng, _SERIAL, nodes=False, measures=measures
        ).measures
        alarms = _by_column(measures, tested.p <= settings.alpha, equal)
        events = {ROWS[0]: alarms}
        if equal.any():
            alarms["any"] = np.any(tested.adjusted[equal] <= settings.alpha)
        if draws:
            wide = fit_separately(sample, settings, rng, _SERIAL, tempered=False).draws
            found = posterior_measures(measures, settings, wide["edge_weight"], rng, _SERIAL)
            events[ROWS[1]] = _covered(measures, effects, *found.effects[1:])
            if study.networks.any():
                events[ROWS[2]] = _covered(measures, values.T, *found.values[1:].mT)
        return events

    def _true(self, study: Study, measures: Measures) -> tuple[Floats, Floats]:
        """(group, measure) values and (row, contrast) effects. Scatter has no trend of its own."""
        sample, edges = measures.sample, study.edges
        correlations = np.array([_correlations(study, network) for network in study.networks])
        values = np.nan_to_num(measures.unlinked(measures.of_networks(edges, correlations)))
        a, b = both_sides(sample, edges)
        if self.contrast == "scores" or np.allclose(a, b):
            none = np.equal(measures.rows, "similarity")[:, None]
            return values, none * np.ones(len(a))
        similarity = [np.corrcoef(*pair)[0, 1] for pair in zip(a, b, strict=True)]
        distance = np.sqrt(np.mean((a - b) ** 2, axis=1))
        return values, np.vstack([contrasted(sample, values).T, similarity, distance])


def _leading_eigenvalue(network: pd.DataFrame) -> float:
    return np.linalg.eigvalsh(network.to_numpy())[-1]


def _correlations(study: Study, network: Floats) -> Floats:
    if study.categories.max() > 2:
        return to_edges(implied_correlations(network))
    rates = pd.DataFrame(study.answers).groupby(study.group).mean().mean().to_numpy()
    states, mass = yes_no_states(network, rates)
    covariance = np.cov(states.T, aweights=mass)
    return to_edges(covariance / np.sqrt(np.outer(covariance.diagonal(), covariance.diagonal())))


def _covered(measures: Measures, true: Floats, low: Floats, high: Floats) -> dict[str, Flags]:
    return _by_column(measures, (low - 1e-9 <= true) & (true <= high + 1e-9), ~np.isnan(low))


def _by_column(measures: Measures, events: Flags, counted: Flags) -> dict[str, Flags]:
    columns = np.array([x if x in COLUMNS else "blocks" for x in measures.rows[: len(events)]])
    return {name: events[counted & (columns == name)[:, None]] for name in set(columns.tolist())}
