"""Agreement with lavaan and qgraph: on stored output for simulated data, and on real surveys."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from bayesnet.families import family_of
from bayesnet.families.estimator import fit_groups
from bayesnet.families.latent_normal.estimation.correlations import correlate
from bayesnet.numerics.arrays import to_edges
from bayesnet.settings import make_settings
from bayesnet.survey import prepare

STORED = Path(__file__).parent / "r"
CATEGORIES = np.array([2, 2, 3, 4, 5, 5, 7, 11, 0, 0])


def matrix(path):
    return pd.read_csv(path, index_col=0).to_numpy()


@pytest.fixture(scope="module")
def simulated():
    table = pd.read_csv(STORED / "answers.csv").to_numpy()
    return table[:, :-1], table[:, -1]


def test_mixed_items_with_gaps(simulated):
    estimator = family_of("mixed").estimator(CATEGORIES, 0.5)
    estimator = estimator.suited_to([(simulated[0], None, None)])
    fit = estimator.fit(simulated[0])
    expected = matrix(STORED / "mixed_correlations.csv")
    assert_allclose(fit.correlations[:8, :8], expected[:8, :8], atol=1e-5)
    # Two continuous items with gaps follow R's cor, where lavaan fixes each item's own variance.
    assert_allclose(fit.correlations[:8, 8:], expected[:8, 8:], atol=1e-4)
    network = to_edges(matrix(STORED / "mixed_network.csv"))
    assert_allclose(fit.edges[:-1], network[:-1], atol=2e-3)
    assert_allclose(estimator.select(expected, fit.effective_n).edges, network, atol=2e-4)


def test_pearson_with_bic(simulated):
    fit = family_of("pearson").estimator(CATEGORIES, 0).fit(simulated[0])
    assert_allclose(fit.edges, to_edges(matrix(STORED / "pearson_bic_network.csv")), atol=2e-4)


def test_weighted_polychorics(simulated):
    answers, weights = simulated
    complete = ~np.isnan(answers).any(axis=1)
    found = correlate(answers[complete, :8], CATEGORIES[:8], weights[complete])
    assert_allclose(found, matrix(STORED / "weighted_correlations.csv"), atol=1e-5)


def assert_matches(fit, outside_file, name, tolerance):
    expected = matrix(outside_file(f"reference/{name}_polychoric.csv"))
    assert_allclose(fit.correlations, expected, atol=tolerance)
    expected = matrix(outside_file(f"reference/{name}_network.csv"))
    assert_allclose(fit.edges, to_edges(expected), atol=2e-3)


@pytest.mark.parametrize("rows", ["complete", "pairwise"])
def test_personality_items(outside_file, rows):
    answers = pd.read_csv(outside_file("data/bfi.csv")).iloc[:, :25] - 1
    answers = answers.dropna() if rows == "complete" else answers
    estimator = family_of("polychoric").estimator(np.full(25, 6), 0.5)
    fit = estimator.suited_to([(answers.to_numpy(), None, None)]).fit(answers.to_numpy())
    assert_matches(fit, outside_file, f"bfi_{rows}", 1e-4)


def test_sparse_tables_of_a_poll(outside_file):
    path = outside_file("data/nonvoters.csv")
    groups = ["Strong Democrat", "Strong Republican"]
    sample = prepare(path, "strong_party", groups=groups, items=["Q2_*", "Q8_*"], missing=[-1])
    fits = fit_groups(sample, make_settings(sample).estimator(sample))
    for fit, party in zip(fits, ["democrat", "republican"], strict=True):
        assert_matches(fit, outside_file, f"nonvoters_{party}", 1e-3)
