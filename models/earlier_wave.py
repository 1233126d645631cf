"""A prior informed by an earlier wave of the same questions, asked of different people.

The shared network is expected near the earlier one. Differences get no head start, so the new wave
must show them by itself. Run ``python models/earlier_wave.py``.
"""

import numpy as np

import bayesnet as bn


def informed_by(earlier, drift=0.05):
    """Priors from a `bn.posterior` of the earlier wave. `drift` is the SD of change since."""
    seen = earlier.matrix != 0
    return bn.Priors(
        present_rate=seen * 0.9 + ~seen * 0.1,
        shared_mean=earlier.matrix,
        shared_sd=float(
            np.hypot(drift, (earlier.edges.post_high - earlier.edges.post_low).mean() / 4)
        ),
    )


if __name__ == "__main__":
    data, truth = bn.simulate([900, 900], items=8, differences=1, difference=0.35, rng=1)
    before, now = data.iloc[::2], data.iloc[1::2]
    priors = informed_by(bn.posterior(before, items="q*", rng=1))
    print("Simulated data.", bn.compare(now, "group", items="q*", priors=priors, rng=1), sep="\n")
