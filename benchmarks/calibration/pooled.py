"""One data set of many groups through the pooled posterior, once for each contrast."""

from copy import deepcopy
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from bayesnet.bayes.fit import fit_separately, measured, refit_sparse
from bayesnet.bayes.overall import overall_probability
from bayesnet.bayes.priors import resolve_priors
from bayesnet.bayes.summaries import edge_columns, intervals, judged_weights
from bayesnet.comparison.group_tables import heterogeneity_table, with_posterior_variation
from bayesnet.comparison.posterior_tables import node_columns
from bayesnet.comparison.tables import with_verdicts
from bayesnet.families.estimator import fit_groups
from bayesnet.measures.contrasts import contrasted, each_contrast
from bayesnet.numerics.arrays import Flags, Floats
from bayesnet.numerics.parallel import Running
from bayesnet.resampling.permutation import permutation_test
from bayesnet.settings import make_settings
from bayesnet.survey.sample import Sample
from benchmarks.calibration.cells import Cell
from benchmarks.calibration.many import contrasted_samples
from benchmarks.calibration.many_truths import ManyGroups
from benchmarks.calibration.tables import Counts, rate

_SERIAL = Running(n_jobs=1)


def pooled_counts(cell: Cell, folder: Path, rng: np.random.Generator) -> dict[str, Counts]:
    """The cell's engines are contrasts, and heterogeneity. No finding is judged for fragility."""
    before, study = deepcopy(rng), cell.scenario.draw(folder, rng)
    line = study.edges  # Where groups are the units, their scatter is no part of the truth.
    if isinstance(cell.scenario, ManyGroups) and cell.scenario.scatter:
        line = replace(cell.scenario, scatter=0).draw(folder, before).edges
    samples, counts, wide = contrasted_samples(study), {}, None
    settings = make_settings(samples["rest"], draws=cell.draws, chains=2)
    for name in (x for x in cell.engines if x in samples):
        sample = samples[name]
        if wide is None or sample.unknown is not None:
            wide = fit_separately(sample, settings, rng, _SERIAL)
        priors, own = resolve_priors(None, sample, settings.model), wide.draws["edge_weight"]
        sparse, _ = refit_sparse(sample, settings, priors, wide.likelihood, rng, _SERIAL)
        edges = _judged(edge_columns(sample, settings, judged_weights(sample, sparse), own))
        truth = line if name == "scores" else study.edges
        differences = contrasted(sample, truth).ravel()
        own_part = np.ravel(list(each_contrast(sample, truth, own=True)))
        real = _beyond(own_part, settings.rope) & (edges["post_mean"] * own_part > 0)
        overall, _ = overall_probability(sample, own, wide.shapes, wide.group_df)
        counts[name] = _findings(_found(edges, "bayes"), real, _beyond(own_part, settings.rope)) | {
            "headline": rate(overall >= 1 - cell.alpha),
            "coverage": rate(_covers(edges["post_low"], edges["post_high"], differences)),
        }
        if cell.name.endswith("same"):
            networks = measured(sample, settings, sparse, own, _SERIAL)[0]
            nodes = _judged(node_columns(sample, settings, networks))
            counts[name]["any centrality"] = rate(_found(nodes, "bayes").any())
        if name == "rest":
            fits = fit_groups(sample, settings.estimator(sample))
            lasso, tested = np.array([fit.edges for fit in fits]), None
            if "heterogeneity, resampled" in cell.engines:
                resampled = replace(settings, permutations=cell.permutations)
                tested = permutation_test(sample, resampled, fits, rng, _SERIAL, nodes=False)
            table = heterogeneity_table(sample, lasso, tested, cell.alpha)
            table = with_posterior_variation(table, sample, settings, sparse["edge_weight"], own)
            counts |= _variation(table, _true_sd(sample, study.edges, own), settings.rope)
            if study.edges.any():
                counts[name] |= _errors(sparse["edge_weight"], lasso, study.edges)
    return {name: counts[name] for name in cell.engines}


def _judged(columns: dict[str, Floats]) -> pd.DataFrame:
    table = pd.DataFrame({name: values.ravel() for name, values in columns.items()})
    sizes = {"effect": "post_mean", "effect_low": "post_low", "effect_high": "post_high"}
    sized = {name: table[source] for name, source in sizes.items()}
    return with_verdicts(table.assign(**sized, difference=0.0, p_adjusted=np.nan), 0.05)


def _found(table: pd.DataFrame, engine: str) -> Flags:
    return table["verdict"].isin(["both", f"{engine}_only"]).to_numpy()


def _beyond(truth: Floats, rope: float) -> Flags:
    """Where nearly everything differs, a claim within the rope is false."""
    differs = np.abs(truth) > 1e-9
    return np.abs(truth) > rope if differs.mean() > 0.5 else differs


def _covers(low: Floats, high: Floats, truth: Floats) -> Flags:
    return np.asarray((low <= truth + 1e-9) & (truth - 1e-9 <= high))


def _findings(found: Flags, right: Flags, real: Flags) -> Counts:
    return {
        "any discovery": rate(found.any()),
        "FDR": (float((found & ~right).sum() / max(found.sum(), 1)), 1),
        "power": rate((found & right)[real]),
    }


def _true_sd(sample: Sample, edges: Floats, wide: Floats) -> Floats:
    """Each group counts by its precision."""
    weights = 1 / wide.var(axis=(0, 1), dtype=float)
    if sample.unknown is not None:
        weights[sample.unknown] = 0
    return np.sqrt([np.cov(x, aweights=w) for x, w in zip(edges.T, weights.T, strict=True)])


def _variation(table: pd.DataFrame, truth: Floats, rope: float) -> dict[str, Counts]:
    real = _beyond(truth, rope / 2)
    covered = rate(_covers(table["sd_low"], table["sd_high"], truth))
    return {
        "heterogeneity": _findings(_found(table, "bayes"), real, real) | {"coverage": covered},
        "heterogeneity, resampled": _findings(_found(table, "permutation"), real, real),
    }


def _errors(pooled: Floats, lasso: Floats, truth: Floats) -> Counts:
    mean, low, high = intervals(pooled, 0.95).values()
    return {
        "pooled error over lasso's": (np.linalg.norm(mean - truth), np.linalg.norm(lasso - truth)),
        "coverage of pooled edges": rate(_covers(low, high, truth)),
    }
