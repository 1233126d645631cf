import ast
import re

import numpy as np
import pandas as pd
import pytest

from bayesnet.errors import InputError
from bayesnet.survey import inspect, prepare
from benchmarks import screening
from tests.survey.surveys import AGREEMENT, FAULTS, chance, coded, likert, scores, worded


def refusal(data, **options):
    with pytest.raises(InputError) as caught:
        prepare(data, **options)
    return str(caught.value)


def offers(message):
    """Each set of options that a message says to pass, read from its text as a user pastes it."""
    texts = re.findall(r"pass (\w+=.*?[\]}])(?: instead)?\.", message)
    calls = (ast.parse(f"f({text})").body[0].value for text in texts)
    return [{k.arg: ast.literal_eval(k.value) for k in call.keywords} for call in calls]


def remedy(message):
    return offers(message)[-1]


def notes(sample):
    return " ".join(note.message for note in sample.notes)


def assert_same(sample, clean, **options):
    expected = prepare(clean, **({"items": "q*"} | options))
    assert sample.names == expected.names
    np.testing.assert_array_equal(sample.answers, expected.answers)


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_refused_and_each_remedy_works_when_pasted(fault):
    kind, make = FAULTS[fault]
    faulty, clean = make()
    message = refusal(faulty, items="q*")
    mended = prepare(faulty, **({"items": "q*"} | remedy(message)))
    if fault == "rows twice and shuffled":  # Two people's own answers may be alike too.
        assert len(mended.answers) == len(clean)
    else:
        assert_same(mended, clean)
    if "last advice" not in message:
        for options in offers(message):
            prepare(faulty, **({"items": "q*"} | options))
    if kind:
        assert f'accept=["{kind}"]' in message
        assert "accepts" in notes(prepare(faulty, items="q*", accept=kind))
        repaired = prepare(faulty, items="q*", repair=kind)
        np.testing.assert_array_equal(repaired.answers, mended.answers)
        assert {"repaired", "dropped"} & {note.kind for note in repaired.notes}


def test_one_corrected_call_mends_everything_and_keeps_what_was_given():
    faulty, clean = coded(5, [6, -1], 0.12, items=8)
    extra = {"by": [1, 6] * 300, "w": np.r_[999, np.linspace(0.5, 2, 599)]}
    faulty = faulty.assign(q9=clean.sum(axis=1, skipna=False), q10=3, **extra)
    faulty = pd.concat([faulty, faulty[1:101]])
    given = {"by": "by", "items": "q*", "weights": "w", "missing": [-1]}
    found = inspect(faulty, **given)
    kinds = {"extreme_weight", "unusable", "repeated_rows", "derived_items", "off_scale"}
    assert set(found.findings.kind) == kinds
    assert found.remedy == remedy(refusal(faulty, **given))
    assert all(message in repr(found) for message in found.findings.message)
    assert_same(prepare(faulty, **(given | found.remedy)), clean.assign(**extra)[1:], by="by")


def test_a_code_is_not_offered_for_items_where_it_is_an_answer():
    faulty, clean = coded(5, [6])
    longer = likert(7, seed=3).add_prefix("r")
    options = remedy(refusal(faulty.join(longer), items="*"))
    assert options == {"missing": {"q*": [6]}}
    assert_same(prepare(faulty.join(longer), items="*", **options), clean.join(longer), items="*")


def test_the_middle_answer_coded_last_is_offered_its_place():
    clean = likert(3)
    faulty = clean.replace({3: 1, 1: 2, 2: 3})
    options = next(each for each in offers(refusal(faulty, items="q*")) if "levels" in each)
    assert_same(prepare(faulty, items="q*", **options), 4 - clean)


def test_levels_that_the_answers_contradict_are_refused():
    assert "another order" in refusal(likert(), items="q*", levels=[2, 3, 4, 1, 5])


@pytest.mark.parametrize("weight", [99, 999, 999999])
def test_one_weight_cannot_swamp_the_rest(weight):
    data = likert().assign(w=np.r_[weight, np.linspace(0.3, 3, 599)])
    sample = prepare(data, weights="w", **remedy(refusal(data, weights="w")))
    np.testing.assert_allclose(sample.weights, data.w[1:] / data.w[1:].mean())
    assert len(prepare(data, weights="w", accept="extreme_weight").answers) == 600


def test_long_tails_are_not_wild():
    for seed in range(10):
        data = np.exp(scores(seed=seed)).assign(w=np.exp(scores(seed=seed + 10).q1))
        assert len(prepare(data, items="q*", weights="w").answers) == 600


@pytest.mark.parametrize("groups", [["<18", ">=18"], ["<15", ">21"], ["<15", "15-21", ">21"]])
def test_groups_cut_on_the_items_own_total(groups):
    data = likert(rows=900).assign(total=likert(rows=900).sum(axis=1))
    options = {"by": "total", "groups": groups, "items": "q*"}
    (override,) = offers(message := refusal(data, **options))
    assert "Berkson" in message
    assert len(prepare(data, **options, **override).group_labels) == len(groups)


def test_groups_that_only_differ_in_level_pass():
    data = scores(rows=900).add(np.arange(900) % 2 * 1.5, axis=0).round().clip(-2, 3) + 3
    assert len(prepare(data.assign(g=np.arange(900) % 2), "g").items) == 6


@pytest.mark.parametrize("form", [np.asarray, np.triu, lambda x: x - np.eye(15)])
def test_a_matrix_is_no_table_of_answers(form):
    matrix = pd.DataFrame(form(scores(items=15).corr().to_numpy())).add_prefix("q")
    assert "fitted network" in refusal(matrix)


def test_a_gate_that_is_no_item_is_found_too():
    clean = likert(2, 0, rows=1200)
    user = np.arange(1200) % 3 > 0
    data = pd.DataFrame({"user": np.where(user, "Yes", "No")}).join(clean.mul(user, axis=0))
    assert_same(prepare(data, items="q*", **remedy(refusal(data, items="q*"))), clean[user])


def test_scores_and_copies_never_become_items_unasked():
    clean, rng = likert(), np.random.default_rng(0)
    extras = {
        "q7": clean.mean(axis=1).round(),
        "q2_hoch": (clean.q2 > 3) * 1,
        "Dauer": rng.integers(50, 900, 600),
        "Seite": rng.integers(1, 4, 600),
        "form_complete": rng.integers(1, 6, 600),
        "race___1": rng.integers(0, 2, 600),
        "q8": rng.choice(["1", "2", "3", "1,2", "1,3", "2,3"], 600),
        "q9_1": np.where(rng.random(600) < 0.4, "Radio", None),
    }
    sample = prepare(clean.assign(**extras))
    assert_same(sample, clean)
    assert all(name in notes(sample) for name in extras)


def test_notes_never_quote_what_one_person_typed():
    data = worded(likert(), AGREEMENT).assign(g=["a", "b"] * 300, town=["x", "y", "z"] * 200)
    data.loc[0, "g"], data.loc[1, "q1"], data.loc[2, "town"] = "SECRET 1", "SECRET 2", "zz SECRET"
    data.loc[3, "q2"] = "Refused, SECRET"
    options = {"groups": ["a", "b"], "missing": ["SECRET 2"], "covariates": "town"}
    sample = prepare(data, "g", items="q*", **options)
    assert "SECRET" not in f"{sample.notes} {sample.covariate_names} {sample.items}"
    assert "SECRET" not in inspect(data).columns.to_csv()


@pytest.mark.parametrize("shape", screening.SHAPES)
def test_clean_simulated_batteries_pass(shape):
    rng = np.random.default_rng(0)
    for size in (150, 500) * 3:
        assert set(screening.kinds_found(*screening.simulated_battery(shape, size, rng))) <= {None}


def test_sorted_rows_and_split_ballots_pass():
    few = likert(2, 0, rows=2000, items=4, r=0.7)
    assert len(prepare(few.sort_values(list(few))).answers) == 2000
    assert len(prepare(likert().mask(chance(likert(), 0.4))).items) == 6


@pytest.mark.slow
def test_every_real_battery_passes(outside_file):
    for name, battery in screening.real_batteries(outside_file("data")).items():
        assert screening.kinds_found(*battery) == {}, name
