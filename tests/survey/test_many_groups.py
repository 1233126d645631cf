import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import bayesnet as bn
from bayesnet.cli.values import contrast as read_contrast
from bayesnet.measures.contrasts import completed, contrasted, contrasts_of
from bayesnet.survey import prepare
from bayesnet.survey.subset import two_groups

DATA = bn.simulate([40, 40, 40, 40, 40, 12, 48], items=3, rng=1).data
GDP = {f"g{g}": float(g**2) for g in range(1, 8)}


def sample(data=DATA, by="group", **options):
    return prepare(data, by, items="q*", **options)


def relabelled(*labels):
    return DATA.assign(group=DATA["group"].map(dict(zip(GDP, labels, strict=False))))


def test_the_default_is_pairs_up_to_six_groups_and_then_rest():
    assert len(contrasts_of(sample(groups=list(GDP)[:6]))) == 15
    first, *others = contrasts_of(sample())
    assert (first.labels, len(others)) == (("g1", "rest"), 6)
    # Groups count equally, but the one of 12 is below half the median size.
    assert_allclose(first.weights[1], np.array([0, 20, 20, 20, 20, 12, 20]) / 112)


@pytest.mark.parametrize(
    ("labels", "options", "scores"),
    [
        ((2008, 2010, 2016), {}, [2008, 2010, 2016]),
        (("wave 1", "wave 10", "wave 2"), {}, [1, 2, 10]),
        (("65 or older", "18-29", "30-64"), {}, [1, 2, 3]),
        (("x", "y", "z"), {"groups": ["z", "x", "y"]}, [1, 2, 3]),
        ((1, 3, 10), {"groups": {"low": [1, 3], "high": 10}}, [2, 10]),
    ],
)
def test_a_trend_takes_its_units_from_the_labels(labels, options, scores):
    assert_allclose(sample(relabelled(*labels), contrast="trend", **options).scores, scores)


@pytest.mark.parametrize(
    "scores",
    [
        {"day -7": -7, "day -3": -3, "day -1": -1},
        {"-2 weeks": -2, "0 weeks": 0, "2 weeks": 2},
        {"wave-1": 1, "wave-2": 2, "wave-4": 4},
    ],
)
def test_a_minus_in_a_label_is_a_sign_and_a_hyphen_is_not(scores):
    made = sample(relabelled(*scores), contrast="trend")
    assert dict(zip(made.group_labels, made.scores, strict=True)) == scores


def test_a_line_is_weighted_least_squares_on_the_groups_that_have_the_edge():
    made = sample(DATA.assign(q1=DATA["q1"].mask(DATA["group"] == "g7")), contrast="trend")
    values, sizes = np.random.default_rng(0).normal(size=(7, 3)), np.bincount(made.group)
    slopes = contrasted(made, completed(made, values))[0] / contrasts_of(made)[0].span
    for edge, known in enumerate((6, 6, 7)):
        line = np.polyfit(range(known), values[:known, edge], 1, w=np.sqrt(sizes[:known]))
        assert_allclose(slopes[edge], line[0])


def test_scores_come_from_a_mapping_a_series_a_column_or_the_command_line():
    words = [f"{label}={score}" for label, score in GDP.items()]
    data = DATA.assign(gdp=DATA["group"].map(GDP))
    for given in (GDP | {"absent": 1}, pd.Series(GDP).iloc[::-1], "gdp", read_contrast(words)):
        made = prepare(
            data, "group", contrast=given, items=None if isinstance(given, str) else "q*"
        )
        assert (made.contrast, made.scores, len(made.items)) == ("scores", (*GDP.values(),), 3)


def test_a_quantity_is_cut_into_bands_and_held_fixed_within_them():
    age = np.random.default_rng(0).integers(18, 90, len(DATA))
    made = sample(DATA.assign(age=age), "age")
    assert (made.contrast, made.banded, made.covariate_names) == ("trend", True, ("age",))
    assert_allclose(made.scores, pd.Series(age).groupby(made.group[made.places]).mean())
    assert np.ptp(np.bincount(made.group)) < 15
    codes = sample(DATA.assign(code=np.arange(len(DATA)) % 25), "code")
    assert (codes.contrast, len(codes.group_labels)) == ("rest", 25)


def test_a_tiny_group_or_a_lacking_item_is_noted_and_does_not_stop_the_run():
    data = DATA.drop(DATA.index[DATA["group"] == "g6"][:5])
    data.loc[data["group"] == "g1", "q1"], data.loc[data["group"] == "g2", "q3"] = np.nan, 2
    made = sample(data)
    assert "g6" not in made.group_labels
    assert np.argwhere(made.unknown_items).tolist() == [[0, 0], [1, 2]]
    said = " ".join(note.message for note in made.notes)
    assert all(x in said for x in ('10 rows ("g6")', "q1 is empty in", "q3 is constant in"))
    assert two_groups(made, "g3", "g1").names == ["q2", "q3"]
    clustered = sample(DATA.assign(psu=np.arange(len(DATA)) // 6), cluster="psu")
    assert clustered.group_labels == ("g1", "g2", "g3", "g4", "g5", "g7")


def test_a_value_that_only_one_group_gives_is_no_sign_of_groups_cut_from_it():
    data = bn.simulate([60] * 3, items=3, categories=0, rng=1).data
    assert sample(data.assign(q2=data["q2"].mask(data["group"] == "g3", 1.5))).unknown.sum() == 2


def test_two_groups_are_the_sample_that_naming_them_gives():
    data = DATA.assign(w=np.arange(len(DATA)) % 3 + 1)
    taken = two_groups(sample(data, weights="w", contrast=GDP), "G6", "g2")
    named = sample(data, weights="w", groups=["g6", "g2"])
    assert (taken.items, taken.contrast, taken.scores) == (named.items, "pairs", ())
    for field in ("answers", "group", "weights", "places", "unit_stratum"):
        assert_array_equal(getattr(taken, field), getattr(named, field))


@pytest.mark.parametrize(
    ("data", "contrast", "message"),
    [
        (DATA, "trends", 'No column is named "trends".*"pairs", "rest", "trend"'),
        (DATA, [1, 2, 3], "a score for each group by its label"),
        (DATA, {"g1": 1, "g2": 2, "g3": 4}, 'no score for "g4", .* groups='),
        (DATA, GDP | {"g2": np.nan}, 'the group "g2" the score "nan"'),
        (DATA, dict.fromkeys(GDP, 3), "no slope"),
        (DATA.assign(age=range(len(DATA))), "age", 'age varies within the group "g1"'),
        (relabelled("a", "b"), {"a": 1, "b": 2}, "two cannot show a slope"),
        (relabelled("Peru", "Chad", "Laos"), "trend", "A trend needs an order"),
    ],
)
def test_a_wrong_contrast_is_refused_with_its_remedy(data, contrast, message):
    with pytest.raises(bn.InputError, match=message):
        sample(data, contrast=contrast)
