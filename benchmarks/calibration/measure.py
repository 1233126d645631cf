"""One data set of a cell, through each engine, to counts of what went right and wrong."""

import time
import zlib
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from bayesnet.bayes.fit import refit_sparse
from bayesnet.bayes.priors import resolve_priors
from bayesnet.bayes.summaries import discoveries, edge_columns
from bayesnet.bayes.wide import fit_wide
from bayesnet.errors import InputError
from bayesnet.families.estimator import fit_groups
from bayesnet.measures.contrasts import both_sides
from bayesnet.numerics.arrays import Flags, Floats
from bayesnet.numerics.parallel import Running
from bayesnet.resampling.permutation import permutation_test
from bayesnet.settings import Settings, make_settings
from bayesnet.simulation.study import draw_study
from bayesnet.survey import prepare
from bayesnet.survey.sample import Sample
from benchmarks.calibration.cells import Cell

Counts = dict[str, tuple[float, int]]  # A rate's numerator and denominator.

_SERIAL = Running(n_jobs=1)
_TESTS: dict[str, dict[str, Any]] = {
    "aligned": {},
    "plain": {"scheme": "plain"},
    "plain-bh": {"scheme": "plain", "adjust": "bh", "permutations": 3000},
}


def measure(cell: Cell, index: int, data: Path | None) -> dict[str, Any]:
    """The cell's name and the index fix every random number. Engines see the same data set."""
    started = time.process_time()
    rng = np.random.default_rng([zlib.crc32(cell.name.encode()), index])
    line: dict[str, Any] = {"cell": cell.name, "index": index, "engines": {}}
    try:
        sample, networks = _dataset(cell, data, rng)
    except InputError as refusal:
        return line | {"refused": str(refusal), "seconds": 0.0}
    settings = make_settings(sample, permutations=cell.permutations, draws=cell.draws, chains=2)
    first, second = both_sides(sample, networks)
    truth = first - second
    for engine, stream in zip(cell.engines, rng.spawn(len(cell.engines)), strict=True):
        if engine == "posterior":
            if index % cell.posterior_every:
                continue
            counts = _posterior(sample, settings, truth, stream)
        else:
            tested = replace(settings, **_TESTS[engine])
            counts = _permutations(sample, tested, truth, first != 0, stream)
        line["engines"][engine] = counts
    return line | {"seconds": round(time.process_time() - started, 3)}


def _dataset(cell: Cell, data: Path | None, rng: np.random.Generator) -> tuple[Sample, Floats]:
    """The sample, and the true (group, edge) networks as far as they are known."""
    if cell.scenario is None:
        assert data is not None
        party = (
            pd.read_csv(data / "nonvoters.csv").copy().query("strong_party == 'Strong Democrat'")
        )
        halves = party.assign(half=np.array(["a", "b"])[rng.permutation(len(party)) % 2])
        sample = prepare(halves, "half", items=["Q2_*", "Q8_*"], missing=[-1])
        return sample, np.zeros((2, len(sample.tested)))
    study = draw_study(cell.scenario, rng)
    sample = study.sample()
    if cell.scenario.model == "ordinal" and (study.categories == 2).all():
        # These were cut from latent scores, so they are analysed as types="ordinal" would.
        sample = replace(sample, items=tuple(replace(i, kind="ordinal") for i in sample.items))
    return sample, study.edges


def _rate(events: Flags) -> tuple[float, int]:
    return int(np.sum(events)), int(np.size(events))


def _findings(found: Flags, differs: Flags) -> Counts:
    if not differs.any():
        return {"any discovery": _rate(found.any())}
    false_share = float((found & ~differs).sum() / max(found.sum(), 1))
    return {"FDR": (false_share, 1), "power": _rate(found[differs])}


def _permutations(
    sample: Sample, settings: Settings, truth: Floats, present: Flags, rng: np.random.Generator
) -> Counts:
    observed = fit_groups(sample, settings.estimator(sample))
    result = permutation_test(sample, settings, observed, rng, _SERIAL, nodes=False)
    structure, strength = result.omnibus_p[:2] <= settings.alpha
    counts = _findings(result.edge_adjusted <= settings.alpha, truth != 0)
    if truth.any():
        return counts
    return counts | {
        "structure": _rate(structure),
        "global strength": _rate(strength),
        "non-zero edges": _rate(result.edge_p[present] <= settings.alpha),
    }


def _posterior(
    sample: Sample, settings: Settings, truth: Floats, rng: np.random.Generator
) -> Counts:
    priors = resolve_priors(None, sample, settings.model)
    wide = fit_wide(sample, settings, rng, _SERIAL)
    sparse, _ = refit_sparse(sample, settings, priors, wide.likelihood, rng, _SERIAL)
    columns = edge_columns(sample, settings, sparse["edge_weight"], wide.draws["edge_weight"])
    covered = (columns["post_low"] <= truth) & (truth <= columns["post_high"])
    equivalent = columns["prob_equivalent"] >= 1 - settings.alpha
    return _findings(discoveries(columns["prob_differs"], settings.alpha), truth != 0) | {
        "coverage": _rate(covered),
        "coverage of differences": _rate(covered[truth != 0]),
        "called equivalent": _rate(equivalent[truth != 0]),
    }
