"""One data set of many groups through the permutation tests, once for each contrast."""

import numpy as np

from bayesnet.families.estimator import fit_groups
from bayesnet.measures.contrasts import contrasts_of
from bayesnet.numerics.parallel import Running
from bayesnet.resampling.permutation import permutation_test
from bayesnet.settings import make_settings
from bayesnet.simulation.study import Study
from bayesnet.survey.sample import Sample
from benchmarks.calibration.cells import Cell
from benchmarks.calibration.tables import Counts, rate


def contrasted_samples(study: Study) -> dict[str, Sample]:
    """Scores are skewed, and rise with sizes and levels."""
    sample, order = study.sample(), np.arange(len(study.labels))
    return {
        "pairs": sample.contrasted_by("pairs"),
        "rest": sample.contrasted_by("rest"),
        "trend": sample.contrasted_by("trend", order),
        "scores": sample.contrasted_by("scores", np.geomspace(1, 10, len(order))),
    }


def by_contrast(cell: Cell, study: Study, seed: int) -> dict[str, Counts]:
    """The cell's engines are contrasts."""
    samples = contrasted_samples(study)
    return {name: _counts(cell, samples[name], study, seed) for name in cell.engines}


def _counts(cell: Cell, sample: Sample, study: Study, seed: int) -> Counts:
    """Before any finding is judged for fragility. An edge is found if any contrast finds it."""
    settings = make_settings(sample, method="permutation", permutations=cell.permutations)
    observed = fit_groups(sample, settings.estimator(sample))
    rng = np.random.default_rng(seed)
    result = permutation_test(sample, settings, observed, rng, Running(n_jobs=1), nodes=False)
    found = result.edge_adjusted <= cell.alpha
    structure, strength, overall = result.omnibus_p <= cell.alpha
    counts: Counts = {"headline": rate(overall)}
    if cell.name.endswith("same"):
        if result.heterogeneity and sample.contrast == "rest":
            counts["any edge varies"] = rate(result.heterogeneity.p_adjusted.min() <= cell.alpha)
        return counts | {
            "structure": rate(structure),
            "global strength": rate(strength),
            "any discovery": rate(found.any()),
        }
    # What one odd group adds to the others' differences from their rest is false.
    truth = np.abs([contrast.own(study.edges) for contrast in contrasts_of(sample)])
    real = truth > (2 * settings.rope if truth.all() else 1e-9)
    if (alike := ~real.any(axis=1)).sum() > 1:
        counts["alike called different"] = rate(
            (result.overall_adjusted[alike] <= cell.alpha).any()
        )
    return counts | {
        "FDR": (float((found & ~real).sum() / max(found.sum(), 1)), 1),
        "power": rate((found & real).any(axis=0)[real.any(axis=0)]),
    }
