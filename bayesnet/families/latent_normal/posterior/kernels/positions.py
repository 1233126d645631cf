"""Between latent values and the unconstrained variable that stands for them in the PyMC model."""

import numpy as np

from bayesnet.families.latent_normal.posterior.kernels.latents import FAR, LatentArrays, fill_bounds
from bayesnet.numerics import single
from bayesnet.numerics.arrays import Floats
from bayesnet.numerics.compiled import kernel

F = np.float32
_TINY = F(1e-12)


@kernel
def convert(data: LatentArrays, cuts: Floats, position: Floats, z: Floats, to_latent: bool) -> None:
    """Translate between latent values and the model's unconstrained `position`.

    Position is the log of the distance above the lower cut less the log of the distance below the
    upper one, where those exist. For a missing answer it is the latent value itself.
    """
    low, high = z[-2], z[-1]
    for g in range(len(cuts)):
        start, rows = data.padded_starts[g], data.row_starts[g + 1] - data.row_starts[g]
        for j in range(len(position)):
            codes, values = data.codes[j, start : start + rows], z[j, start : start + rows]
            place = position[j, data.row_starts[g] : data.row_starts[g + 1]]
            fill_bounds(cuts[g, data.cut_starts[j] : data.cut_starts[j + 1]], codes, low, high)
            if data.continuous[j]:
                for i in range(rows):
                    if codes[i] >= 0:
                        values[i] = low[i] + (high[i] - low[i]) * data.scores[j, start + i]
                    elif to_latent:
                        values[i] = place[i]
                    else:
                        place[i] = values[i]
            elif to_latent:
                for i in range(rows):
                    t, a, b = F(place[i]), low[i], high[i]
                    odds = single.exp(t)
                    above = a + odds if b == FAR else a + (b - a) * (odds / (single.ONE + odds))
                    below = t if b == FAR else b - single.ONE / odds
                    values[i] = below if a == -FAR else above
            else:
                for i in range(rows):
                    value, a, b = values[i], low[i], high[i]
                    above = single.ONE if a == -FAR else max(value - a, _TINY)
                    below = single.ONE if b == FAR else max(b - value, _TINY)
                    place[i] = value if codes[i] < 0 else single.log(above / below)
