import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import minimize_scalar
from scipy.special import ndtr, ndtri
from scipy.stats import multivariate_normal

from bayesnet.families import family_of
from bayesnet.families.latent_normal.estimation.correlations import MISSING_CODE, correlate
from bayesnet.numerics.normal import FAR, cell_terms


def cell_probabilities(first, second, rho):
    edges = (np.r_[-FAR, np.clip(cuts, -FAR, FAR), FAR] for cuts in (first, second))
    return np.maximum(cell_terms(*edges, float(rho))[0], 0.0)


def from_table(table):
    """Rows that have `table` as their cross-table, and the two items' numbers of categories."""
    table = np.array(table)
    cells = np.indices(table.shape).reshape(2, -1).T
    return np.repeat(cells, table.ravel(), axis=0).astype(float), np.array(table.shape)


def thresholds(counts):
    return ndtri(np.cumsum(counts)[:-1] / np.sum(counts))


def maximise(log_likelihood):
    options = {"xatol": 1e-8}
    return minimize_scalar(lambda r: -log_likelihood(r), bounds=(-0.999, 0.999), options=options).x


def slow_polychoric(table):
    table = np.array(table)
    cuts = thresholds(table.sum(axis=1)), thresholds(table.sum(axis=0))
    return maximise(lambda rho: (table * np.log(cell_probabilities(*cuts, rho) + 1e-300)).sum())


def latent_pair(rng, rho, n):
    return rng.multivariate_normal([0, 0], [[1, rho], [rho, 1]], n).T


@pytest.mark.parametrize("rho", [-0.999, -0.9, -0.3, -0.299, 0, 0.1, 0.299, 0.5, 0.85, 0.99, 0.999])
def test_cell_probabilities_match_scipy(rho):
    first, second = [-2.5, -0.4, 0.0, 1.3], [-1.31, -0.39, 0.05, 3.0]
    corners = np.stack(np.meshgrid([-9, *first, 9], [-9, *second, 9], indexing="ij"), axis=-1)
    below = multivariate_normal([0, 0], [[1, rho], [rho, 1]]).cdf(corners)
    expected = np.diff(np.diff(below, axis=0), axis=1)
    assert_allclose(cell_probabilities(first, second, rho), expected, atol=1e-10)


@pytest.mark.parametrize("sign", [1, -1])
def test_the_short_quadrature_meets_the_long_one(sign):
    cuts = np.linspace(-5, 5, 21)
    short, long = (cell_probabilities(cuts, cuts, sign * r) for r in (np.nextafter(0.3, 0), 0.3))
    assert_allclose(short, long, rtol=0, atol=1e-15)


@pytest.mark.parametrize("rho", [-0.995, -0.86, -0.5, 0, 0.3, 0.7, 0.84, 0.95, 0.998])
def test_polychoric_recovers_the_correlation_of_an_exact_table(rho):
    cells = cell_probabilities([-1.8, -0.5, 0.49, 1.4], [-0.52, 0.5, 2.0], rho)
    answers, categories = from_table(np.ones(cells.shape, int))
    assert correlate(answers, categories, cells.ravel())[0, 1] == pytest.approx(rho, abs=1e-5)


def test_polychoric_maximises_the_likelihood_of_random_tables():
    rng = np.random.default_rng(0)
    for _ in range(150):
        cuts = [np.sort(rng.normal(rng.normal(0, 0.7), 0.8, rng.integers(1, 11))) for _ in "ab"]
        cells = cell_probabilities(*cuts, rng.uniform(-0.9, 0.9))
        table = rng.multinomial(rng.choice([200, 5000]), cells.ravel()).reshape(cells.shape)
        used = table[table.any(axis=1)][:, table.any(axis=0)]
        if np.count_nonzero(used) >= sum(used.shape):
            found = correlate(*from_table(table))[0, 1]
            assert found == pytest.approx(slow_polychoric(used), abs=2e-5)


def test_median_splits_have_a_closed_form():
    found = correlate(*from_table([[40, 10], [10, 40]]))[0, 1]
    assert found == pytest.approx(-np.cos(2 * np.pi * 0.4), abs=1e-6)


@pytest.mark.parametrize(
    ("table", "mended"),
    [
        ([[30, 0], [20, 50]], [[29.5, 0.5], [20.5, 49.5]]),
        ([[0, 30], [50, 20]], [[0.5, 29.5], [49.5, 20.5]]),
        ([[60, 0], [0, 40]], [[59.5, 0.5], [0.5, 39.5]]),
        ([[30, 0, 0], [0, 0, 0], [20, 0, 50]], [[29.5, 0.5], [20.5, 49.5]]),
    ],
)
def test_an_empty_cell_of_a_two_by_two_table_gets_half_a_person(table, mended):
    assert correlate(*from_table(table))[0, 1] == pytest.approx(slow_polychoric(mended), abs=1e-5)


def test_three_people_do_not_make_a_perfect_correlation():
    assert 0 < correlate(*from_table([[50, 100, 150], [0, 0, 3]]))[0, 1] < 0.6


def test_identical_items_correlate_almost_perfectly():
    assert 0.99 < correlate(*from_table(np.diag([100, 200, 150, 50])))[0, 1] <= 0.999


@pytest.mark.parametrize("categories", [(2, 2), (2, 0), (0, 0)])
def test_an_item_that_is_constant_where_the_other_is_answered_gets_zero(categories):
    answers = np.array([[0, 0], [0, 1], [0, 1], [0, 0], [1, np.nan], [1, np.nan]])
    assert correlate(answers, np.array(categories))[0, 1] == 0


@pytest.mark.parametrize("rho", [-0.97, -0.6, 0.1, 0.24, 0.44, 0.69, 0.9])
@pytest.mark.parametrize("skew", [0, 0.3])
def test_polyserial_maximises_the_likelihood(rho, skew):
    x, y = latent_pair(np.random.default_rng(1), rho, 800)
    x = np.exp(skew * x) if skew else x
    codes = np.searchsorted([-1.0, 0.2, 1.3], y)
    cuts = np.r_[-np.inf, thresholds(np.bincount(codes)), np.inf]
    z = (x - x.mean()) / x.std()

    def log_likelihood(r):
        low, high = ((cuts[codes + side] - r * z) / np.sqrt(1 - r * r) for side in (0, 1))
        return np.log(np.maximum(ndtr(high) - ndtr(low), ndtr(-low) - ndtr(-high)) + 1e-300).sum()

    found = correlate(np.column_stack([x, codes]), np.array([0, 4]))[0, 1]
    assert found == pytest.approx(maximise(log_likelihood), abs=5e-4)


@pytest.fixture(scope="module")
def mixed():
    """More items than one group of lanes, of every type, with gaps."""
    rng = np.random.default_rng(2)
    categories = np.array([5, 0, 2, 11, 3, 7, 0, 4, 5, 5, 2, 6, 25, 4])
    latent = rng.normal(size=(700, 14)) + rng.normal(size=(700, 1)) * np.linspace(-1, 3, 14)
    answers = np.where(categories, np.floor(ndtr(latent / latent.std(0)) * categories), latent)
    answers[rng.random(answers.shape) < 0.1] = np.nan
    return answers, categories


def test_a_pair_does_not_depend_on_the_other_items(mixed):
    answers, categories = mixed
    whole = correlate(answers, categories)
    for pair in np.transpose(np.tril_indices(14, -1)):
        alone = correlate(answers[:, pair], categories[pair])[0, 1]
        assert whole[*pair] == pytest.approx(alone, abs=1e-5)


@pytest.mark.parametrize("most", [1, 3, 16, 17, 40])  # Up to 16 weights are counted by bits.
def test_whole_weights_repeat_rows(mixed, most):
    answers, categories = mixed
    counts = np.random.default_rng(3).integers(0, most + 1, len(answers))
    for kinds in categories[:9], 0 * categories[:9]:
        repeated = correlate(answers[:, :9].repeat(counts, axis=0), kinds)
        assert_allclose(correlate(answers[:, :9], kinds, counts / 7), repeated, atol=1e-9)


def test_answers_as_bytes_give_the_same_correlations(mixed):
    answers, categories = mixed[0][:, mixed[1] > 0], mixed[1][mixed[1] > 0]
    codes = np.nan_to_num(answers, nan=MISSING_CODE).astype(np.uint8)
    assert (correlate(codes, categories) == correlate(answers, categories)).all()


def test_pearson_is_pairwise_and_ignores_a_large_offset(mixed):
    answers, categories = mixed
    for rows in answers, np.nan_to_num(answers):
        assert_allclose(correlate(rows + 1e7, 0 * categories), pd.DataFrame(rows).corr(), atol=1e-8)


def test_partialling_continuous_items_is_least_squares():
    rng = np.random.default_rng(4)
    covariates, weights = rng.normal(size=(300, 2)), rng.uniform(0.2, 2, 300)
    answers, kinds = (
        covariates @ rng.normal(size=(2, 4)) + rng.normal(size=(300, 4)),
        np.zeros(4, int),
    )
    design, roots = np.column_stack([np.ones(300), covariates]), np.sqrt(weights)[:, None]
    residuals = answers - design @ np.linalg.lstsq(design * roots, answers * roots)[0]
    redundant = np.column_stack([covariates, covariates.sum(axis=1), np.full(300, 0.1)])
    found, rank = family_of("mixed").estimator(kinds, 0.5).correlate(answers, weights, redundant)
    assert rank == 2
    assert_allclose(found, correlate(residuals, kinds, weights), atol=1e-10)


def test_partialling_ordinal_items_removes_a_common_cause():
    rng = np.random.default_rng(5)
    covariates = np.column_stack([rng.normal(size=40_000), rng.random(40_000) < 0.3])
    latent = latent_pair(rng, 0.2, 40_000).T + (covariates @ [0.7, 0.8])[:, None]
    answers, kinds = np.searchsorted([-0.5, 0.3, 1.2], latent).astype(float), np.array([4, 4])
    raw = correlate(answers, kinds)
    assert raw[0, 1] > 0.45
    found = family_of("mixed").estimator(kinds, 0.5).correlate(answers, None, covariates)[0]
    assert found[0, 1] == pytest.approx(0.2, abs=0.02)
