"""The error and speed of each respondent's likelihood: ``python -m benchmarks.row_likelihood``.

Where one factor carries all the correlations, the exact value is an integral in one dimension.
"""

import time

import numpy as np
import pandas as pd
from scipy.special import logsumexp, ndtr

from bayesnet.families.latent_normal.posterior.kernels.rows import box_log_likelihood

ROWS = 1000
SCALES = {"five-point": [-1.3, -0.6, 0.1, 0.9], "yes/no": [0.3]}


def exact(codes, loadings, cuts):
    factor, weights = np.polynomial.hermite_e.hermegauss(200)
    bounds = np.r_[-np.inf, cuts, np.inf][:, None, None] - loadings[:, None] * factor
    chances = np.diff(ndtr(bounds / np.sqrt(1 - loadings**2)[:, None]), axis=0)
    given = np.log(chances + 1e-300)[codes, np.arange(len(loadings))].sum(axis=1)
    return logsumexp(given, b=weights / weights.sum(), axis=1)


def measure(items, cuts, correlation, rng):
    loadings = np.sqrt(correlation) * rng.uniform(0.85, 1.15, items)
    noise = rng.standard_normal((ROWS, items)) * np.sqrt(1 - loadings**2)
    codes = np.searchsorted(cuts, rng.standard_normal((ROWS, 1)) * loadings + noise)
    other = loadings * np.r_[0.7, np.ones(items - 1)]  # a rival model, wrong about one item
    found, true, seconds = [], [], []
    for each in loadings, other:
        matrix = np.outer(each, each) + np.diag(1 - each**2)
        start = time.process_time()
        categories = np.full(items, len(cuts) + 1)
        found.append(box_log_likelihood(1.0 * codes, categories, matrix, np.tile(cuts, items)))
        seconds.append(time.process_time() - start)
        true.append(exact(codes, each, cuts))
    error, difference = np.subtract(found, true), true[0] - true[1]
    return {
        "row error (RMS)": np.sqrt((error[0] ** 2).mean()),
        "total error": error[0].sum(),
        "difference": difference.sum(),
        "its SE": difference.std() * np.sqrt(ROWS),
        "its error": (error[0] - error[1]).sum(),
        "microseconds a row": 1e6 * min(seconds) / ROWS,
    }


if __name__ == "__main__":
    rng = np.random.default_rng(1)
    table = {
        (scale, items, correlation): measure(items, cuts, correlation, rng)
        for scale, cuts in SCALES.items()
        for items in (6, 36)
        for correlation in (0.3, 0.6)
    }
    print(pd.DataFrame(table).T.round(3).to_string())
