import warnings

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import bayesnet as bn
from bayesnet.families.latent_normal.estimation.ranks import spearman


def mixed_answers(rng, n=300, missing=0.0):
    scores = rng.normal(size=(n, 1)) + rng.normal(size=(n, 5))
    answers = np.column_stack([
        np.digitize(scores[:, 0], [-1, 0, 2]), scores[:, 1] > 1, np.exp(scores[:, 2]),
        np.round(scores[:, 3]), np.round(40 * np.exp(scores[:, 4])),
    ])  # fmt: skip
    answers[:, 1:][rng.random((n, 4)) < missing] = np.nan
    return answers


@pytest.mark.parametrize("missing", [0.0, 0.2])
def test_a_weight_counts_as_so_many_rows_in_pandas(missing):
    rng = np.random.default_rng(0)
    answers, counts = mixed_answers(rng, missing=missing), rng.integers(0, 4, 300)
    expected = pd.DataFrame(answers.repeat(counts, axis=0)).corr("spearman")
    assert_allclose(spearman(answers, counts * 0.37), expected, atol=1e-12)


@pytest.mark.parametrize("missing", [0.0, 0.2])
def test_a_constant_item_has_no_correlation(missing):
    answers = mixed_answers(np.random.default_rng(0), missing=missing)
    answers[:, 1] *= 0
    assert np.isnan(spearman(answers, np.ones(300))[1]).sum() == 4


def test_covariates_are_taken_out_of_the_ranks():
    frame = pd.DataFrame(mixed_answers(np.random.default_rng(0)), columns=list("abcde"))
    frame["age"] = frame["d"] + np.random.default_rng(1).normal(size=300)
    found = bn.estimate(frame, items=list("abcd"), covariates="age", correlation="spearman")
    ranks, known = frame[list("abcd")].rank(), np.column_stack([np.ones(300), frame["age"]])
    residuals = ranks - known @ np.linalg.lstsq(known, ranks)[0]
    assert_allclose(found.correlations, residuals.corr(), atol=1e-10)


def test_a_follow_up_gets_the_correlations_of_everybody():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(mixed_answers(rng, 20_000)[:, [0, 2, 3]], columns=list("abc"))
    whole = frame.corr("spearman")
    frame.loc[frame["a"] < 2, ["b", "c"]] = np.nan
    options = {"types": {"c": "ordinal"}, "missing": {"b": [], "c": []}}
    with pytest.warns(bn.BayesnetWarning, match="selection"):
        found = bn.estimate(frame, items=list("abc"), correlation="spearman", **options)
    assert abs(frame.corr("spearman") - whole).max().max() > 0.1
    assert_allclose(found.correlations, whole, atol=0.03)  # three standard errors
    # A pooled posterior hands the estimator the ranks, in place of the answers.
    ranks = found.settings.family.modelled(found.sample).answers
    assert_allclose(found.settings.estimator(found.sample).correlate(ranks)[0], found.correlations)


@pytest.mark.slow
def test_both_engines_see_only_each_groups_order():
    data = bn.simulate([400, 400], items=4, categories=0, rng=1).data
    options = dict(items="q*", correlation="spearman", permutations=50, draws=200, chains=2, rng=1)
    bent = data.assign(q1=data["q1"].where(data["group"] == "g1", 2 * np.tanh(data["q1"] / 2)))
    with warnings.catch_warnings(action="ignore", category=bn.BayesnetWarning):  # short chains
        first, second = (bn.compare(x, "group", robustness=False, **options) for x in (data, bent))
    pd.testing.assert_frame_equal(first.edges, second.edges)
    partials = []
    for _, own in data.groupby("group"):
        precision = np.linalg.inv(own.filter(like="q").corr("spearman"))
        scale = np.sqrt(precision.diagonal())
        partials.append(-(precision / np.outer(scale, scale))[np.triu_indices(4, 1)])
    assert_allclose(first.edges["post_mean"], np.subtract(*partials), atol=0.02)
