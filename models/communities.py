"""More sharing within item communities: edges inside them and between them differ at own rates.

The two rates are hyperpriors that NUTS samples. Run ``python models/communities.py``.
"""

import numpy as np
import pymc as pm

import bayesnet as bn


def differs_rate(model):
    labels = np.array([item.community for item in model.survey.items])
    first, second = np.triu_indices(len(labels), 1)  # the order of the "edge" dimension
    within = pm.Beta("differs_within", 1, 19)
    between = pm.Beta("differs_between", 1, 4)
    return pm.math.where(labels[first] == labels[second], within, between)


PRIORS = bn.Priors(differs_rate=differs_rate)

if __name__ == "__main__":
    data, truth = bn.simulate([500, 500], items=8, differences=1, difference=0.35, rng=1)
    halves = {"first": ["q1", "q2", "q3", "q4"], "second": ["q5", "q6", "q7", "q8"]}
    result = bn.compare(data, "group", items="q*", communities=halves, priors=PRIORS, rng=1)
    print("Simulated data.", result, sep="\n")
