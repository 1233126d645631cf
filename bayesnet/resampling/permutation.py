"""The permutation test: one resampling loop for every model and design."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from bayesnet.families.estimator import Fit
from bayesnet.families.scheme import NullScheme, PlainScheme
from bayesnet.measures.centrality import centralities
from bayesnet.measures.contrasts import contrasted
from bayesnet.measures.statistics import STATISTICS, global_differences
from bayesnet.messages import Message, Option
from bayesnet.numerics.arrays import Floats, Ints
from bayesnet.numerics.parallel import Running, run_blocks
from bayesnet.resampling.pvalues import (
    adjusted_p_values,
    familywise_p_values,
    p_values,
    resamples_needed,
)
from bayesnet.results import Null
from bayesnet.settings import Settings
from bayesnet.survey.sample import Note, Sample


@dataclass(frozen=True, eq=False)
class PermutationResult:
    """All of a comparison's p-values.

    Attributes
    ----------
    null : Null
        Its edge and node columns are the arrays below, flattened in C order.
    omnibus_p : (statistic,)
        The smallest adjusted p-value over the contrasts.
    contrast_p, contrast_adjusted : (statistic, contrast)
    edge_p, edge_adjusted : (contrast, tested edge)
    node_p, node_adjusted : (contrast, measure, focus item)
    """

    null: Null
    omnibus_p: Floats
    contrast_p: Floats
    contrast_adjusted: Floats
    edge_p: Floats
    edge_adjusted: Floats
    node_p: Floats
    node_adjusted: Floats
    notes: tuple[Note, ...]


def permutation_test(
    sample: Sample,
    settings: Settings,
    observed: list[Fit],
    rng: np.random.Generator,
    running: Running,
    *,
    nodes: bool = True,
) -> PermutationResult:
    """Test whether the groups share one network, given their `observed` networks.

    Without `nodes`, centralities are not computed and the node arrays have no measures.
    """
    count = settings.permutations
    scheme = choose_scheme(sample, settings, observed, rng)
    seen = [values[0] for values in differences(sample, [observed], nodes)]
    # Only the few global statistics are kept in double precision.
    null = [np.empty((count, *x.shape), np.float32 if i else float) for i, x in enumerate(seen)]
    troubles = np.zeros(3, int)
    work = partial(_resample, scheme, sample, nodes)
    size, done = block_size(len(sample.items)), 0
    for block, counts in run_blocks(work, count, size, rng, running, "Permutations"):
        rows = slice(done, done := done + len(block[0]))
        for kept, values in zip(null, block, strict=True):
            kept[rows] = values
        troubles += counts

    overall, edges, debiased, central = zip(seen, null, strict=True)
    degenerate, repaired, unconverged = map(int, troubles)
    by_statistic = overall[1].swapaxes(0, 1)
    contrast_adjusted = np.array(list(map(familywise_p_values, overall[0], by_statistic)))
    return PermutationResult(
        null=Null(
            scheme=scheme.description,
            statistics=dict(zip(STATISTICS, by_statistic, strict=True)),
            edges=edges[1].reshape(count, edges[0].size),
            nodes=central[1].reshape(count, central[0].size),
            degenerate=degenerate,
            repaired=repaired,
        ),
        omnibus_p=contrast_adjusted.min(axis=1),
        contrast_p=p_values(*overall),
        contrast_adjusted=contrast_adjusted,
        edge_p=p_values(*edges),
        edge_adjusted=adjusted_p_values(*edges, settings.adjust, debiased),
        node_p=p_values(*central),
        node_adjusted=adjusted_p_values(*central, settings.adjust),
        notes=(
            *_trouble_notes(count, degenerate, repaired, unconverged),
            *_resolution_notes(settings, edges[0].size),
        ),
    )


def choose_scheme(
    sample: Sample, settings: Settings, observed: list[Fit], rng: np.random.Generator
) -> NullScheme:
    if settings.scheme == "plain":
        return PlainScheme(sample, settings.estimator(sample))
    return settings.family.null_scheme(sample, settings.estimator(sample), observed, rng)


def differences(sample: Sample, resamples: list[list[Fit]], nodes: bool) -> list[Floats]:
    """By resample: the contrasts in global statistics, edges, debiased edges and centralities."""
    networks = np.array([[fit.edges for fit in fits] for fits in resamples])
    debiased = np.array([[fit.debiased for fit in fits] for fits in resamples])
    shown = int(sample.focus.sum())
    central = np.zeros((*networks.shape[:-1], 0, shown))
    if nodes:
        found = centralities(networks[..., sample.focus_edges], shown, sample.communities)
        central = np.stack(list(found.values()), axis=-2)
    local = networks[..., sample.tested], debiased[..., sample.tested], central
    return [global_differences(sample, networks), *(contrasted(sample, x, 1) for x in local)]


def block_size(n_items: int) -> int:
    """Resamples per task: enough to hide a task's set-up, few enough for a prompt interrupt."""
    return min(max(20_000_000 // n_items**3, 1), 50)


def _resample(
    scheme: NullScheme, sample: Sample, nodes: bool, rng: np.random.Generator, count: int
) -> tuple[list[Floats], Ints]:
    """A block's `differences`, and its counts of each kind of trouble."""
    resamples = list(scheme.draw(rng, count))
    flags = [[(f.degenerate, f.repair > 0, not f.converged) for f in fits] for fits in resamples]
    return differences(sample, resamples, nodes), np.any(flags, axis=1).sum(axis=0)


def _trouble_notes(count: int, degenerate: int, repaired: int, unconverged: int) -> list[Note]:
    troubles = [
        (degenerate, "an item did not vary or a network was empty"),
        (repaired, "a correlation matrix was shrunk to make it positive definite"),
        (unconverged, "the lasso stopped short of its tolerance"),
    ]
    return [
        Note("repaired", f"In {times:,} of {count:,} resamples {what}. They were kept.")
        for times, what in troubles
        if times
    ]


def _resolution_notes(settings: Settings, edges: int) -> list[Note]:
    """A caution if there are too few resamples for one edge to be found on its own."""
    needed = resamples_needed(1 if settings.adjust == "fdr" else edges, settings.alpha)
    if settings.permutations >= needed:
        return []
    other = "" if settings.adjust == "fdr" else Message(", or ", Option("adjust", "fdr"))
    message = Message(
        f"With {settings.permutations:,} permutations, ", Option("adjust", settings.adjust),
        f" cannot find a lone difference among {edges:,} edge tests, however large. Use ",
        Option("permutations", needed), " or more", other, ".",
    )  # fmt: skip
    return [Note("caution", message)]
