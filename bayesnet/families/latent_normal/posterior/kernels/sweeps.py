"""Whole sweeps of the latent-normal model, in place: latent values and cuts, then the network."""

import numpy as np
from numpy.random import Generator

from bayesnet.families.latent_normal.posterior.kernels.blocks import update_cluster
from bayesnet.families.latent_normal.posterior.kernels.cuts import rescale_items
from bayesnet.families.latent_normal.posterior.kernels.latents import (
    LatentArrays,
    move_latents,
    update_latents,
)
from bayesnet.families.latent_normal.posterior.kernels.partials import (
    fill_sds,
    unpack,
    update_partials,
)
from bayesnet.families.latent_normal.posterior.kernels.wishart import draw_network
from bayesnet.families.posterior.edge_prior import PriorArrays, learn
from bayesnet.numerics.arrays import Floats
from bayesnet.numerics.compiled import allocating_helper, kernel
from bayesnet.numerics.lanes import workspace


@allocating_helper
def _unmoved(groups: int, p: int) -> Floats:
    """The factor and shift of latents that have not moved."""
    affine = np.empty((groups, p, 2))
    for g in range(groups):
        for j in range(p):
            affine[g, j, 0], affine[g, j, 1] = 1.0, 0.0
    return affine


@kernel
def sweep_sparse(
    data: LatentArrays, parts: Floats, prior: PriorArrays, cuts: Floats, z: Floats, gram: Floats,
    sds: Floats, first: int, passes: int, period: int, cluster_share: float, rng: Generator,
) -> bool:  # fmt: skip
    """Under the spike-and-slab prior. False, with nothing moved, if a network does not exist.

    Latent values move before the passes over the edges whose number, from `first`, is a multiple of
    `period`. The others need only the cross-products, `gram`. With no respondents, only edges move.
    """
    groups, p = sds.shape
    partials, covariance = np.empty((groups, p, p)), workspace(groups, p, p)
    affine = _unmoved(groups, p)
    if not unpack(parts, partials, covariance):
        return False
    for number in range(first, first + passes):
        if number % period == 0:
            update_latents(data, cuts, partials, z, gram, rng)
        learn(parts, prior, rng)
        update_partials(parts, prior, partials, covariance, gram, data.sizes, rng)
        for c in range(len(data.clusters)):
            if rng.random() < cluster_share:
                update_cluster(
                    data.clusters[c], parts, prior.table, partials, covariance, gram, data.sizes,
                    rng,
                )  # fmt: skip
        for g in range(groups):
            if data.sizes[g]:
                rescale_items(cuts[g], data.cut_starts, partials[g], gram[g], affine[g], rng)
        if (number + 1) % period == 0 or number + 1 == first + passes:
            move_latents(data, affine, z)
    fill_sds(covariance, sds)
    return True


@kernel
def sweep_dense(
    data: LatentArrays, parts: Floats, cuts: Floats, z: Floats, partials: Floats, sweeps: int,
    df: float, rng: Generator,
) -> None:  # fmt: skip
    """Under a Wishart prior with `df` degrees of freedom on each group's whole network."""
    groups, p = partials.shape[0], partials.shape[1]
    gram, affine = np.empty((groups, p + 3, p + 3)), _unmoved(groups, p)
    starts = data.cut_starts
    for _ in range(sweeps):
        update_latents(data, cuts, partials, z, gram, rng)
        for _ in range(2):
            for g in range(len(cuts)):
                rescale_items(cuts[g], starts, partials[g], gram[g], affine[g], rng)
        for g in range(len(cuts)):
            draw_network(parts, g, cuts[g], starts, partials[g], gram[g], df, affine[g], rng)
        move_latents(data, affine, z)
