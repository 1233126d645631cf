"""Fragile findings, from the data to the page."""

import numpy as np
import pandas as pd
import pytest

import bayesnet as bn
from bayesnet.storage.exports import export_tables
from benchmarks.calibration.truths import C

pytestmark = pytest.mark.filterwarnings("ignore::bayesnet.BayesnetWarning")
QUICK = {"items": "q*", "method": "permutation", "permutations": 99, "rng": 1, "n_jobs": 1}


def survey(real=0.0):
    """The same latent values in both groups, but for the `real` tie of q0 and q1 in group b.

    Every tenth of b's respondents gives one extreme answer throughout.
    """
    rng, n = np.random.default_rng(1), 600
    scores = rng.standard_normal((n, 8)) + 0.7 * rng.standard_normal((n, 1)) * np.tile([1, -1], 4)
    scores = np.vstack([scores, scores])
    scores[n:, :2] += real * rng.standard_normal((n, 1))
    answers = np.digitize(scores, [-1.2, -0.4, 0.4, 1.2]) + 1
    straight = (np.arange(2 * n) >= n) & (np.arange(2 * n) % 10 == 0)
    answers[straight] = rng.choice([1, 2, 4, 5], (straight.sum(), 1))
    data = pd.DataFrame(answers, [f"person{i}" for i in range(2 * n)]).add_prefix("q")
    data = data.assign(group=np.repeat(["a", "b"], n), planted=straight, id=np.arange(2 * n) % n)
    data.iloc[:5, data.columns.get_loc("group")] = None
    return data.sample(frac=1, random_state=1)


@pytest.fixture(scope="module")
def spoilt():
    return bn.compare(survey(), "group", groups=["a", "b"], **QUICK)


def test_a_difference_that_rests_on_careless_rows_is_fragile(spoilt):
    assert spoilt.tests.at["overall", "p_value"] <= 0.05
    assert spoilt.tests.at["overall", "verdict"] == "fragile"
    assert not spoilt.differs
    assert {*spoilt.edges["verdict"], *spoilt.nodes["verdict"]} == {"fragile", "undecided"}
    assert "fragile: it rests on 60 respondents who gave one answer" in " ".join(
        str(spoilt).split()
    )
    assert spoilt.careless["straight"].tolist() == pytest.approx([0, 0.1], abs=0.005)


def test_turning_it_off_changes_only_the_verdicts(spoilt):
    plain = bn.compare(survey(), "group", groups=["a", "b"], robustness=False, **QUICK)
    assert plain.differs
    assert plain.careless is None
    assert "ragile" not in str(plain)
    for name in ("tests", "edges", "nodes"):
        one, other = (getattr(x, name).drop(columns=["verdict", "reason"]) for x in (plain, spoilt))
        pd.testing.assert_frame_equal(one, other)


def test_a_real_difference_survives_beside_careless_rows():
    result = bn.compare(survey(real=1.2), "group", **QUICK)
    assert result.differs
    assert result.edges["verdict"].iloc[0] == "permutation_only"


@pytest.mark.parametrize("design", [{}, {"pair_by": "id"}])
def test_probabilities_are_matched_to_the_rows_of_the_data(design):
    data = survey()
    rows = bn.compare(data, "group", **QUICK | {"permutations": 1}, **design).careless_rows()
    assert rows.index.equals(data.index)
    assert rows["careless"].isna().equals(data["group"].isna())
    assert (rows["straight"] > 0.5).equals(data["planted"])


def test_files_hold_shares_but_no_respondent(spoilt, tmp_path):
    assert export_tables(spoilt)["careless"].equals(spoilt.careless)
    spoilt.save(tmp_path / "whole.nc")
    rows = bn.load(tmp_path / "whole.nc").careless_rows()
    np.testing.assert_array_equal(rows, spoilt.careless_rows())
    assert rows.index.name == "position"
    spoilt.save(tmp_path / "bare.nc", answers=False)
    bare = bn.load(tmp_path / "bare.nc")
    assert bare.sample.places is None
    assert str(bare) == str(spoilt)
    with pytest.raises(bn.InputError, match="answers"):
        bare.careless_rows()


def test_many_real_differences_of_one_sign_are_not_all_taken_for_yea_saying():
    verdicts = []
    for seed in range(5):
        study = C[1].draw(None, np.random.default_rng(seed))
        data = pd.DataFrame(study.answers).add_prefix("q").assign(group=study.group)
        edges = bn.compare(data, "group", **QUICK).edges
        verdicts += list(edges["verdict"][study.edges[0] != study.edges[1]])
    assert 10 * verdicts.count("fragile") < verdicts.count("permutation_only")
