"""Whole sweeps of the latent-normal model, in place: latent values and cuts, then the network."""

import numpy as np
from numpy.random import Generator

from bayesnet.families.latent_normal.posterior.kernels.cuts import rescale_items
from bayesnet.families.latent_normal.posterior.kernels.latents import (
    LatentArrays,
    fill_gram,
    move_latents,
    update_latents,
)
from bayesnet.families.latent_normal.posterior.kernels.partials import (
    fill_covariances,
    unpack,
    update_partials,
)
from bayesnet.families.latent_normal.posterior.kernels.wishart import draw_network
from bayesnet.families.posterior.edge_prior import PriorArrays, learn
from bayesnet.numerics.arrays import Floats
from bayesnet.numerics.compiled import kernel
from bayesnet.numerics.matrices import squares


@kernel
def sweep_sparse(
    data: LatentArrays, parts: Floats, prior: PriorArrays, cuts: Floats, z: Floats, gram: Floats,
    affine: Floats, sds: Floats, first: int, passes: int, period: int, rng: Generator,
) -> bool:  # fmt: skip
    """Under the spike-and-slab prior. False, with nothing moved, if a network does not exist.

    Latent values move once in a `period` of passes over the edges, which are numbered from `first`.
    Passes need only the cross-products, `gram`, and leave what they do to `z` in `affine`. With no
    respondents, only edges move.
    """
    groups, p = sds.shape
    partials, covariance = np.empty((groups, p, p)), squares(groups + 1, p)
    if not fill_covariances(parts, p, covariance):
        return False
    unpack(parts, partials)
    for number in range(first, first + passes):
        # In mid-period, the network that is recorded is not the one that the latents then follow.
        is_due = number % period == period // 2
        if is_due:
            move_latents(data, affine, z)
            update_latents(data, cuts, partials, z, rng)
        if is_due or number == 0:
            fill_gram(data, z, gram)
        learn(parts, prior, rng)
        update_partials(parts, prior, p, covariance, gram, data.sizes, rng)
        unpack(parts, partials)
        for g in range(groups):
            if data.sizes[g]:
                rescale_items(cuts[g], data.cut_starts, partials[g], gram[g], affine[g], rng)
    for g in range(groups):
        for j in range(p):
            sds[g, j] = covariance[g, j, j] ** 0.5
    return True


@kernel
def sweep_dense(
    data: LatentArrays, parts: Floats, cuts: Floats, z: Floats, partials: Floats, gram: Floats,
    affine: Floats, sds: Floats, sweeps: int, df: float, rng: Generator,
) -> None:  # fmt: skip
    """Under a Wishart prior with `df` degrees of freedom on each group's whole network."""
    starts = data.cut_starts
    for _ in range(sweeps):
        move_latents(data, affine, z)
        update_latents(data, cuts, partials, z, rng)
        fill_gram(data, z, gram)
        for g in range(len(cuts)):
            own, network = cuts[g], partials[g]
            for _ in range(2):
                rescale_items(own, starts, network, gram[g], affine[g], rng)
            draw_network(parts, g, own, starts, network, gram[g], df, affine[g], sds[g], rng)
