"""One real-shaped data set through a whole comparison, to counts of what it claims."""

import numpy as np

from bayesnet.bayes.priors import resolve_priors
from bayesnet.comparison.run import run_comparison
from bayesnet.numerics.parallel import Running
from bayesnet.settings import make_settings
from bayesnet.simulation.study import Study
from benchmarks.calibration.cells import Cell
from benchmarks.calibration.tables import Counts, rate


def compared(cell: Cell, study: Study, posterior: bool, seed: int) -> dict[str, Counts]:
    """A fragile finding is no claim. Where every edge differs, a claim within the rope is false."""
    sample = study.sample()
    settings = make_settings(
        sample, seed, method="both" if posterior else "permutation", alpha=cell.alpha,
        permutations=cell.permutations, draws=cell.draws, chains=2,
    )  # fmt: skip
    priors = resolve_priors(None, sample, settings.model)
    result = run_comparison(sample, settings, priors, Running(n_jobs=1))
    edges, tests, truth = result.edges, result.tests, study.edges[0] - study.edges[1]
    real = np.abs(truth) > (settings.rope if truth.all() else 0)
    verdict = tests.at["overall", "verdict"]

    def findings(engine: str, direction: np.ndarray) -> Counts:
        found = edges["verdict"].isin(["both", f"{engine}_only"]).to_numpy()
        if not truth.any():
            return {"any discovery": rate(found.any())}
        right = found & real & (direction * truth >= 0)
        return {
            "FDR": (float((found & ~right).sum() / max(found.sum(), 1)), 1),
            "power": rate(right[real]),
            "fragile": rate(edges["verdict"][real] == "fragile"),
        }

    direction = edges["post_mean" if posterior else "difference"].to_numpy()
    counts = {
        "permutation": findings("permutation", direction)
        | {
            "headline": rate(result.differs),
            "fragile headline": rate(verdict == "fragile"),
            "constraint": rate(tests.at["constraint", "verdict"] == "differs"),
            "any measure": rate(tests.query("kind != 'test'")["verdict"].eq("differs").any()),
            "structure": rate(tests.at["structure", "p_value"] <= cell.alpha),
        }
    }
    if posterior:
        sure = tests.at["overall", "prob_differs"] >= 1 - cell.alpha
        covered = (edges["effect_low"] <= truth) & (truth <= edges["effect_high"])
        counts["posterior"] = findings("bayes", direction) | {
            "headline": rate(sure and verdict != "fragile"),
            "coverage of findings": rate(
                covered[~edges["verdict"].isin(["undecided", "equivalent"])]
            ),
            "coverage": rate(
                ((edges["post_low"] <= truth) & (truth <= edges["post_high"])).to_numpy()
            ),
        }
    return counts
