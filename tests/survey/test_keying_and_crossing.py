import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import bayesnet as bn
from bayesnet.cli import main
from bayesnet.survey import prepare

QUICK = dict(method="permutation", permutations=40, rng=1, items="q*")
DATA = bn.simulate([200, 200], network=0.2 * (1 - np.eye(5)), rng=2).data.assign(
    gender=np.tile(["Female", "Male"], 200), age=np.arange(400) * 7 % 61 + 18
)


@pytest.mark.parametrize("categories", [5, 0, 2])
def test_reversing_is_recoding_by_hand(categories):
    kind = {"model": "ising"} if categories == 2 else {"categories": categories}
    data = bn.simulate([500], items=5, rng=2, **kind).data
    found = bn.estimate(data, items="q*", reverse="q[24]")
    by_hand = data.assign(**{x: data[x].max() + data[x].min() - data[x] for x in ("q2", "q4")})
    expected = bn.estimate(by_hand, items="q*")
    assert_allclose(found.centralities, expected.centralities, atol=1e-6)
    assert not np.allclose(found.matrix, bn.estimate(data, items="q*").matrix)
    assert found.sample.reversed_names == ["q2", "q4"]
    assert found.sample.items[1].levels == expected.sample.items[1].levels[::-1]


def test_careless_answers_are_judged_on_the_boxes_that_people_saw():
    data = bn.simulate([500, 500], items=10, rng=3).data
    data.loc[:39, "q1":"q10"] = np.tile([[1], [5]], (20, 10))
    options = QUICK | {"accept": "repeated_rows"}
    with pytest.warns(bn.BayesnetWarning):
        plain, keyed = (bn.compare(data, "group", reverse=x, **options) for x in (None, "q[1-4]"))
    assert plain.careless["straight"].iloc[0] > 0.06
    pd.testing.assert_frame_equal(keyed.careless, plain.careless)
    pd.testing.assert_frame_equal(keyed.careless_rows(), plain.careless_rows())
    assert keyed.verdict == plain.verdict == "fragile"


def test_only_items_can_be_reversed():
    with pytest.raises(bn.InputError, match='"age" in reverse= is not among the items'):
        prepare(DATA, items="q*", reverse="age")


def test_crossed_groups_are_those_of_a_column_made_by_hand():
    found = bn.compare(DATA, ["group", "gender"], **QUICK)
    by_hand = bn.compare(DATA.assign(both=DATA["group"] + " / " + DATA["gender"]), "both", **QUICK)
    assert found.sample.by == "group x gender"
    pd.testing.assert_frame_equal(found.edges, by_hand.edges)


@pytest.mark.parametrize(
    ("by", "groups", "sizes"),
    [
        ("gender", [("g2", "Male"), "g1 / female"], {"g2 / Male": 100, "g1 / Female": 100}),
        (
            "gender",
            {"a": [("g1", "Male"), ("g2", "Female")], "b": ("g2", "Male")},
            {"a": 200, "b": 100},
        ),
        (
            "gender",
            {"group": ["g2", "g1"], "gender": ["Male"]},
            {"g2 / Male": 100, "g1 / Male": 100},
        ),
        ("age", {"age": {"young": "<40", "old": "40+"}}, None),
    ],
)
def test_groups_choose_among_crossed_ones(by, groups, sizes):
    if sizes is None:
        ages = np.where(DATA["age"] < 40, "young", "old")
        sizes = (DATA["group"] + " / " + ages).value_counts().to_dict()
    sample = prepare(DATA, ["group", by], groups=groups, items="q*")
    assert dict(zip(sample.group_labels, np.bincount(sample.group), strict=True)) == sizes


@pytest.mark.parametrize(
    ("by", "options", "message"),
    [
        (["group", "group"], {}, "different columns"),
        (["group", "gender"], {"groups": ["g1", "g2"]}, 'such as "g1 / Female"'),
        (["group", "gender"], {"covariates": "gender"}, "gender is given in both"),
        (["group", "gender"], {"contrast": "trend"}, "no order for a trend"),
        (["group", "serial"], {}, r'groups=\{"serial": \["<='),
    ],
)
def test_a_crossing_that_cannot_be_made_is_refused(by, options, message):
    with pytest.raises(bn.InputError, match=message):
        prepare(DATA.assign(serial=np.arange(400)), by, items="q*", **options)


@pytest.mark.slow
def test_crossing_and_reversing_on_the_command_line(tmp_path, capsys):
    DATA.to_csv(file := tmp_path / "poll.csv", index=False)
    quick = ["--items", "q*", "--reverse", "q2", "--method", "permutation", "--permutations", "20"]
    assert main(["compare", str(file), "--by", "group", "gender", *quick]) == 0
    printed = capsys.readouterr().out
    assert "g2 / Female" in printed and "q2 was reverse-scored" in " ".join(printed.split())
    assert main(["overview", str(file), "--by", '["gender", ["group", "gender"]]', *quick]) == 0
    assert "group x gender" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("columns", "is_item"),
    [
        (["Police", "Economy", "Education", "Health"], True),
        (["Police", "Economy", "Health", "Education"], False),
    ],
)
def test_a_name_alone_does_not_take_an_item_out_of_its_battery(columns, is_item):
    frame = DATA[["q1", "q2", "q3", "q4"]].set_axis(columns, axis=1)
    assert ("Education" in prepare(frame).names) == is_item
