import re

import numpy as np
import pandas as pd
import pytest

from bayesnet.errors import InputError
from bayesnet.survey import prepare

AGREEMENT = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]


def battery(values, items=3):
    rng = np.random.default_rng(2)
    cells = np.resize(np.array(values, object), 300)
    return pd.DataFrame({f"q{i}": list(rng.permutation(cells)) for i in range(1, items + 1)})


def notes(sample):
    return " ".join(note.message for note in sample.notes)


def test_text_gives_the_same_codes_as_numbers(poll):
    text = poll.assign(q1=np.array(AGREEMENT)[poll.q1 - 1])
    text.loc[::7, "q1"] = " " + text.q1[::7].str.upper().str.replace(" ", "\u00a0")
    sample = prepare(text, "party")
    np.testing.assert_array_equal(sample.answers, poll.iloc[:, :4] - 1)
    assert sample.items[0].levels == tuple(AGREEMENT)


def test_off_scale_answers_are_missing_and_counted():
    sample = prepare(battery([*AGREEMENT, "Don't know"]).assign(q4=np.arange(300) % 2))
    assert np.isnan(sample.answers).sum() == 150
    assert '"Don\'t know" (150)' in notes(sample)


@pytest.mark.parametrize("scale", [[1, 2], [0, 1], [1, 2, 3, 4], [1, 2, 3, 4, 5], range(1, 8)])
@pytest.mark.parametrize("codes", [[-1], [-98], [9], [98, 99], [-9, -8], [999], [-2, -1, 99], [77]])
def test_undeclared_codes_are_never_taken_silently(scale, codes):
    data = battery([*scale, *scale, *codes])
    if [*codes, *scale] == [-1, 0, 1]:
        data = battery([*scale * 10, *codes])  # a scale of its own unless -1 is rare
    with pytest.raises(InputError, match="code for no answer"):
        prepare(data)
    with pytest.raises(InputError, match="code for no answer"):
        prepare(data, types="ordinal")
    assert prepare(data, missing=codes).items[0].levels == tuple(map(str, scale))


@pytest.mark.parametrize(
    ("values", "code"),
    [
        ([*range(11), 99], 99),
        ([*range(11), -1], -1),
        ([*range(11), 77, 88, 99], 77),
        ([-2, -1, 0, 1, 2, 9], 9),
        ([-2, -1, 0, 1, 2, -9], -9),
        ([1, 2, 3, 4, 5, 8, 9], 8),
        ([1, 2, 3, 4, 7, 8, 9], 7),
        ([1, 2, 3, 4, 5, 55], 55),
        ([1, 2, 3, 4, 5, 11], 11),
        ([1, 2, 4, 5, 55], 55),
        ([*range(12)], 11),
        ([-2, -1, 0, 1, 2, 3], -2),
        ([1, 2, 3] * 20 + [-1, -2, -3], -3),
        ([1, 2, 3, 4, 5, 3.25], 3.25),
        ([0, 1, 2, 3, 4, -1], -1),
        ([1, 2, 3, -1, -2, -3, -8, -9], -9),
        ([1, 2, 3, 4, 5, -1, -2], -2),
        ([*range(101), 998, 999], 998),
        ([*range(18, 90), -1], -1),
        ([*np.linspace(-3, 3, 40), -99], -99),
        ([*np.linspace(1, 5, 40), 99], 99),
        ([*np.linspace(1, 5, 40), 9], 9),
    ],
)
def test_the_error_offers_the_code(values, code):
    with pytest.raises(InputError, match=rf"missing=\[{code}\b"):
        prepare(battery(values))


@pytest.mark.parametrize(
    "scale",
    [
        [-2, -1, 0, 1, 2],
        range(-3, 4),
        range(-5, 6),
        range(11),
        range(1, 11),
        range(1, 10),
        [0, 25, 50, 75, 100],
        [1, 3, 5, 7, 9],
        [1, 2, 4, 5],
        [0, 1, 2, 3, 4, 5, 7, 9, 10],
        [0, 5, 7, 8, 9, 10],
        [1, 1.5, 2, 2.5, 3],
        [-3, -1, 1, 3],
    ],
)
def test_scales_are_left_whole(scale):
    item = prepare(battery(list(scale))).items[0]
    assert (item.kind, item.levels) == ("ordinal", tuple(map(str, scale)))


def test_a_battery_vouches_for_an_answer_that_nobody_chose():
    data = battery([-2, -1, 0, 1, 2])
    data["q1"] = data.q1.clip(lower=-1)
    assert prepare(data).items[0].levels == ("-1", "0", "1", "2")
    data = battery(range(1, 10), items=4)
    data["q1"] = data.q1.replace(8, 7)
    assert len(prepare(data).items[0].levels) == 8


@pytest.mark.parametrize(("scale", "codes"), [([*range(1, 8)], [8, 9]), ([0, 1], [-1])])
def test_codes_that_touch_the_scale_are_refused_when_rare(scale, codes):
    assert len(prepare(battery(scale * 3 + codes)).items[0].levels) == len(scale + codes)
    with pytest.raises(InputError, match=re.escape(f"missing={codes}")):
        prepare(battery(scale * 10 + codes))


@pytest.mark.parametrize("sister", [[-1, 1], [-1, 0, 1], [-2, -1, 0, 1, 2]])
@pytest.mark.parametrize("values", [[-1, 1, 2], [-1, 1, 2, 3, 4], [-1, 0, 1, 2, 3]])
def test_a_bipolar_sister_does_not_excuse_a_code(sister, values):
    with pytest.raises(InputError, match="q1 has -1"):
        prepare(battery(sister).assign(q1=battery(values).q2))


def test_an_odd_value_can_be_declared_real():
    data = battery([1, 2, 3, 9])
    assert prepare(data, missing={"q*": []}).categories.tolist() == [4] * 3
    assert prepare(data, levels=[1, 2, 3, 9]).categories.tolist() == [4] * 3


@pytest.mark.parametrize(
    ("no", "yes"),
    [(0, 1), (1, 2), (-1, 1), (False, True), ("no", "YES"), ("N", "Y"), ("FALSE", "TRUE"),
     ("No, I have not", "Yes, I have"), ("2. No", "1. Yes"), ("Oppose", "Support"), ("f", "m")],
)  # fmt: skip
def test_yes_is_one(no, yes):
    data = battery([no, yes])
    sample = prepare(data)
    assert {item.kind for item in sample.items} == {"binary"}
    np.testing.assert_array_equal(sample.answers, data == yes)


@pytest.mark.parametrize("dtype", ["Int64", "Float64", "string", "category", "int8[pyarrow]"])
def test_nullable_types(poll, dtype):
    expected = poll.iloc[:, :4].astype(float).mask(np.eye(120, 4, dtype=bool))
    sample = prepare(expected.astype("Int64").astype(dtype))
    np.testing.assert_array_equal(sample.answers, expected - 1)


def test_an_ordered_categorical_keeps_its_order_unless_that_is_only_the_alphabet():
    data = battery(["ice", "water", "steam"]).astype(
        pd.CategoricalDtype(["ice", "water", "steam"], ordered=True)
    )
    assert prepare(data).items[0].levels == ("ice", "water", "steam")
    data = battery(AGREEMENT).astype(pd.CategoricalDtype(sorted(AGREEMENT), ordered=True))
    assert prepare(data).items[0].levels == tuple(AGREEMENT)


def test_not_sure_is_a_midpoint_only_where_the_order_says_so():
    scale = ["Disagree", "Not sure", "Agree"]
    assert prepare(battery(scale)).items[0].levels == ("Disagree", "Agree")
    assert prepare(battery(scale), levels=scale).items[0].levels == tuple(scale)
    ordered = battery(scale).astype(pd.CategoricalDtype(scale, ordered=True))
    assert prepare(ordered).items[0].levels == tuple(scale)


def test_numbered_labels_follow_their_numbers():
    data = battery(["1 - Meh", "2", "3", "4", "5 - Wow"])
    assert prepare(data).items[0].levels == ("1 - Meh", "2", "3", "4", "5 - Wow")


def test_an_unknown_order_shows_the_levels_to_paste():
    data = battery(["ice", "water", "steam"])
    with pytest.raises(InputError, match=r'no known order.*levels=\{"q\*": \['):
        prepare(data)
    assert prepare(data, levels=["Ice", "water", "steam"]).items[2].levels[1] == "water"
    with pytest.raises(InputError, match='"steam", which its levels do not list'):
        prepare(data, levels=["ice", "water"])


def test_a_full_stop_makes_no_other_answer():
    data = battery(AGREEMENT)
    typed = data.assign(q1=data.q1.mask(data.index < 9, data.q1 + "."))
    np.testing.assert_array_equal(prepare(typed).answers, prepare(data).answers)


def test_a_typo_is_named_and_does_not_drop_the_item():
    data = battery(AGREEMENT)
    data.loc[3, "q2"] = "Agre"
    with pytest.raises(InputError, match='q2 has the answer "Agre"'):
        prepare(data)


def test_options_by_name_beat_options_by_pattern():
    data = battery([1, 2, 3, 4, 5])
    sample = prepare(data, missing={"Q1": [5], "q*": [1]}, types={"q3": "continuous"})
    assert [item.levels for item in sample.items] == [tuple("1234"), tuple("2345"), ()]
    assert np.nanmax(sample.answers[:, 2]) == 5


def test_types_are_decided_on_the_pooled_rows(poll):
    poll.loc[poll.party == "a", "q1"] = poll.q1 % 2 + 1
    poll["score"] = np.random.default_rng(0).normal(size=120)
    sample = prepare(poll, "party", items=["q*", "score"])
    assert [item.kind for item in sample.items] == ["ordinal"] * 4 + ["continuous"]
    np.testing.assert_array_equal(sample.answers[:, 4], poll.score)


@pytest.mark.parametrize("values", [["north", "south", "west"], [1, 2, 3]])
def test_a_nominal_item_is_refused_by_name(poll, values):
    with pytest.raises(InputError, match=r"region.*nominal"):
        prepare(poll.assign(region=values * 40), "party", items=["q*", "region"])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"types": "likert"}, "not one of"),
        ({"levels": ["low", "high"]}, "No item has any of the answers"),
        ({"types": "binary"}, "q1 cannot be binary"),
        ({"levels": [1, 1, 2]}, "two or more different"),
        ({"missing": {"q9": [1]}}, 'No column is named "q9"'),
        ({"missing": [1, 2, 3, 4]}, "q1 is constant once"),
    ],
)
def test_bad_options(poll, options, message):
    with pytest.raises(InputError, match=message):
        prepare(poll, "party", items="q*", **options)
