"""The permutation test: one resampling loop for every model and design."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from bayesnet.families.estimator import Estimator
from bayesnet.families.ising.null import ising_scheme
from bayesnet.families.latent_normal.nulls.aligned import AlignedScheme
from bayesnet.families.latent_normal.nulls.recentred import RecentredScheme
from bayesnet.families.scheme import NullScheme, fit_groups
from bayesnet.families.shuffling import PlainScheme
from bayesnet.measures.statistics import Differences, differences
from bayesnet.numerics.arrays import Floats, Ints
from bayesnet.numerics.parallel import Running, run_blocks
from bayesnet.records import NullRecord
from bayesnet.resampling.pvalues import (
    adjusted_p_values,
    familywise_p_values,
    p_values,
    resamples_needed,
)
from bayesnet.settings import Settings
from bayesnet.survey.sample import Note, Sample


@dataclass(frozen=True, eq=False)
class PermutationResult:
    """All of a comparison's p-values. An axis of 2 lists structure, then global strength.

    Attributes
    ----------
    null : NullRecord
        Its edge and node columns are the arrays below, flattened in C order.
    omnibus_p : (2,)
        The smallest adjusted p-value over the pairs of groups.
    contrast_p, contrast_adjusted : (2, pair)
    edge_p, edge_adjusted : (pair, tested edge)
    node_p, node_adjusted : (pair, measure, focus item)
    """

    null: NullRecord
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
    observed: Floats,
    rng: np.random.Generator,
    running: Running,
    *,
    nodes: bool = True,
) -> PermutationResult:
    """Test whether the groups share one network, given their (group, edge) `observed` networks.

    Without `nodes`, centralities are not computed and the node arrays have no measures.
    """
    count = settings.permutations
    seen = differences(sample, observed, nodes=nodes)
    scheme = choose_scheme(sample, settings, rng)
    overall = np.empty((count, *seen.overall.shape))
    edges = np.empty((count, *seen.edges.shape), np.float32)
    debiased = np.empty_like(edges)
    centralities = np.empty((count, *seen.nodes.shape), np.float32)
    troubles = np.zeros(3, int)

    work = partial(_resample, scheme, sample, nodes)
    size, done = block_size(len(sample.items)), 0
    for block, unshrunk, counts in run_blocks(work, count, size, rng, running, "Permutations"):
        rows = slice(done, done := done + len(block.edges))
        overall[rows], edges[rows], centralities[rows] = block.overall, block.edges, block.nodes
        debiased[rows] = unshrunk
        troubles += counts

    refitted = np.array(
        [fit.debiased for fit in fit_groups(sample, Estimator.of(sample, settings))]
    )
    seen_debiased = differences(sample, refitted, nodes=False).edges
    degenerate, repaired, unconverged = map(int, troubles)
    contrast_adjusted = np.array(
        [familywise_p_values(seen.overall[test], overall[:, test]) for test in range(2)]
    )
    return PermutationResult(
        null=NullRecord(
            scheme=scheme.description,
            structure=overall[:, 0],
            global_strength=overall[:, 1],
            edges=edges.reshape(count, seen.edges.size),
            nodes=centralities.reshape(count, seen.nodes.size),
            degenerate=degenerate,
            repaired=repaired,
        ),
        omnibus_p=contrast_adjusted.min(axis=1),
        contrast_p=p_values(seen.overall, overall),
        contrast_adjusted=contrast_adjusted,
        edge_p=p_values(seen.edges, edges),
        edge_adjusted=adjusted_p_values(
            seen.edges, edges, settings.adjust, (seen_debiased, debiased)
        ),
        node_p=p_values(seen.nodes, centralities),
        node_adjusted=adjusted_p_values(seen.nodes, centralities, settings.adjust),
        notes=(
            *_trouble_notes(count, degenerate, repaired, unconverged),
            *_resolution_notes(settings, seen.edges.size),
        ),
    )


def choose_scheme(sample: Sample, settings: Settings, rng: np.random.Generator) -> NullScheme:
    """The way of resampling that is valid for the sample's model and design."""
    estimator = Estimator.of(sample, settings)
    if settings.scheme == "plain":
        return PlainScheme(sample, estimator)
    if settings.model == "ising":
        return ising_scheme(sample, estimator, rng)
    unequal_rows = sample.weights is not None or sample.covariates is not None
    if unequal_rows or sample.clustered or sample.stratified:
        return RecentredScheme(sample, estimator, rng)
    return AlignedScheme(sample, estimator, rng)


def block_size(n_items: int) -> int:
    """Resamples per task: enough to hide a task's set-up, few enough for a prompt interrupt."""
    return min(max(20_000_000 // n_items**3, 1), 50)


def _resample(
    scheme: NullScheme, sample: Sample, nodes: bool, rng: np.random.Generator, count: int
) -> tuple[Differences, Floats, Ints]:
    """A block's differences, lasso and debiased, and its counts of each kind of trouble."""
    resamples = list(scheme.draw(rng, count))
    networks = np.array([[fit.edges for fit in fits] for fits in resamples])
    debiased = np.array([[fit.debiased for fit in fits] for fits in resamples])
    flags = [[(f.degenerate, f.repair > 0, not f.converged) for f in fits] for fits in resamples]
    return (
        differences(sample, networks, nodes=nodes),
        differences(sample, debiased, nodes=False).edges,
        np.any(flags, axis=1).sum(axis=0),
    )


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
    other = "" if settings.adjust == "fdr" else ', or adjust="fdr"'
    message = (
        f'With {settings.permutations:,} permutations, adjust="{settings.adjust}" cannot find a '
        f"lone difference among {edges:,} edge tests, however large. "
        f"Use permutations={needed} or more{other}."
    )
    return [Note("caution", message)]
