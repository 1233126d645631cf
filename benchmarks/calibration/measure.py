"""One data set of a cell, through each engine, to counts of what went right and wrong."""

import time
import zlib
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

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
from bayesnet.simulation.scenario import Scenario
from bayesnet.simulation.study import draw_study
from bayesnet.survey.sample import Sample
from benchmarks.calibration.cells import Cell
from benchmarks.calibration.many import by_contrast
from benchmarks.calibration.measured import Measured
from benchmarks.calibration.pooled import pooled_counts
from benchmarks.calibration.real import compared
from benchmarks.calibration.tables import Counts, rate

_SERIAL = Running(n_jobs=1)
_TESTS: dict[str, dict[str, Any]] = {
    "aligned": {},
    "plain": {"scheme": "plain"},
    "plain-bh": {"scheme": "plain", "adjust": "bh", "permutations": 3000},
}


def measure(cell: Cell, index: int, data: Path | None) -> dict[str, Any]:
    """The cell's name and the index fix every random number. Engines see the same data set."""
    started = time.process_time()
    rng = np.random.default_rng([zlib.crc32((cell.stream or cell.name).encode()), index])
    line: dict[str, Any] = {"cell": cell.name, "index": index, "engines": {}}
    posterior = (index + 1) % cell.posterior_every == 0
    try:
        if isinstance(cell.scenario, Measured):
            events = cell.scenario.events(
                data, cell.permutations, posterior * cell.draws or None, rng
            )
            line["engines"] = {x: {y: rate(own[y]) for y in own} for x, own in events.items()}
        elif isinstance(cell.scenario, Scenario):
            line["engines"] = _by_engine(cell, *_simulated(cell.scenario, rng), posterior, rng)
        elif cell.name.startswith("pooled/"):
            line["engines"] = pooled_counts(cell, data, rng)
        elif cell.name.startswith("many/"):
            seed = int(rng.integers(2**53))
            line["engines"] = by_contrast(cell, cell.scenario.draw(data, rng), seed)
        else:
            seed = int(rng.integers(2**53))
            line["engines"] = compared(cell, cell.scenario.draw(data, rng), posterior, seed)
    except InputError as refusal:
        line["refused"] = str(refusal)
    return line | {"seconds": round(time.process_time() - started, 3)}


def _by_engine(
    cell: Cell, sample: Sample, networks: Floats, posterior: bool, rng: np.random.Generator
) -> dict[str, Counts]:
    """Each engine alone, before any finding is judged for fragility."""
    settings = make_settings(sample, permutations=cell.permutations, draws=cell.draws, chains=2)
    first, second = both_sides(sample, networks)
    truth = first - second
    counts = {}
    for engine, stream in zip(cell.engines, rng.spawn(len(cell.engines)), strict=True):
        if engine != "posterior":
            tested = replace(settings, **_TESTS[engine])
            counts[engine] = _permutations(sample, tested, truth, first != 0, stream)
        elif posterior:
            counts[engine] = _posterior(sample, settings, truth, stream)
    return counts


def _simulated(scenario: Scenario, rng: np.random.Generator) -> tuple[Sample, Floats]:
    """The sample, and the true (group, edge) networks."""
    study = draw_study(scenario, rng)
    sample = study.sample()
    if scenario.model == "ordinal" and (study.categories == 2).all():
        # These were cut from latent scores, so they are analysed as types="ordinal" would.
        sample = replace(sample, items=tuple(replace(i, kind="ordinal") for i in sample.items))
    return sample, study.edges


def _findings(found: Flags, differs: Flags) -> Counts:
    if not differs.any():
        return {"any discovery": rate(found.any())}
    false_share = float((found & ~differs).sum() / max(found.sum(), 1))
    return {"FDR": (false_share, 1), "power": rate(found[differs])}


def _permutations(
    sample: Sample, settings: Settings, truth: Floats, present: Flags, rng: np.random.Generator
) -> Counts:
    observed = fit_groups(sample, settings.estimator(sample))
    result = permutation_test(sample, settings, observed, rng, _SERIAL, nodes=False)
    structure, strength, overall = result.omnibus_p <= settings.alpha
    counts = _findings(result.edge_adjusted <= settings.alpha, truth != 0)
    counts["headline"] = rate(overall)
    if truth.any():
        return counts
    return counts | {
        "structure": rate(structure),
        "global strength": rate(strength),
        "non-zero edges": rate(result.edge_p[present] <= settings.alpha),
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
        "coverage": rate(covered),
        "coverage of differences": rate(covered[truth != 0]),
        "called equivalent": rate(equivalent[truth != 0]),
    }
