from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from bayesnet.families.ising.lasso import IsingEstimator, Regressions
from bayesnet.families.ising.ridge import fit_ridge
from bayesnet.numerics.arrays import to_edges, to_matrices
from bayesnet.simulation.scenario import Scenario
from bayesnet.simulation.study import draw_study

REFERENCE = Path(__file__).with_name("ising_reference")


def draw(n, items, seed=0, **options):
    return draw_study(
        Scenario((n,), items=items, model="ising", **options), np.random.default_rng(seed)
    )


@pytest.mark.parametrize("rule", ["and", "or"])
@pytest.mark.parametrize("case", ["plain", "weighted", "adjusted"])
def test_matches_glmnet(case, rule):
    data = pd.read_csv(REFERENCE / "answers.csv")
    slopes = pd.read_csv(REFERENCE / f"{case}.csv").to_numpy()
    expected = (slopes + slopes.T) / 2 * ((slopes * slopes.T != 0) | (rule == "or"))
    fit = IsingEstimator(rule=rule).fit(
        data.filter(like="q").to_numpy(float),
        data["weight"].to_numpy() if case == "weighted" else None,
        data[["age"]].to_numpy() if case == "adjusted" else None,
    )
    assert fit.converged and np.count_nonzero(fit.edges) >= 4
    np.testing.assert_allclose(fit.edges, to_edges(expected), atol=5e-3)


@pytest.mark.parametrize(
    ("file", "rows", "network"),
    [
        ("adhd", "group == 1", "adhd_network_1"),
        ("adhd", "group == 0", "adhd_network_2"),
        ("anes2012_candidates", "candidate == 'Obama'", "anes2012_obama_network"),
        ("anes2012_candidates", "candidate == 'Romney'", "anes2012_romney_network"),
    ],
)
def test_matches_isingfit(outside_file, file, rows, network):
    expected = pd.read_csv(outside_file(f"reference/{network}.csv"), index_col=0)
    answers = pd.read_csv(outside_file(f"data/{file}.csv")).query(rows)[expected.columns]
    fit = IsingEstimator().fit(answers.to_numpy(float))
    np.testing.assert_allclose(fit.edges, to_edges(expected.to_numpy()), atol=0.02)


@pytest.mark.parametrize(("n", "items", "ceiling"), [(300, 12, 0), (3000, 8, 1), (600, 60, 0)])
def test_shortcuts_select_what_the_whole_path_does(n, items, ceiling):
    regressions = Regressions(draw(n, items, ceiling=ceiling).answers)
    quick, whole = (regressions.select(0.25, "or", exhaustive=flag) for flag in (False, True))
    assert quick.converged and quick.edges.any()
    np.testing.assert_allclose(quick.edges, whole.edges, atol=5e-3)


@pytest.mark.parametrize("missing_rate", [0, 0.2])
def test_what_must_not_matter(missing_rate):
    rng = np.random.default_rng(0)
    answers, weights = draw(800, 7, missing_rate=missing_rate).answers, rng.uniform(0.5, 2, 800)
    expected = IsingEstimator().fit(answers, weights).edges
    order = rng.permutation(800)
    padded = np.vstack([answers, np.ones((50, 7))]), np.r_[weights, np.zeros(50)]
    for variant in (
        (answers, weights * 1e6),
        (answers[order], weights[order]),
        padded,
        (answers, weights, np.full((800, 1), 3.0)),
    ):
        np.testing.assert_allclose(IsingEstimator().fit(*variant).edges, expected, atol=1e-3)


def test_reversing_an_item_flips_its_edges():
    answers = draw(800, 7).answers
    signs = np.array([-1, 1, 1, -1, 1, 1, 1])
    expected = to_matrices(IsingEstimator().fit(answers).edges, 7) * np.outer(signs, signs)
    reversed_fit = IsingEstimator().fit(np.where(signs < 0, 1 - answers, answers))
    np.testing.assert_allclose(reversed_fit.edges, to_edges(expected), atol=1e-3)


@pytest.mark.parametrize(
    "design",
    [
        {"missingness": "ballots"},
        {"missingness": "answers", "missing_rate": 0.35},
        {"selection": 1.0},
        {"confounding": 1.0},
    ],
)
def test_couplings_are_recovered(design):
    network = to_matrices(np.array([1.5, 1, 0, 1, 0, 1.2, 0, 0, 0, -1, 0, 0, 0, 1.5, 1]), 6)
    study = draw(40_000, 6, network=network, **design)
    fit = IsingEstimator().fit(study.answers, study.weights, study.covariates)
    # Four standard errors of an edge that a third of the rows inform.
    np.testing.assert_allclose(fit.edges, study.edges[0], atol=0.2)
    # Without the lasso's shrinkage, no bias is left.
    regressions = Regressions(study.answers, study.weights, study.covariates)
    rows, present = regressions.rows, network != 0
    design = np.column_stack([regressions.free, rows.answers])
    slopes = fit_ridge(design, rows.observed * rows.weights[:, None])[:, -6:]
    assert np.mean(slopes[present] / network[present]) == pytest.approx(1, abs=0.04)


def test_rare_constant_and_unanswered_items_stay_isolated():
    answers = draw(300, 5).answers
    extra = np.zeros((300, 3))
    extra[0, 0], extra[:, 1], extra[:, 2] = 1, 1, np.nan
    fit = IsingEstimator().fit(np.column_stack([answers, extra[:, :2]]))
    network = to_matrices(fit.edges, 7)
    assert fit.degenerate and not network[5:].any()
    assert fit.intercepts[5] < -4 and fit.intercepts[6] > 4
    np.testing.assert_allclose(
        to_edges(network[:5, :5]), IsingEstimator().fit(answers).edges, atol=1e-4
    )
    assert not IsingEstimator().fit(extra).edges.any()


@pytest.mark.parametrize("seed", range(20))
def test_awkward_data_gives_finite_converged_fits(seed):
    rng = np.random.default_rng(seed)
    n, p = rng.integers(8, 120), rng.integers(3, 25)
    answers = 1.0 * (rng.random((n, p)) < rng.choice([0.02, 0.1, 0.5], p))
    answers[:, 1] = answers[:, 0]
    answers[rng.random((n, p)) < 0.2 * (seed % 2)] = np.nan
    covariates = 1.0 * (rng.random((n, 2)) < 0.1) if seed % 3 == 0 else None
    fit = IsingEstimator().fit(answers, rng.lognormal(size=n), covariates)
    assert fit.converged and np.isfinite(fit.edges).all() and np.isfinite(fit.intercepts).all()


def test_separation_among_a_dozen_people_is_no_stronger_evidence_than_their_correlations():
    answers = np.random.default_rng(0).integers(0, 2, (12, 4)).astype(float)
    answers[:, 1] = answers[:, 0]
    fit = IsingEstimator().fit(answers)
    # From zero, a Newton step is the linear regression's slope of 1 over the answer's variance.
    assert fit.edges[0] > 8
    assert fit.debiased[0] == pytest.approx(1 / answers[:, 0].var(), rel=0.05)
