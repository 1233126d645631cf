import numpy as np
import pytest

from bayesnet.reporting import numbers
from bayesnet.reporting.labels import columns, short_labels


@pytest.mark.parametrize(
    ("value", "resamples", "shown"),
    [
        (1 / 1001, 1000, "<0.001"),
        (2 / 1001, 1000, "0.002"),
        (1 / 100, 99, "<=0.010"),
        (1 / 301, 300, "<0.004"),
        (2 / 10001, 10000, "0.0002"),
        (0.0503, 1000, "0.0503"),
        (0.05, 999, "0.050"),
        (np.nan, 1000, ""),
    ],
)
def test_p_values(value, resamples, shown):
    assert numbers.p_value(value, resamples, 0.05) == shown


@pytest.mark.parametrize("resamples", [19, 200, 1000, 3000, 20000])
def test_a_shown_p_value_is_never_zero_nor_on_the_wrong_side_of_alpha(resamples):
    for value in np.arange(1, resamples // 10 + 2) / (resamples + 1):
        shown = float(numbers.p_value(value, resamples, 0.05).lstrip("<="))
        assert shown > 0 and (shown <= 0.05) == (value <= 0.05)


def test_draws_never_show_certainty():
    assert [numbers.probability(p) for p in (0, 0.5, 0.996, 1)] == ["<0.01", "0.50", *[">0.99"] * 2]
    assert numbers.bayes_factor(np.inf) == ">100"


def test_zero_has_no_sign_and_a_bound_is_not_rounded_to_it():
    assert [numbers.signed(x) for x in (-0.004, 0.004, -0.0, -0.006)] == [
        "0.00",
        "0.00",
        "0",
        "-0.01",
    ]
    assert numbers.plain(-0.004) == "0.00"
    assert numbers.interval(-0.001, -0.1, 0.001) == "0.00 [-0.10, 0.00]"
    assert numbers.interval(-0.1, -0.2, -0.0004) == "-0.10 [-0.20, -0.0004]"


def test_a_sentence_shows_enough_decimals_to_subtract():
    assert numbers.decimals_that_subtract(13.76, 13.34) == 2  # 13.8 - 13.3 is not 0.4
    assert numbers.decimals_that_subtract(13.72, 13.31) == 1


def test_a_battery_loses_its_shared_stem():
    names = [f"How much do you trust the following? [{who}]" for who in ("Banks", "Bakers")]
    assert list(short_labels([*names, "age"], 20).values()) == ["Banks", "Bakers", "age"]


def test_two_batteries_about_the_same_things_stay_apart():
    stems = ("How important is it that firms: ", "How well do firms manage to: ")
    names = [stem + thing for stem in stems for thing in ("pay", "hire")]
    labels = list(short_labels(names, 20).values())
    assert labels == ["important: pay", "important: hire", "well: pay", "well: hire"]


def test_short_labels_are_distinct_and_short():
    rng = np.random.default_rng(0)
    for _ in range(100):
        words = rng.choice(["trust", "in", "政府", "x" * 30, "\n"], (12, 6))
        names = {" ".join(row[: rng.integers(1, 7)]) for row in words}
        labels = short_labels(names, 16)
        assert len(set(labels.values())) == len(names)
        assert max(map(columns, labels.values())) <= 16
