import numpy as np
import pymc as pm
import pytensor
import pytest
from arviz_base import convert_to_datatree
from scipy import stats

import bayesnet as bn
from bayesnet.bayes.transition import start_point
from bayesnet.families.posterior import STATE


@pytest.fixture(autouse=True)
def no_compiler():
    with pytensor.config.change_flags(mode="FAST_COMPILE"):
        yield


def small(priors=None, **options):
    data, _ = bn.simulate(**dict(sizes=[40, 50], items=3, missing_rate=0.05) | options, rng=0)
    return bn.bayes.build_model(data, "group", items="q*", priors=priors)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"categories": [2, 4, 0]},
        {"sizes": [40, 40, 40]},
        {"model": "ising"},
        {"priors": "independent"},
    ],
)
def test_what_the_step_records_is_what_the_model_defines(options):
    model = small(**options)
    step = bn.bayes.NetworkStep(model=model, rng=1)
    outputs = model.replace_rvs_by_values([model["edge_weight"], model["thresholds"]])
    evaluate = model.compile_fn([*outputs, model.logp()], inputs=model.value_vars)
    point = model.initial_point()
    for _ in range(5):
        point, _ = step.step(point)
    weights, thresholds, logp = evaluate(point)
    assert np.isfinite(logp)
    np.testing.assert_allclose(weights, step.latest["edge_weight"], atol=1e-12)
    np.testing.assert_allclose(thresholds, step.latest["thresholds"], atol=1e-8)


def test_with_continuous_items_the_likelihood_is_the_multivariate_normal():
    model = small(categories=0, missing_rate=0)
    point = start_point(model.edge_prior, model.likelihood, np.random.default_rng(0))
    point |= model.likelihood.to_values(point)
    del point[STATE]
    terms = [model.observedlogp, *model.replace_rvs_by_values([model["edge_weight"]])]
    found, weights = model.compile_fn(terms, inputs=model.value_vars, on_unused_input="ignore")(
        point
    )
    expected = 0
    for g in range(2):
        answers, width = (
            model.survey.answers[model.survey.rows(g)],
            np.exp(point["cut_gap_log__"][g]),
        )
        precision = np.eye(3)
        precision[np.triu_indices(3, 1)] = precision[np.tril_indices(3, -1)] = -weights[g]
        covariance = np.linalg.inv(precision) / np.outer(width, width)
        normal = stats.multivariate_normal(0.5 - point["cut_center"][g] / width, covariance)
        expected += normal.logpdf(stats.zscore(answers)).sum()
    assert found == pytest.approx(expected, rel=1e-6)


def test_pm_sample_returns_named_dimensions():
    with small():
        result = pm.sample(
            20, tune=5, chains=2, cores=1, step=bn.bayes.NetworkStep(), quiet=True,
            var_names=["edge_weight", "thresholds"], compute_convergence_checks=False,
        )  # fmt: skip
    posterior = convert_to_datatree(result)["posterior"]
    assert posterior["edge_weight"].dims == ("chain", "draw", "group", "edge")
    assert list(posterior["edge"].values) == ["q1 -- q2", "q1 -- q3", "q2 -- q3"]
    assert (posterior["thresholds"].values.reshape(2, 20, 2, 3, 4).argsort() == range(4)).all()


@pytest.mark.parametrize(
    "change",
    [
        lambda model: pm.Potential("extra", -(model["edge_weight"] ** 2).sum()),
        lambda model: pm.Normal("extra", model["shared"][0], 1, observed=0.3),
        lambda model: pm.Normal("extra", model["differs_rate"], 1),
        lambda model: pm.Normal("extra", model["thresholds"].sum(), 1),
    ],
)
def test_a_term_that_reads_the_steps_variables_is_refused(change):
    with small() as model:
        change(model)
        with pytest.raises(bn.InputError, match="'extra' depends on"):
            bn.bayes.NetworkStep()


def test_other_changes_that_the_step_cannot_honour_are_refused():
    with pytest.raises(bn.InputError, match="prior differs_rate' depends on"):
        bn.bayes.NetworkStep(model=small({"differs_rate": lambda model: model["present_rate"]}))
    with pytest.raises(bn.InputError, match=r"own_sd has shape \(2, 3\)"):
        bn.bayes.NetworkStep(model=small({"own_sd": lambda model: np.full((2, 3), 0.1)}))
    with pytest.raises(bn.InputError, match="not a copy"):
        bn.bayes.NetworkStep(model=pm.do(small(), {"own_sd": 0.1}))
    model = small()
    model.observed_RVs.pop()
    with pytest.raises(bn.InputError, match="removal of 'answers'"):
        bn.bayes.NetworkStep(model=model)


def test_the_density_refuses_other_answers():
    model = small(missing_rate=0)
    other = pm.observe(model, {"answers": model.survey.answers[::-1].copy()})
    with pytest.raises(AssertionError, match="only for the answers that the model was built with"):
        other.compile_logp()(model.initial_point())


def test_a_transformed_model_keeps_the_density_of_its_answers():
    model = small(categories=[2, 4, 0])
    point = model.initial_point() | {"shared": np.array([0.3, 0.1, -0.2])}
    fixed = pm.do(model, {"shared": point["shared"]})
    densities = [
        each.compile_fn(each.observedlogp, inputs=each.value_vars, on_unused_input="ignore")(
            {variable.name: point[variable.name] for variable in each.value_vars}
        )
        for each in (model, fixed)
    ]
    assert np.isfinite(densities[0])
    assert densities[1] == pytest.approx(densities[0])


def test_a_deterministic_of_the_users_is_allowed():
    with small() as model:
        pm.Deterministic("total", model["edge_weight"].sum())
        assert len(bn.bayes.NetworkStep().vars) == len(model.free_RVs)


@pytest.mark.parametrize(
    ("priors", "message"),
    [
        ({"own_scale": 1}, "no prior called 'own_scale'"),
        ({"own_sd": -1}, "own_sd has the value -1"),
        ({"differs_rate": 1.5}, "between 0 and 1"),
        ({"own_sd": bn.Beta(1, 1)}, "LogNormal for a scale"),
        ({"shared_mean": [0, 0]}, "each of the 3 edges"),
        ({"structure": "independent", "shared_sd": 0.1}, "no effect"),
        ("laplace", "'shared' or 'independent'"),
    ],
)
def test_impossible_priors_are_named(priors, message):
    with pytest.raises(bn.InputError, match=message):
        small(priors)


def test_carrying_the_latents_makes_the_same_moves_as_translating_them():
    model = small(categories=[2, 4, 0])
    steps = [bn.bayes.NetworkStep(model=model, sweeps=1, rng=1) for _ in range(2)]
    start = start_point(model.edge_prior, model.likelihood, np.random.default_rng(0))
    start |= model.likelihood.to_values(start)
    steps[1].carried = {STATE: start.pop(STATE)}
    for step in steps:
        point = start
        for _ in range(3):
            point, _ = step.step(point)
        assert set(point) == {variable.name for variable in model.value_vars}
    for translated, carried in zip(*(step.latest.values() for step in steps), strict=True):
        np.testing.assert_allclose(translated, carried, atol=1e-4)
