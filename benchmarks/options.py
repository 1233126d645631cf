"""Error rates of the test of communities and of Spearman networks, on real-shaped truths.

python -m benchmarks.options communities --data FOLDER
"""

import argparse
import zlib
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from bayesnet.bayes.wide import fit_wide
from bayesnet.communities import STARTS, Pooling
from bayesnet.families.estimator import fit_groups
from bayesnet.families.latent_normal.estimation.ranks import spearman
from bayesnet.measures.communities import louvain
from bayesnet.numerics.arrays import Floats, to_edges
from bayesnet.numerics.parallel import Running
from bayesnet.resampling.communities import difference_p_value
from bayesnet.resampling.permutation import permutation_test
from bayesnet.settings import make_settings
from bayesnet.simulation.study import Study
from bayesnet.survey.sample import Sample
from benchmarks.calibration.truths import RealShaped

_SERIAL, _RESAMPLES = Running(1), 39
Change = Callable[[Study, np.random.Generator], Study]


def same(study: Study, rng: np.random.Generator) -> Study:
    return study


def with_gaps(study: Study, rng: np.random.Generator) -> Study:
    gone = rng.random(study.answers.shape) < 0.1
    return replace(study, answers=np.where(gone, np.nan, study.answers))


def weaker(study: Study, rng: np.random.Generator) -> Study:
    """A quarter of the second group's answers are another person's, which weakens every tie."""
    answers, second = study.answers.copy(), study.group == 1
    own = answers[second]
    answers[second] = np.where(rng.random(own.shape) < 0.25, rng.permuted(own, axis=0), own)
    return replace(study, answers=answers)


def moved(study: Study, rng: np.random.Generator) -> Study:
    """Marks a truth in which every edge differs, but the communities do not."""
    return study


def swapped(study: Study, rng: np.random.Generator) -> Study:
    """Two items of different scales change places in the second group."""
    answers, second = study.answers.copy(), np.flatnonzero(study.group == 1)[:, None]
    answers[second, [3, 7]] = answers[second, [7, 3]]
    return replace(study, answers=answers)


def unequal(study: Study) -> Sample:
    """The second group is cut to a quarter of the first."""
    kept = slice(len(study.group) * 5 // 8)
    names = ("answers", "group", "weights", "person", "cluster")
    rows = {x: getattr(study, x)[kept] for x in names if getattr(study, x) is not None}
    return replace(study, **rows).sample()


def communities(sample: Sample, truth: RealShaped, data: Path, rng: np.random.Generator) -> float:
    settings = make_settings(sample)
    pooling = Pooling(sample, settings, settings.estimator(sample))
    observed = fit_groups(sample, pooling.estimator)
    return difference_p_value(pooling, observed, _RESAMPLES, rng, _SERIAL) <= settings.alpha


def rank_test(sample: Sample, truth: RealShaped, data: Path, rng: np.random.Generator) -> float:
    settings = make_settings(sample, correlation="spearman", permutations=_RESAMPLES)
    observed = fit_groups(sample, settings.estimator(sample))
    found = permutation_test(sample, settings, observed, rng, _SERIAL, nodes=False)
    return found.overall_p <= settings.alpha


@cache
def _rank_differences(survey: str, data: Path) -> Floats:
    study, networks = RealShaped(survey, 200_000).draw(data, np.random.default_rng(0)), []
    for answers in np.split(study.answers, 2):
        precision = np.linalg.inv(spearman(answers, np.ones(len(answers))))
        scale = np.sqrt(precision.diagonal())
        networks.append(to_edges(-precision / np.outer(scale, scale)))
    return np.subtract(*networks)


def rank_coverage(sample: Sample, truth: RealShaped, data: Path, rng: np.random.Generator) -> float:
    settings = make_settings(sample, correlation="spearman", draws=300, chains=2)
    draws = fit_wide(sample, settings, rng, _SERIAL).draws["edge_weight"]
    low, high = np.quantile(draws[:, :, 0] - draws[:, :, 1], [0.025, 0.975], axis=(0, 1))
    true = _rank_differences(truth.survey, data)
    return float(np.mean((low <= true) & (true <= high)))


_RANKED: list[tuple[str, str, Change]] = [
    ("ess", "", same), ("gss", "", same), ("bfi-15", "", with_gaps), ("bfi-15", "weights", same),
    ("ess", "clusters", same), ("ess", "pairs", same),
]  # fmt: skip
_GROUPED: list[tuple[str, str, Change]] = [
    ("ess", "", same), ("gss", "weights", same), ("anes", "", same), ("bfi-15", "", weaker),
    ("ess", "", weaker), ("bfi-15", "", moved), ("bfi-15", "", swapped),
]  # fmt: skip
STUDIES = {
    "communities": (communities, _GROUPED),
    "spearman-test": (rank_test, _RANKED),
    "spearman-coverage": (rank_coverage, _RANKED),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", choices=STUDIES)
    parser.add_argument("--data", type=Path, required=True, help="The folder of public surveys.")
    parser.add_argument("--datasets", type=int, default=100)
    given = parser.parse_args()
    measure, cells = STUDIES[given.study]
    for survey, design, change in cells:
        name, found = f"{survey} {design} {change.__name__}", []
        truth = RealShaped(survey, 800, design=design, noise=0.04 * (change is moved))
        for rng in np.random.default_rng(zlib.crc32(name.encode())).spawn(given.datasets):
            study = truth.draw(given.data, rng)
            while change is moved and np.ptp([louvain(x, STARTS) for x in study.networks], 0).any():
                study = truth.draw(given.data, rng)
            sample = unequal(change(study, rng))
            found.append(measure(sample, truth, given.data, rng))
        print(f"{name:28} {np.mean(found):.3f} of {len(found)}", flush=True)


if __name__ == "__main__":
    main()
