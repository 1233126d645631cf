from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import bayesnet as bn
from bayesnet.comparison.effects import with_findings_sized
from bayesnet.comparison.tables import with_contrast_verdicts, with_verdicts
from bayesnet.measures.changes import changes
from tests.made_records import made_comparison

FOUND = dict(
    p_adjusted=0.01, prob_differs=0.99, prob_equivalent=0.01, difference=0.2, post_mean=0.3,
    effect=0.25, effect_low=0.1, effect_high=0.4,
)  # fmt: skip
MISSED = dict(p_adjusted=0.5, prob_differs=0.1)


def test_strength_is_distance_from_zero():
    first, second = [-0.22, 0, 0.3, -0.1, 0.3, 0, np.nan], [0, -0.22, -0.1, -0.3, -0.02, 0, 0.1]
    words = ["stronger", "weaker", "reversed", "weaker", "stronger", "", ""]
    assert list(changes(first, second, 0.05)) == words


@pytest.mark.parametrize(
    ("changed", "verdict"),
    [
        ({}, "both"),
        ({"effect_low": -0.01}, "undecided"),
        ({"post_mean": -0.01}, "undecided"),
        ({"difference": -0.2}, "bayes_only"),
        ({"prob_equivalent": 0.67}, "undecided"),
        ({"prob_equivalent": 0.97, "prob_differs": 0.1}, "equivalent"),
        (MISSED | {"prob_equivalent": 0.97, "prob_differs": 0.7}, "undecided"),
        (dict.fromkeys(FOUND.keys() - {"p_adjusted", "difference", "effect"}, np.nan),
         "permutation_only"),
    ],
)  # fmt: skip
def test_a_verdict_never_contradicts_its_row(changed, verdict):
    assert with_verdicts(pd.DataFrame([FOUND | changed]), 0.05)["verdict"][0] == verdict


def test_a_global_measure_differs_only_if_its_interval_agrees():
    rows = pd.DataFrame({"p_adjusted": 0.01, "post_low": [-1, 0.1, np.nan], "post_high": 2})
    assert list(with_contrast_verdicts(rows, 0.05)["verdict"]) == ["undecided", *["differs"] * 2]


def test_a_finding_is_sized_by_both_fits_draws_in_which_it_differs_as_found():
    made = made_comparison(4, ("a", "b", "c"))
    sparse, wide = np.full((2, 1000, 3, 6), -0.1), np.full((2, 500, 3, 6), -0.1)
    sparse[:, :800, 0] = np.linspace(0.1, 0.3, 800)[:, None]
    wide[:, :, 0] = np.r_[np.linspace(0.3, 0.5, 400), np.full(100, -0.5)][:, None]
    sized = with_findings_sized(made.edges, made.sample, made.settings, sparse, wide)
    found = made.edges["verdict"].isin(["both", "permutation_only", "bayes_only"])
    numbers = sized.loc[found, ["value_a", "value_b", "effect", "effect_low", "effect_high"]]
    np.testing.assert_allclose(numbers, [[0.3, -0.1, 0.4, 0.21, 0.59]] * 6, atol=1e-3)
    assert set(sized["change"][found]) == {"reversed"}
    assert set(sized["basis"][found]) == {"averaged"}
    pd.testing.assert_frame_equal(sized[~found], made.edges[~found])


@pytest.mark.parametrize("version", [1, 2])
def test_older_files_get_the_values_behind_their_differences(version):
    old = bn.load(Path(__file__).parents[1] / "storage" / f"version_{version}.nc")
    for table in (old.edges.query("basis == 'wide'"), old.nodes):
        assert len(table) > 3
        np.testing.assert_allclose(table.eval("value_a - value_b"), table["post_mean"], atol=1e-4)
