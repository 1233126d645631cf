"""The mixture and the allowances, against artefacts of known size."""

import numpy as np
import pandas as pd
import pytest

from bayesnet.careless.allowance import allow
from bayesnet.families.estimator import fit_groups
from bayesnet.families.ising.simulator import ising_states
from bayesnet.numerics.parallel import Running
from bayesnet.settings import make_settings
from bayesnet.survey import prepare

KEYS = np.array([1, -1, 1, -1, 1, -1, 1, -1, 1, 1])
CUTS = [-1.2, -0.4, 0.4, 1.2]


def latent(n, rng, loadings=0.6 * KEYS):
    noise = rng.standard_normal((n, len(loadings)))
    return rng.standard_normal((n, 1)) * loadings + np.sqrt(1 - loadings**2) * noise


def yes_no(n, rng, couplings, extra=0.0):
    """With `extra` added to every coupling, at the same rates."""
    couplings = (couplings + extra) * (1 - np.eye(len(couplings)))
    states, mass = ising_states(couplings, -couplings.sum(axis=1) / 2)
    return states[rng.choice(len(states), n, p=mass)]


def allowed(*groups, **options):
    frame = pd.DataFrame(np.vstack(groups)).add_prefix("q")
    frame["group"] = np.repeat(list("abc"[: len(groups)]), list(map(len, groups)))
    sample = prepare(frame, "group", items="q*", **options)
    settings = make_settings(sample, 1)
    observed = fit_groups(sample, settings.estimator(sample))
    return observed, allow(sample, settings, observed, Running(1))


def gap(fits):
    return np.abs(fits[0].correlations - fits[1].correlations).mean()


@pytest.mark.parametrize("kind", ["ordinal", "missing", "sliders", "yes/no"])
def test_careless_rows_are_found(kind):
    rng, n = np.random.default_rng(1), 1500
    top = {"sliders": 100, "yes/no": 1}.get(kind, 4)
    if kind == "yes/no":
        answers = yes_no(2 * n, rng, 0.7 * np.outer(KEYS, KEYS))
    elif kind == "sliders":
        answers = np.clip(np.round(50 + 20 * latent(2 * n, rng, 0.8 * KEYS)), 0, 100)
    else:
        answers = np.digitize(latent(2 * n, rng, 0.8 * KEYS), CUTS).astype(float)
    answers[:75] = rng.integers(top + 1, size=(75, 1))
    answers[75:225] = rng.integers(top + 1, size=(150, 10))
    if kind == "missing":
        answers[rng.random(answers.shape) < 0.1] = np.nan
    spoilt, clean = allowed(answers[:n], answers[n:])[1].groups
    assert spoilt.straight.sum() == pytest.approx(75, abs=12)
    assert spoilt.straight[:75].mean() > 0.8
    assert spoilt.random.sum() == pytest.approx(150, abs=45)
    assert spoilt.random[75:225].mean() > 10 * spoilt.random[225:].mean()
    assert clean.attentive.mean() > 0.99


@pytest.mark.parametrize("kind", ["ordinal", "yes/no"])
def test_one_answer_throughout_is_sincere_where_the_model_expects_it(kind):
    rng = np.random.default_rng(2)
    if kind == "yes/no":
        answers = yes_no(3000, rng, np.full((8, 8), 0.7))
    else:
        answers = np.digitize(latent(3000, rng, np.full(6, 0.85)), [0.3, 1.0, 1.6])
    assert (np.ptp(answers, axis=1) == 0).mean() > 0.2
    for group in allowed(answers[:1500], answers[1500:])[1].groups:
        assert group.straight.mean() < 0.03


@pytest.mark.parametrize("style", ["yea-saying", "ends of the answer scale"])
def test_a_style_is_taken_out_of_the_same_people_s_answers(style):
    rng = np.random.default_rng(3)
    scores, habit = latent(4000, rng), rng.normal(0, 0.4, (4000, 1))
    scores += 0.9  # Extreme responding moves correlations only where answers lean to one side.
    styled = scores + habit if style == "yea-saying" else scores * np.exp(habit)
    observed, allowance = allowed(np.digitize(scores, CUTS), np.digitize(styled, CUTS))
    assert any(style in step.reason for step in allowance.steps)
    assert gap(allowance.steps[-1].fits) < gap(observed) / 3


def test_yea_saying_among_yes_no_items_is_taken_out():
    rng, couplings = np.random.default_rng(4), 0.4 * np.outer(KEYS, KEYS)
    observed, allowance = allowed(yes_no(3000, rng, couplings), yes_no(3000, rng, couplings, 0.2))
    before, after = (
        (fits[1].debiased - fits[0].debiased).mean()
        for fits in (observed, allowance.steps[-1].fits)
    )
    assert before == pytest.approx(0.2, abs=0.04)
    assert after == pytest.approx(0, abs=0.03)


def test_tighter_attitudes_stand_where_all_items_point_one_way():
    rng = np.random.default_rng(5)
    groups = (np.digitize(latent(1500, rng, np.full(8, x)), CUTS) for x in (0.5, 0.7))
    _, allowance = allowed(*groups)
    assert not any("yea-saying" in step.reason for step in allowance.steps)
    assert "cannot be told" in allowance.doubt.reason
