import numpy as np
import pandas as pd
import pytest

from bayesnet.errors import InputError
from bayesnet.survey import inspect, prepare


def notes(sample):
    return " ".join(note.message for note in sample.notes)


def sizes(sample):
    return dict(zip(sample.group_labels, np.bincount(sample.group).tolist(), strict=True))


@pytest.mark.parametrize("seed", range(25))
def test_a_sample_keeps_its_promises_and_the_frame_is_untouched(seed):
    rng = np.random.default_rng(seed)
    rows, items, groups = 400, rng.integers(2, 7), rng.integers(2, 4)
    truth = rng.integers(0, rng.integers(2, 6, items), (rows, items)).astype(float)
    truth[rng.random(truth.shape) < 0.2] = np.nan
    data = pd.DataFrame(truth + 1, index=rng.integers(0, 9, rows)).add_prefix("q").fillna(-1)
    data = data.assign(
        g=rng.integers(0, groups, rows),
        w=rng.choice([0, 0.5, 2, 3, np.nan], rows),
        s=rng.integers(0, 9, rows),
        c=rng.integers(0, 3, rows),
        x=rng.normal(size=rows),
    )
    before = data.copy(deep=True)
    sample = prepare(data, "g", missing=-1, weights="w", cluster="c", strata="s", covariates="x")

    pd.testing.assert_frame_equal(data, before)
    kept = np.flatnonzero((data.w > 0).to_numpy() & ~np.isnan(truth).all(axis=1))
    kept = kept[np.argsort(data.g.to_numpy()[kept], kind="stable")]
    source = data.iloc[kept]
    np.testing.assert_array_equal(sample.answers, truth[kept])
    np.testing.assert_array_equal(sample.group, source.g)
    np.testing.assert_array_equal(sample.covariates[:, 0], source.x)
    means = source.groupby("g").w.transform("mean").to_numpy()
    np.testing.assert_allclose(sample.weights, source.w / means)
    np.testing.assert_array_equal(sample.unit_stratum[sample.unit], source.s)
    assert len(set(zip(sample.unit, source.s, source.c, strict=True))) == len(set(sample.unit))
    assert np.bincount(sample.unit_stratum).min() >= 2
    assert sample.answers.flags.c_contiguous


def test_without_by_there_is_one_group(poll):
    assert sizes(prepare(poll)) == {"all": 120}


def test_patterns_ignore_case_and_keep_file_order(poll):
    assert prepare(poll, " Party", items=["q4", "Q[1-2]", "Q*"]).names == ["q4", "q1", "q2", "q3"]


def test_only_questions_become_items_by_default(poll):
    rng = np.random.default_rng(0)
    extras = {
        "RespondentID": np.arange(120) % 60,
        "code": rng.permutation(120) + 5000,
        "final_wt": rng.random(120),
        "when": pd.date_range("2024-01-01", periods=120),
        "sent": ["01/02/2024", "02/02/2024"] * 60,
        "comment": [f"remark {i}" for i in range(120)],
        "colour": ["red", "green", "blue"] * 40,
        "age": rng.integers(18, 80, 120),
        "score": poll.q1 + poll.q2 + poll.q3,
        "source": "web",
        "arm": ["treated", "control"] * 60,
    }
    sample = prepare(poll.assign(**extras), "party")
    assert sample.names == ["q1", "q2", "q3", "q4"]
    assert all(name in notes(sample) for name in extras)


def test_group_order_does_not_depend_on_row_order(poll):
    poll.loc[0, "party"] = " A"
    assert sizes(prepare(poll[::-1], "party")) == {"a": 60, "b": 60}
    assert prepare(poll[::-1], "party").group_labels == ("a", "b")
    assert prepare(poll, "party", groups=["B ", "a"]).group_labels == ("b", "a")


def test_pools_and_ranges(poll):
    poll["age"] = np.arange(120) // 2 + 18
    assert sizes(prepare(poll, "age", groups=["18-29", "65+"])) == {"18-29": 24, "65+": 26}
    pooled = prepare(poll, "age", groups={"old": [">=70", 69.0], "young": range(18, 24)})
    assert list(sizes(pooled).items()) == [("old", 18), ("young", 12)]
    poll.loc[:3, "age"] = 999
    with pytest.raises(InputError, match="age has 999"):
        prepare(poll, "age", groups=["18-29", "65+"])
    assert sizes(prepare(poll, "age", groups=["18-29", "65+"], missing=[999, 70]))["65+"] == 26


def test_refusals_are_no_group_unless_asked_for(poll):
    poll.loc[50:69, "party"] = "Prefer not to say"
    assert sizes(prepare(poll, "party")) == {"a": 50, "b": 50}
    assert len(prepare(poll, "party", groups=["a", "prefer not to say"]).answers) == 70


def test_denmark_is_a_group(poll):
    assert sizes(prepare(poll.assign(party=["DK", "SE"] * 60), "party")) == {"DK": 60, "SE": 60}


def test_weights_matter_only_in_proportion(poll):
    poll["w"] = np.random.default_rng(0).random(120) + 0.1
    scaled = prepare(poll.assign(w=poll.w * 1e6), "party", weights="w")
    np.testing.assert_allclose(scaled.weights, prepare(poll, "party", weights="w").weights)
    assert prepare(poll.assign(w=np.repeat([0.3, 7], 60)), "party", weights="w").design.simple
    poll.loc[:2, "w"] = [0, np.nan, 0]
    assert "3 rows with a zero or empty weight" in notes(prepare(poll, "party", weights="w"))


def test_pairs_match_by_id_and_not_by_row(poll):
    poll["who"] = [f"p{i}" for i in [*range(60), *range(10, 70)]]
    poll.loc[[0, 1, 119], "who"] = None
    sample = prepare(poll, "party", pair_by="who")
    shuffled = prepare(poll.sample(frac=1, random_state=1), "party", pair_by="who")
    np.testing.assert_array_equal(sample.answers, shuffled.answers)
    np.testing.assert_array_equal(sample.person, shuffled.person)
    assert "50 people are in two groups or more, and 20 people seen only once" in notes(sample)
    twice = np.flatnonzero(np.bincount(sample.person) == 2)
    found = {tuple(sample.answers[sample.person == p].ravel() + 1) for p in twice}
    given = {tuple(rows.iloc[:, :4].to_numpy().ravel()) for _, rows in poll.groupby("who")}
    assert found == {answers for answers in given if len(answers) == 8}


def test_long_ids_stay_distinct(poll):
    ids = np.tile(np.arange(60), 2) + 10**17
    for column in (ids, ids.astype(str)):
        assert prepare(poll.assign(id=column), "party", pair_by="id").person.max() == 59


def test_ids_in_both_groups_suggest_pairing(poll):
    sample = prepare(poll.assign(id=np.tile(np.arange(60), 2)), "party")
    assert 'pair_by="id"' in notes(sample)


def test_parallel_backends_nest_in_strata_and_lonely_ones_are_merged(poll):
    poll["stratum"], poll["psu"] = np.arange(120) % 10, np.arange(120) // 10 % 2
    poll.loc[poll.stratum.isin([0, 9]), "psu"] = 0
    sample = prepare(poll, "party", cluster="psu", strata="stratum")
    assert np.bincount(sample.unit_stratum).tolist() == [3, 2, 2, 2, 2, 2, 2, 3]
    assert "Merged 2 strata" in notes(sample)


def test_parallel_backends_outside_the_groups_stay_in_the_design(poll):
    poll["psu"] = np.arange(120) // 5
    poll.loc[115:, "party"] = None
    sample = prepare(poll, "party", cluster="psu")
    assert (len(set(sample.unit)), len(sample.unit_stratum)) == (23, 24)


def test_covariates_become_numeric_columns(poll):
    poll = poll.assign(age=np.arange(120.0), town=["x", "y", "z"] * 40, region=[1, 2, 3, 3] * 30)
    poll.loc[0, "age"], poll.loc[1, "town"] = np.nan, "Refused"
    sample = prepare(poll, "party", covariates=["age", "town", "region"])
    assert sample.covariate_names == ("age", "town=y", "town=z", "region=2", "region=3")
    assert sample.covariates[0].tolist() == [2, 0, 1, 0, 1]
    assert "1 row with no value for age and 1 row with no value for town" in notes(sample)


def test_focus_edges_and_communities(poll):
    sample = prepare(poll, "party", focus=["q1", "q2", "q4"])
    assert sample.tested.tolist() == [True, False, True, False, True, False]
    sample = prepare(poll, "party", edges=[("q4", "Q1"), ("q2", "q[34]")])
    assert sample.tested.tolist() == [False, False, True, True, True, False]
    for sets in ({"x": "q[12]", "y": ["q3", "q4"]}, {"q[12]": "x", "q[34]": "y"}):
        assert [i.community for i in prepare(poll, "party", communities=sets).items] == [*"xxyy"]


def blank(frame, rows, column):
    return frame.assign(**{column: frame[column].mask(rows)})


EVEN = np.arange(120) % 2 == 0
MISTAKES = [
    (lambda d: d, {"by": "prty"}, 'Did you mean "party"'),
    (lambda d: d, {"items": ["z*"]}, 'No column matches "z\\*"'),
    (lambda d: d, {"items": "q1"}, "at least two items"),
    (lambda d: d, {"items": ["q1", "party"]}, "both items= and by="),
    (lambda d: d, {"groups": ["a", "c"]}, 'Nobody has "c" in party. There are "a" and "b"'),
    (lambda d: d, {"groups": ["a"]}, 'only the group "a"'),
    (lambda d: d, {"groups": {"x": "a", "y": ["a", "b"]}}, "cannot overlap"),
    (lambda d: d.assign(party="a"), {}, "only the group"),
    (lambda d: pd.concat([d, d]).assign(party=range(240)), {}, "past the limit of 200 groups"),
    (lambda d: d.assign(party=[1, 2, -1] * 40), {}, "party has -1 .* looks like a code"),
    (lambda d: d[55:], {}, 'group "a" has too few rows: 5'),
    (lambda d: d[:0], {}, "no rows"),
    (lambda d: d.assign(q2=3), {}, "q2 is constant"),
    (lambda d: d.assign(q2=np.nan), {}, "q2 is empty"),
    (lambda d: d.assign(q2=d.q2.where(d.party == "a", 3)), {}, 'q2 is constant in the group "b"'),
    (lambda d: blank(d, d.party == "a", "q2"), {}, 'q2 is empty in the group "a"'),
    (lambda d: d.assign(q2=d.q2.replace(1, np.inf)), {}, "q2 holds an infinite"),
    (lambda d: d.assign(q2=d.q1), {"items": "q*"}, "q2 is a copy or a recode of q1"),
    (lambda d: d.assign(q2=6 - d.q1), {"items": "q*"}, "q2 is a copy or a recode of q1"),
    (lambda d: d.assign(q5=d.q1 + d.q2), {"items": "q*"}, "q5 is a total.* of q1 and q2"),
    (lambda d: d.rename(columns={"q2": "q1"}), {}, '2 columns are named "q1"'),
    (lambda d: blank(blank(d, EVEN, "q1"), ~EVEN, "q2"), {}, "Nobody .* both q1 and q2.*items="),
    (lambda d: blank(d.assign(q1=EVEN), EVEN, "q2"), {"items": "q*"}, "follow-up"),
    (lambda d: d.iloc[:, :4].corr(), {}, "correlation or covariance matrix"),
    (lambda d: d.iloc[:, :4].cov().reset_index(), {}, "correlation or covariance matrix"),
    (lambda d: d.to_numpy(), {}, "DataFrame or the path"),
    (lambda d: d.assign(w=d.q1 - 2), {"weights": "w"}, "weights in w .* -1 is among"),
    (lambda d: d.assign(w="heavy"), {"weights": "w"}, '"heavy" is among'),
    (lambda d: d, {"weights": np.ones(120)}, "name of one column"),
    (lambda d: d.assign(id=np.arange(120) // 2), {"pair_by": "id"}, "more than one row"),
    (lambda d: d.assign(id=range(120)), {"pair_by": "id"}, "no pairs"),
    (lambda d: d.assign(c=EVEN), {"cluster": "c"}, "only 2 clusters"),
    (
        lambda d: d.assign(id=[*range(60)] * 2, c=range(120)),
        {"cluster": "c", "pair_by": "id"},
        "c changes between the rows of 60 people",
    ),
    (lambda d: d.assign(x=1), {"covariates": "x"}, "x is constant"),
    (lambda d: d.assign(x=EVEN, y=~EVEN), {"covariates": ["x", "y"]}, "y=True follows exactly"),
    (
        lambda d: d.assign(x=[-99, *range(119)]),
        {"covariates": "x"},
        "x has -99 .* looks like a code",
    ),
    (lambda d: d, {"focus": "q1"}, "at least two"),
    (lambda d: d, {"edges": [("q1", "q1")]}, "two different items"),
    (lambda d: d, {"communities": {"x": "q1", "y": "q2"}}, "no community to q3 and q4"),
]


@pytest.mark.parametrize(("change", "options", "message"), MISTAKES)
def test_a_mistake_is_named(poll, change, options, message):
    with pytest.raises(InputError, match=message):
        prepare(change(poll), **({"by": "party"} | options))


@pytest.mark.parametrize(
    ("rows", "items", "groups", "message"),
    [(40, 301, 2, "301 items"), (400, 100, 50, "edge differences"), (2_000_001, 2, 2, "rows")],
)
def test_limits(rows, items, groups, message):
    data = pd.DataFrame(np.zeros((rows, items), np.int8)).assign(g=np.arange(rows) % groups)
    with pytest.raises(InputError, match=f"{message}.* past the limit"):
        prepare(data, "g", items="*")


def test_inspect_reports_and_does_not_refuse(poll):
    poll.loc[0, "q2"] = 99
    found = inspect(poll.assign(q3=poll.q3.replace(1, -1), id=range(120)), missing=-1)
    columns = found.columns.set_index("column")
    assert columns.loc["q1", "answers"] == "1 < 2 < 3 < 4 < 5"
    assert "off the scale" in columns.loc["q2", "remark"]
    assert found.remedy == {"missing": [-1, 99]}
    assert columns.loc["q3", "missing"] == (poll.q3 == 1).sum()
    assert "an id" in columns.loc["id", "remark"]
    assert found.groups.to_numpy().tolist() == [["party", "a", 60], ["party", "b", 60]]
    assert found.batteries["items"].tolist() == [["q*"]]


def test_a_group_is_set_against_blanks_only_if_it_is_a_tick_box(poll):
    with pytest.raises(InputError, match='only the group "a"'):
        prepare(poll.replace("b", None), "party")
    boxes = poll.assign(Radio=["Radio", None] * 60)
    assert sizes(prepare(boxes, "Radio", items="q*")) == {"No": 60, "Yes": 60}


def test_text_in_a_numeric_covariate_cannot_be_accepted(poll):
    data = poll.assign(x=["old", *range(119)])
    with pytest.raises(InputError, match='x holds "old", not a number'):
        prepare(data, "party", covariates="x", accept="wild_values")
    assert len(prepare(data, "party", covariates="x", missing={"x": "old"}).answers) == 119
