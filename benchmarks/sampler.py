"""The posterior's effective draws per CPU second."""

import time

import numpy as np
import pandas as pd
from arviz_stats.base import array_stats

import bayesnet as bn


def effective_draws_per_second(frame: pd.DataFrame) -> tuple[float, float]:
    """ArviZ's bulk ESS for the median and the worst edge that is more likely present than not.

    The draws are the sparse fit's. The time is that of the whole call, with its wide fit, prior,
    centralities, measures and diagnostics.
    """
    for draws in (10, None):  # The first run loads PyMC and the kernels.
        start = time.process_time()
        result = bn.compare(
            frame, "group", method="bayes", draws=draws, rng=1, n_jobs=1, progress=False
        )
        seconds = time.process_time() - start
    weights = result.idata["posterior"]["edge_weight"].to_numpy()
    weights = weights.reshape(*weights.shape[:2], -1)
    present = weights[..., (weights != 0).mean(axis=(0, 1)) > 0.5].astype(float)
    rates = array_stats.ess(present, chain_axis=0, draw_axis=1, method="bulk") / seconds
    return float(np.median(rates)), float(rates.min())
