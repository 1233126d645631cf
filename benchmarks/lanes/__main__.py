"""``python -m benchmarks.lanes``: CPU time with plain loops, over CPU time with lanes."""

import importlib.util
import time

import numba
import numpy as np
import pandas as pd

import bayesnet as bn
from bayesnet.families.latent_normal.estimation import glasso, polychoric, repair, tables
from bayesnet.numerics import compiled
from benchmarks.lanes import plain

SIZES = {12: 500, 36: 500, 64: 2000, 128: 3000}  # items: respondents


def both_ways(module, name, **helpers):
    """The module's kernel, and the same kernel compiled with other helpers."""
    spec = importlib.util.find_spec(module.__name__)
    twin = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(twin)
    vars(twin).update(helpers)
    return getattr(module, name), numba.njit(**compiled._OPTIONS)(getattr(twin, name).py_func)


def ratio(kernels, call):
    """Of the best times. The two take turns, so that a busy machine slows both alike."""
    first, second = (call(kernel) for kernel in kernels)
    np.testing.assert_allclose(first, second, atol=1e-4)
    seconds = np.empty((25, 2))
    for turn, side in np.ndindex(seconds.shape):
        start = time.process_time()
        for _ in range(10):
            call(kernels[side])
        seconds[turn, side] = time.process_time() - start
    return seconds[:, 1].min() / seconds[:, 0].min()


def ratios(items, people, series, lasso, definite):
    data, _ = bn.simulate([people], items=items, rng=1)
    answers = np.ascontiguousarray(data.filter(like="q"), float) - 1
    weights, everything, matrix = np.ones(people), np.arange(items), np.eye(items)
    codes, cuts = tables.code_answers(answers, weights, everything, 5)

    def correlate(kernel):
        kernel(codes, cuts, weights, everything, matrix)
        return matrix.copy()

    return {
        "Polychoric correlations": ratio(series, correlate),
        "Graphical lasso": ratio(
            lasso, lambda kernel: kernel(matrix, matrix, 1.0 * people, 0.5)[0]
        ),
        "Cholesky factor": ratio(definite, lambda kernel: kernel(matrix)),
    }


if __name__ == "__main__":
    kernels = (
        both_ways(polychoric, "fill_polychorics", _solve_by_series=plain.solve_by_series),
        both_ways(glasso, "select_network", _solve=plain.solve_lasso, factorise=plain.factorise),
        both_ways(repair, "_is_sound", factorise=plain.factorise),
    )
    table = {f"{items} items": ratios(items, people, *kernels) for items, people in SIZES.items()}
    print(pd.DataFrame(table).round(2))
