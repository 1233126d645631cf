"""However one survey is written down, it gives the same answers, and so the same network."""

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bayesnet.survey import prepare, read_survey
from tests.survey.surveys import AGREEMENT, chance, likert

WORDS = {
    2: [["No", "Yes"], ["Not selected", "Family"], ["Oppose", "Support"]],
    4: [
        ["Never", "Rarely", "Often", "Always"],
        ["Under $50,000", "$50,000 to $249,999", "$250,000 to $999,999", "$1 million or more"],
        ["Under 500 €", "500 - 999 €", "1.000 - 1.999 €", "2.000 € or more"],
        [
            "Rarely (under 1 day)",
            "Sometimes (1-2 days)",
            "Occasionally (3-4 days)",
            "Most (5-7 days)",
        ],
    ],
    5: [
        AGREEMENT,
        [f"{x} difficult" for x in ("Not at all", "Slightly", "Somewhat", "Very", "Extremely")],
    ],
}
FOREIGN = ["überhaupt nicht", "kaum", "teils, teils", "ziemlich", "völlig"]
STYLES = {
    "numbers": lambda code, word, points: code,
    "words": lambda code, word, points: word,
    "shouted words": lambda code, word, points: f" {word.upper()}",
    "numbered words": lambda code, word, points: f"{code} - {FOREIGN[code - 1]}",
    "bare numbered words": lambda code, word, points: f"{code} {FOREIGN[code - 1]}",
    "numbers last": lambda code, word, points: f"{FOREIGN[code - 1]} ({code})",
    "worded ends": lambda code, word, points: (
        f"{code} {FOREIGN[code - 1]}" if code in (1, points) else code
    ),
}


def write(data, codes, labels, path, form):
    kind, separator, encoding, title = form
    path = path.with_suffix(kind)
    if kind == ".csv":
        text = data.to_csv(index=False, sep=separator, decimal="," if separator == ";" else ".")
        path.write_bytes((title + text).encode(encoding))
    elif kind == ".xlsx":
        data.to_excel(path, index=False, startrow=len(title) % 5)
    elif kind == ".parquet":
        data.astype(dict.fromkeys(codes, "string")).to_parquet(path)
    else:
        named = {code: label for code, label in labels.items() if isinstance(label, str)}
        writer = pyreadstat.write_sav if kind == ".sav" else pyreadstat.write_dta
        value_labels = dict.fromkeys(codes, named) if named else None
        writer(data.assign(**codes), str(path), variable_value_labels=value_labels)
    return path


@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(
    choice=st.data(),
    seed=st.integers(0, 10_000),
    points=st.sampled_from(list(WORDS)),
    style=st.sampled_from(list(STYLES)),
    form=st.tuples(
        st.sampled_from([".csv", ".csv", ".xlsx", ".parquet", ".sav", ".dta"]),
        st.sampled_from(",;\t|"),
        st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
        st.sampled_from(["", "Spring poll\n\n"]),
    ),
)
@pytest.mark.slow
def test_every_way_of_writing_a_survey(tmp_path_factory, choice, seed, points, style, form):
    codes = likert(points, rows=120, items=4, seed=seed)
    if points > 2:  # Nobody chooses one item's lowest answer, or another's highest.
        codes = codes.assign(q2=codes.q2.clip(lower=2), q3=codes.q3.clip(upper=points - 1))
    codes = codes.mask(chance(codes, 0.05, seed))
    design = {
        "party": ["très à gauche", "droite"] * 60,
        "weight": np.linspace(0.4, 2.5, 120).round(2),
    }
    words = choice.draw(st.sampled_from(WORDS[points]))
    labels = {code: STYLES[style](code, word, points) for code, word in enumerate(words, 1)}
    data = codes.astype(object).map(labels.get).assign(**design)
    data = data[choice.draw(st.permutations(list(data)))]

    path = write(data, codes, labels, tmp_path_factory.mktemp("poll") / "poll", form)
    found = prepare(path, "party", weights="weight")
    expected = prepare(codes.assign(**design), "party", weights="weight", items=found.names)
    assert (sorted(found.names), found.group_labels) == (list(codes), expected.group_labels)
    np.testing.assert_array_equal(found.answers, expected.answers)
    np.testing.assert_allclose(found.weights, expected.weights)


@settings(max_examples=40, deadline=None, derandomize=True, database=None)
@given(
    first=st.sampled_from(["Average", "Total", "Mean", "N", "Count", "Ann Example", "Source: TV"]),
    answers=st.lists(st.none() | st.integers(1, 5), min_size=6, max_size=6).filter(any),
)
@pytest.mark.slow
def test_the_last_respondent_is_never_a_footer(tmp_path_factory, first, answers):
    data = likert(rows=60)
    data.insert(0, "opening", ["Poor", "Good", "Excellent"] * 20)
    data = pd.concat([data, pd.DataFrame([[first, *answers]], columns=data.columns)])
    data.to_csv(path := tmp_path_factory.mktemp("poll") / "poll.csv", index=False)
    assert len(read_survey(path)) == 61
