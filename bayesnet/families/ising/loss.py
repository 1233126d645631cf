"""One logistic regression's loss and gradient, in a pass over (predictor, row) float32 values."""

import numpy as np

from bayesnet.numerics.arrays import Floats
from bayesnet.numerics.compiled import helper

_f32 = np.float32


@helper
def predict(x: Floats, b: Floats, log_odds: Floats) -> None:
    q, n = x.shape
    for i in range(n):
        log_odds[i] = 0
    k = 0
    while True:  # Two predictors at a time, leaving out those without a slope.
        while k < q and b[k] == 0:
            k += 1
        other = k + 1
        while other < q and b[other] == 0:
            other += 1
        if k >= q:
            return
        first, second = x[k], x[min(other, q - 1)]
        own, more = _f32(b[k]), _f32(b[other] if other < q else 0)
        for i in range(n):
            log_odds[i] += own * first[i] + more * second[i]
        k = other + 1


@helper
def evaluate(
    x: Floats,
    y: Floats,
    w: Floats,
    offset: Floats,
    b: Floats,
    work: Floats,
    variance: Floats,
    gradient: Floats,
) -> float:
    """The loss at `b`. Also fills the rows' weighted variances and the `gradient`."""
    q, n = x.shape
    one = _f32(1)
    loss = 0.0
    predict(x, b, work)
    for i in range(n):
        # Series for exp(-|eta|) and its log1p, because library calls would not vectorise.
        eta = work[i]
        size = abs(eta)
        t = (size if size < _f32(20) else _f32(20)) * _f32(-1 / 32)
        e = _f32(1 / 24) + t * (_f32(1 / 120) + t * (_f32(1 / 720) + t * _f32(1 / 5040)))
        e = one + t * (one + t * (_f32(1 / 2) + t * (_f32(1 / 6) + t * e)))
        for _ in range(5):
            e *= e
        s = e / (_f32(2) + e)
        u = s * s
        log = _f32(2 / 7) + u * (_f32(2 / 9) + u * _f32(2 / 11))
        log = s * (_f32(2) + u * (_f32(2 / 3) + u * (_f32(2 / 5) + u * log)))
        rarer = e / (one + e)
        surprise = (one if eta > 0 else _f32(0)) - y[i]
        loss += w[i] * (log + surprise * eta)
        work[i] = w[i] * ((rarer if eta > 0 else -rarer) - surprise)
        variance[i] = w[i] * rarer * (one - rarer)
    project(x, work, gradient)
    for k in range(q):
        gradient[k] += offset[k]
        loss -= offset[k] * b[k]
    return loss


@helper
def project(x: Floats, values: Floats, out: Floats) -> None:
    """``x @ values``, four predictors at a time."""
    q, n = x.shape
    for k in range(0, q, 4):
        k1, k2, k3 = min(k + 1, q - 1), min(k + 2, q - 1), min(k + 3, q - 1)
        a = b = c = d = _f32(0)
        for i in range(n):
            a += x[k, i] * values[i]
            b += x[k1, i] * values[i]
            c += x[k2, i] * values[i]
            d += x[k3, i] * values[i]
        out[k], out[k1], out[k2], out[k3] = a, b, c, d
