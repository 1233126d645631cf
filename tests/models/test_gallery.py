import numpy as np
import pytest

import bayesnet as bn
from models import communities, earlier_wave, horseshoe

pytestmark = pytest.mark.filterwarnings("ignore:The posterior has not converged")

QUICK = dict(items="q*", method="bayes", draws=200, chains=2, rng=1)
HALVES = {"first": ["q1", "q2"], "second": ["q3", "q4"]}


@pytest.fixture(scope="module")
def study():
    return bn.simulate([700, 700], items=4, differences=1, difference=0.45, rng=0)


def found(result):
    rows = result.edges[result.edges["verdict"] == "bayes_only"]
    return list(zip(rows["item_a"], rows["item_b"], strict=True))


def planted(truth):
    return list(zip(truth.differences["item_a"], truth.differences["item_b"], strict=True))


@pytest.mark.slow
def test_horseshoe_finds_the_difference_without_exact_zeros(study):
    result = bn.compare(study[0], "group", **QUICK, priors=horseshoe.PRIORS)
    assert found(result) == planted(study[1])
    assert (result.idata["posterior"]["edge_weight"] != 0).all()
    assert result.idata["posterior"]["own_local"].dims == ("chain", "draw", "edge")


@pytest.mark.slow
def test_an_earlier_wave_sharpens_a_small_study():
    data, truth = bn.simulate([2000, 2000], items=5, density=0.6, rng=0)
    now = data.groupby("group").head(40)
    priors = earlier_wave.informed_by(
        bn.posterior(data.drop(now.index), items="q*", draws=200, rng=1)
    )
    true_edges = truth.networks["g1"].to_numpy()[np.triu_indices(5, 1)]
    errors = []
    for each in (priors, None):
        weights = bn.compare(now, "group", **QUICK, priors=each).idata["posterior"]["edge_weight"]
        errors.append(np.abs(weights.values - true_edges).mean())
    assert errors[0] < 0.7 * errors[1]


@pytest.mark.slow
def test_community_rates_sampled_by_nuts_have_their_conjugate_posterior(study):
    result = bn.compare(study[0], "group", **QUICK, communities=HALVES, priors=communities.PRIORS)
    assert found(result) == planted(study[1])
    posterior = result.idata["posterior"]
    weights = posterior["edge_weight"].values
    between = (weights[:, :, 0] != weights[:, :, 1])[..., 1:5].sum(axis=-1)
    assert float(posterior["differs_between"].mean()) == pytest.approx(
        (1 + between.mean()) / 9, abs=0.04
    )
