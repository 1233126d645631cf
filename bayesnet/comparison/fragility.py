"""Which findings survive allowing for careless answers and response styles."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import ndtri

from bayesnet.careless.allowance import Step, allow
from bayesnet.careless.tables import group_table
from bayesnet.families.estimator import Fit
from bayesnet.measures.noise import Measures
from bayesnet.numerics.arrays import Flags, Floats
from bayesnet.numerics.blas import one_blas_thread
from bayesnet.numerics.parallel import Running
from bayesnet.resampling.permutation import PermutationResult, permutation_test
from bayesnet.resampling.pvalues import resamples_needed
from bayesnet.results import Comparison

_TABLES = ("tests", "contrasts", "edges", "sets", "nodes", "heterogeneity")
_SLACK = 0.5  # Standard errors by which the score behind a posterior finding may fall.
_BEYOND_THE_LINE = 10  # Resamples, when they are drawn for this alone.


def with_fragility(
    result: Comparison,
    observed: list[Fit],
    tested: PermutationResult | None,
    rng: np.random.Generator,
    running: Running,
    measures: Measures | None = None,
) -> Comparison:
    """Without `tested`, resamples are drawn from `rng` if there is any finding to judge."""
    sample, settings = result.sample, result.settings
    if not settings.robustness:
        return result
    with one_blas_thread():
        allowance = allow(sample, settings, observed, running)
    result = replace(result, careless=group_table(sample, allowance.groups))
    tables = {x: table.copy() for x in _TABLES if (table := getattr(result, x)) is not None}
    found = {name: _is_finding(table) for name, table in tables.items()}
    if not (allowance.steps or allowance.doubt) or not _any(found):
        return result
    if tested is None and result.null is None:
        count = _BEYOND_THE_LINE * (resamples_needed(1, settings.alpha) + 1) - 1
        settings = replace(settings, permutations=count, scheme="aligned", adjust="fdr")
    given = tested or permutation_test(sample, settings, observed, rng, running, measures=measures)

    def lost(step: Step, among: dict[str, Flags]) -> dict[str, Flags]:
        """Those of `among` that the step does not leave standing. They get its reason."""
        if not _any(among):
            return among
        standing = _standing(result, given, given.retest(step.fits))
        fallen = {name: among[name] & ~standing[name] for name in among}
        for name, rows in fallen.items():
            tables[name].loc[rows, "reason"] = step.reason
        return fallen

    if allowance.steps:
        fragile = lost(allowance.steps[-1], found)
        for step in allowance.steps[-2::-1]:  # so that the first to lose a finding explains it
            lost(step, fragile)
        for name, rows in fragile.items():
            tables[name].loc[rows, "verdict"] = "fragile"
            found[name] = found[name] & ~rows
    if allowance.doubt:
        lost(allowance.doubt, found)
    return replace(result, **tables)


def _is_finding(table: pd.DataFrame) -> Flags:
    return ~table["verdict"].isin(["undecided", "equivalent", "fragile"]).to_numpy()


def _any(rows: dict[str, Flags]) -> bool:
    return any(own.any() for own in rows.values())


def _standing(
    result: Comparison, given: PermutationResult, allowed: PermutationResult
) -> dict[str, Flags]:
    """For each row of each table: whether a finding there would survive."""
    alpha = result.settings.alpha
    # Where an artefact is all of a pair's difference, nothing is left to place in an edge or item.
    is_whole = (given.overall_adjusted <= alpha) & (allowed.overall_adjusted > alpha)

    def local(table: pd.DataFrame, adjusted: Floats, before: Floats, after: Floats) -> Flags:
        side = np.sign(np.where(np.abs(before) > 1, before, table["post_mean"].fillna(0)))
        significant = (adjusted.ravel() <= alpha) & (side * after >= 0)
        clear = side * after >= -ndtri(alpha / (2 * len(table)))
        unmoved = side * (before - after) < _SLACK
        by_posterior = table["verdict"].isin(["both", "bayes_only"]).to_numpy()
        holds = significant | (by_posterior & (clear | unmoved))
        return holds & ~is_whole.repeat(len(table) // len(is_whole))

    tests = allowed.omnibus_p <= alpha
    if result.null is None:  # The posterior decided, and may see what the test does not.
        tests |= ndtri(allowed.omnibus_p) - ndtri(given.omnibus_p.clip(max=0.99)) < _SLACK
    named = allowed.edge_adjusted <= alpha
    for found in allowed.sets:
        named[found.contrast, found.edges] = True
    # Many real differences of one sign pass for yea-saying. Taking that out moves every other edge,
    # which spoils a score conditioned on them, so an edge may also stand on its own test.
    alone = (allowed.edge_p <= alpha) & (allowed.overall_adjusted <= alpha)[:, None]
    alone &= given.edge_z * allowed.edge_z > 0
    spread = given.null.nodes.std(axis=0) + 1e-12
    nodes = (x.node_differences.ravel() / spread for x in (given, allowed))
    measures = _measures_standing(result, given, allowed) & ~is_whole
    return {
        "tests": np.r_[tests, measures.any(axis=1)],
        "contrasts": np.vstack([allowed.contrast_adjusted <= alpha, measures]).ravel(),
        "edges": alone.ravel()
        | local(result.edges, allowed.edge_adjusted, given.edge_z.ravel(), allowed.edge_z.ravel()),
        "sets": np.isin(np.arange(len(result.sets)), result.edges["set"][named.ravel()]),
        "nodes": local(result.nodes, allowed.node_adjusted, *nodes),
        "heterogeneity": _variation_standing(result, given, allowed),
    }


def _variation_standing(
    result: Comparison, given: PermutationResult, allowed: PermutationResult
) -> Flags:
    table, before, after = result.heterogeneity, given.heterogeneity, allowed.heterogeneity
    alpha = result.settings.alpha
    if table is None or before is None or after is None:
        return np.zeros(0, bool)
    # The root of twice a chi-square has a standard error of 1.
    unmoved = np.sqrt(2 * before.statistic) - np.sqrt(2 * after.statistic) < _SLACK
    by_posterior = table["verdict"].isin(["both", "bayes_only"]).to_numpy()
    is_whole = given.overall_p <= alpha < allowed.overall_p
    return ((after.p_adjusted <= alpha) | (by_posterior & unmoved)) & (not is_whole)


def _measures_standing(
    result: Comparison, given: PermutationResult, allowed: PermutationResult
) -> Flags:
    """(measure, contrast): the findings that keep their direction and their evidence."""
    before, after, count = given.measures, allowed.measures, len(given.overall_adjusted)
    if before is None or after is None:
        return np.zeros((0, count), bool)
    rows = result.contrasts.tail(before.scores.size)
    side = np.where(rows["value_a"] < rows["value_b"], -1, 1).reshape(-1, count)
    holds = (after.adjusted <= result.settings.alpha) & (side * after.scores > 0)
    if result.null is None:  # The posterior decided, and may see what the test does not.
        holds |= side * (before.scores - after.scores) < _SLACK
    return holds & _is_finding(rows).reshape(-1, count)
