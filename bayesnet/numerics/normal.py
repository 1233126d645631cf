"""The normal distribution in one and two dimensions, for kernels."""

import math

import numpy as np

from bayesnet.numerics.arrays import Floats
from bayesnet.numerics.compiled import helper, kernel

# Stands in for an infinite threshold: no probability lies beyond it, and arithmetic stays finite.
FAR = 30.0
MAX_CORRELATION = 0.999

# Gauss-Legendre rules of 8 and 40 points, end to end. The first is exact to rounding up to _WEAK.
_NODES, _NODE_WEIGHTS = np.hstack([np.polynomial.legendre.leggauss(count) for count in (8, 40)])
_WEAK = 0.3


@helper
def density(x: float) -> float:
    return math.exp(-0.5 * x * x) / math.sqrt(2.0 * math.pi)


@helper
def below(x: float) -> float:
    return 0.5 * math.erfc(-x / math.sqrt(2.0))


@helper
def quantile(share: float) -> float:
    """The inverse of `below`, to about 1e-11, and `FAR` at either end."""
    tail = min(share, 1.0 - share)
    if tail <= 1e-190:
        return math.copysign(FAR, share - 0.5)
    # Abramowitz and Stegun 26.2.23 is within 5e-4; one third-order step removes the rest.
    t = math.sqrt(-2.0 * math.log(tail))
    x = (2.515517 + t * (0.802853 + t * 0.010328)) / (
        1.0 + t * (1.432788 + t * (0.189269 + t * 0.001308))
    ) - t
    step = (tail - below(x)) / density(x)
    x += step * (1.0 + step * (0.5 * x + step * (1.0 + 2.0 * x * x) / 6.0))
    return x if share < 0.5 else -x


@kernel
def cell_terms(first: Floats, second: Floats, rho: float) -> Floats:
    """(3, row, column): each cell's probability and its first two derivatives in rho.

    `first` and `second` hold the cells' edges, the outer two included. The distribution function
    at a corner is its value at rho = 0 plus the integral of the density over rho. With
    ``rho = cos(u)``, that integrand is smooth in log u even as rho nears 1.
    """
    rows, columns = len(first), len(second)
    sign = math.copysign(1.0, rho)
    start, stop = math.log(math.acos(abs(rho))), math.log(0.5 * math.pi)
    skipped, count = (0, 8) if abs(rho) < _WEAK else (8, 40)
    nodes = np.empty((3, count))
    for node in range(count):
        u = math.exp(0.5 * (start + stop + (stop - start) * _NODES[skipped + node]))
        nodes[0, node] = 0.5 / math.sin(u) ** 2
        nodes[1, node] = 1.0 / (1.0 + math.cos(u))
        nodes[2, node] = _NODE_WEIGHTS[skipped + node] * u * (stop - start) / (4.0 * math.pi)

    spare = 1.0 - rho * rho
    terms, shares = np.empty((3, rows, columns)), np.empty(columns)
    for b in range(columns):
        shares[b] = below(second[b])
    for a in range(rows):
        share = below(first[a])
        for b in range(columns):
            h, k = first[a], second[b]
            mass, slope, bend = share * shares[b], 0.0, 0.0
            if abs(h) < FAR and abs(k) < FAR:
                gap, product = (h - sign * k) ** 2, sign * h * k
                for node in range(count):
                    exponent = gap * nodes[0, node] + product * nodes[1, node]
                    mass += sign * nodes[2, node] * math.exp(-exponent)
                distance = (h * h - 2.0 * rho * h * k + k * k) / spare
                slope = math.exp(-0.5 * distance) / (2.0 * math.pi * math.sqrt(spare))
                bend = slope * (rho + h * k - rho * distance) / spare
            terms[0, a, b], terms[1, a, b], terms[2, a, b] = mass, slope, bend

    cells = np.empty((3, rows - 1, columns - 1))
    for order in range(3):
        for a in range(rows - 1):
            for b in range(columns - 1):
                upper = terms[order, a + 1, b + 1] - terms[order, a + 1, b]
                cells[order, a, b] = upper - terms[order, a, b + 1] + terms[order, a, b]
    return cells


@helper
def bracketed_step(
    rho: float, score: float, information: float, low: float, high: float
) -> tuple[float, float, float]:
    """Newton's next correlation and the narrowed bracket; the midpoint if Newton leaves it."""
    if score > 0.0:
        low = rho
    else:
        high = rho
    proposal = rho + score / information
    if not (information > 0.0 and low <= proposal <= high):
        proposal = 0.5 * (low + high)
    return proposal, low, high
