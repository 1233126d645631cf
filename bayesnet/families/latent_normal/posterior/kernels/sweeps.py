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
from bayesnet.families.latent_normal.posterior.kernels.partials import update_partials
from bayesnet.families.latent_normal.posterior.kernels.wishart import draw_network
from bayesnet.families.posterior.edge_prior import PriorArrays, learn
from bayesnet.numerics.arrays import Floats
from bayesnet.numerics.compiled import helper, kernel

_CLUSTER_SHARE = 0.3  # of the clusters are moved in a sweep


@helper
def _work_space(groups: int, p: int) -> tuple[Floats, Floats]:
    """Room for cross-products, and the factor and shift of latents that have not moved."""
    affine = np.empty((groups, p, 2))
    for g in range(groups):
        for j in range(p):
            affine[g, j, 0], affine[g, j, 1] = 1.0, 0.0
    return np.empty((groups, p + 3, p + 3)), affine


@kernel
def sweep_sparse(
    data: LatentArrays, parts: Floats, prior: PriorArrays, cuts: Floats, z: Floats,
    partials: Floats, covariance: Floats, sweeps: int, edge_passes: int, rng: Generator,
) -> None:  # fmt: skip
    """Under the spike-and-slab prior. With no respondents, only the edges move."""
    gram, affine = _work_space(partials.shape[0], partials.shape[1])
    for _ in range(sweeps):
        update_latents(data, cuts, partials, z, gram, rng)
        for _ in range(edge_passes):
            learn(parts, prior, rng)
            update_partials(parts, prior, partials, covariance, gram, data.sizes, rng)
            for c in range(len(data.clusters)):
                if rng.random() * edge_passes < _CLUSTER_SHARE:
                    update_cluster(
                        data.clusters[c], parts, prior.table, partials, covariance, gram,
                        data.sizes, rng,
                    )  # fmt: skip
            for g in range(len(cuts)):
                if data.sizes[g]:
                    rescale_items(cuts[g], data.cut_starts, partials[g], gram[g], affine[g], rng)
        move_latents(data, affine, z)


@kernel
def sweep_dense(
    data: LatentArrays, parts: Floats, cuts: Floats, z: Floats, partials: Floats, sweeps: int,
    df: float, rng: Generator,
) -> None:  # fmt: skip
    """Under a Wishart prior with `df` degrees of freedom on each group's whole network."""
    gram, affine = _work_space(partials.shape[0], partials.shape[1])
    starts = data.cut_starts
    for _ in range(sweeps):
        update_latents(data, cuts, partials, z, gram, rng)
        for _ in range(2):
            for g in range(len(cuts)):
                rescale_items(cuts[g], starts, partials[g], gram[g], affine[g], rng)
        for g in range(len(cuts)):
            draw_network(parts, g, cuts[g], starts, partials[g], gram[g], df, affine[g], rng)
        move_latents(data, affine, z)
