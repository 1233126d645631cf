"""Horseshoe priors: no spike, but a scale of its own for every edge and every difference.

NUTS samples the scales, and `NetworkStep` everything else. Run ``python models/horseshoe.py``.
"""

import math

import pymc as pm

import bayesnet as bn


def horseshoe(name, typical, largest):
    """The regularised horseshoe of Piironen and Vehtari (2017), as the SD of a normal."""

    def scale(model):
        overall = pm.HalfNormal(f"{name}_overall", typical)
        local = overall * pm.HalfCauchy(f"{name}_local", 1, dims="edge")
        # The floor closes the neck of the funnel, far below any difference that matters.
        return pm.math.sqrt(1e-5 + 1 / (1 / local**2 + 1 / largest**2))

    return scale


PRIORS = bn.Priors(
    present_rate=1,
    differs_rate=1,
    shared_df=math.inf,
    shared_sd=horseshoe("shared", typical=0.1, largest=0.5),
    own_sd=horseshoe("own", typical=0.02, largest=0.3),
)

if __name__ == "__main__":
    data, truth = bn.simulate([500, 500], items=6, differences=1, difference=0.35, rng=1)
    print("Simulated data.", bn.compare(data, "group", items="q*", priors=PRIORS, rng=1), sep="\n")
