"""The sparse model's effective draws per CPU second, through ``pm.sample``."""

import time
from collections.abc import Sequence

import numpy as np
import pandas as pd
from arviz_stats.base import array_stats

import bayesnet as bn
from bayesnet.bayes.chains import run_chains
from bayesnet.bayes.convergence import DEFAULT_DRAWS, WARM_UP
from bayesnet.bayes.model_chain import ModelChain
from bayesnet.bayes.transition import sweeps_per_draw
from bayesnet.numerics.parallel import Running


def effective_draws_per_second(
    frame: pd.DataFrame, by: str, items: Sequence[str]
) -> tuple[float, float]:
    """ArviZ's bulk ESS for the median and the worst edge that is more likely present than not.

    The time is that of a default run's four chains, with model building and warm-up included.
    """
    for draws in (10, DEFAULT_DRAWS):  # The first run loads the kernels.
        start = time.process_time()
        model = bn.bayes.build_model(frame, by, items=items)
        chains = [ModelChain(model, rng) for rng in np.random.default_rng(1).spawn(4)]
        kept = run_chains(chains, WARM_UP, draws, sweeps_per_draw(model.likelihood), Running(1), "")
        seconds = time.process_time() - start
    weights = kept["edge_weight"].reshape(4, draws, -1)
    present = weights[..., (weights != 0).mean(axis=(0, 1)) > 0.5].astype(float)
    rates = array_stats.ess(present, chain_axis=0, draw_axis=1, method="bulk") / seconds
    return float(np.median(rates)), float(rates.min())
