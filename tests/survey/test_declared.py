"""What a file declares is taken as it is."""

import datetime
import tracemalloc

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest

from bayesnet.errors import InputError
from bayesnet.survey import prepare, read_survey
from tests.survey.surveys import AGREEMENT, chance, likert, scores, worded


def assert_same(data, clean, **options):
    np.testing.assert_array_equal(prepare(data, **options).answers, prepare(clean).answers)


def sav(tmp_path, data, labels, **more):
    path = str(tmp_path / "poll.sav")
    pyreadstat.write_sav(
        data * 1.0, path, variable_value_labels=dict.fromkeys(data, labels), **more
    )
    return path


def test_codes_settle_words_that_are_used_both_ways(tmp_path):
    words = [f"{x} important".strip() for x in ("Not at all", "Slightly", "", "Fairly", "Very")]
    assert_same(sav(tmp_path, likert(), dict(enumerate(words, 1))), likert())
    with pytest.raises(InputError, match="no known order"):
        prepare(worded(likert(), words))


@pytest.mark.parametrize(
    ("code", "label"), [(6, "No experience"), (6, "Weiß nicht"), (6, ""), (0, "")]
)
def test_a_code_beyond_a_whole_scale_is_refused_however_rare(tmp_path, code, label):
    gone = chance(likert(), 0.002)
    labels = dict(enumerate(AGREEMENT, 1)) | ({code: label} if label else {})
    path = sav(tmp_path, likert().mask(gone, code), labels)
    with pytest.raises(InputError, match="lies beyond the scale"):
        prepare(path)
    assert_same(path, likert().mask(gone), repair="off_scale")


def test_a_leading_number_that_its_words_contradict_is_a_question():
    with pytest.raises(InputError, match="order that their words do not"):
        prepare(worded(likert(3), ["1 Agree", "2 Disagree", "3 Neutral"]))


@pytest.mark.parametrize("unticked", ["Not selected", "Nicht gewählt", None])
def test_an_option_against_a_blank_or_a_shared_label_is_a_tick(unticked):
    ticks = likert(2, 0, items=4)
    options = dict(zip(ticks, ["Family", "Friends", "Teachers", "Television"], strict=True))
    text = pd.DataFrame({q: np.where(ticks[q], option, unticked) for q, option in options.items()})
    assert_same(text, ticks, items="q*")


def test_one_or_blank_is_a_tick_unless_the_battery_has_other_answers():
    ticks = likert(2, 0)
    assert_same(ticks.replace(0, np.nan), ticks, items="q*")
    mixed = ticks.assign(q1=ticks.q1.replace(0, np.nan))
    with pytest.raises(InputError, match="q1 is constant"):
        prepare(mixed, items="q*")
    assert_same(mixed, ticks, items="q*", types={"q1": "binary"})


def test_the_alphabet_never_decides_a_sign():
    data = likert(2).assign(q1=likert(2).q1.map({1: "Tea", 2: "Coffee"}))
    with pytest.raises(InputError, match="q1 have no known order"):
        prepare(data, items="q*")


def test_pearson_keeps_the_values():
    data = likert(5).replace({1: 0, 2: 1, 3: 2, 4: 4, 5: 7})
    sample = prepare(data, correlation="pearson", missing={"q*": []})
    np.testing.assert_allclose(np.corrcoef(sample.answers.T), data.corr())


def test_text_ids_stay_apart(tmp_path):
    data = likert().assign(c=[f"{i // 120 + 1}.{i % 120 // 6 + 1}" for i in range(600)])
    data.to_csv(tmp_path / "poll.csv", index=False)
    data.to_excel(tmp_path / "poll.xlsx", index=False)
    for source in (data, tmp_path / "poll.csv", tmp_path / "poll.xlsx"):
        assert len(prepare(source, cluster="c").unit_stratum) == 100


def test_dates_with_missing_codes(tmp_path):
    data, day = likert(rows=60) * 1.0, datetime.date(2020, 3, 1)
    seconds = (day - datetime.date(1582, 10, 14)).days * 86400.0
    pyreadstat.write_sav(
        data.assign(when=[seconds] * 58 + [99, 99]), str(tmp_path / "a.sav"),
        variable_format={"when": "DATE11"}, missing_ranges={"when": [99]},
        variable_value_labels={"when": {99: "Refused"}},
    )  # fmt: skip
    days = pd.Series([(day - datetime.date(1960, 1, 1)).days * 1.0] * 58 + ["a", "a"], dtype=object)
    pyreadstat.write_dta(
        data.assign(when=days), str(tmp_path / "a.dta"),
        variable_format={"when": "%td"}, missing_user_values={"when": ["a"]},
    )  # fmt: skip
    for path in (tmp_path / "a.sav", tmp_path / "a.dta"):
        assert read_survey(path).when.dropna().tolist() == [day] * 58
        assert_same(path, data)


@pytest.mark.parametrize("form", ["csv", "legacy", "sav"])
def test_previews_and_spam_under_every_status(tmp_path, form):
    statuses = [1, 2, 8, 9, 12, 17, 40] + [0, 4, 16, 32] * 30
    data = likert(rows=127).assign(ResponseId=[f"R_{i}" for i in range(127)], Status=statuses)
    path = tmp_path / f"poll.{'sav' if form == 'sav' else 'csv'}"
    if form == "sav":
        labels = {code: f"Art {code}" for code in statuses}
        pyreadstat.write_sav(data, str(path), variable_value_labels={"Status": labels})
    else:
        wording = [*(f"About {q}?" for q in data.columns[:6]), "ResponseID", "Status"]
        export = pd.concat([pd.DataFrame([wording], columns=data.columns), data])
        legacy = {"ResponseId": "V1", "Status": "V7"} if form == "legacy" else {}
        export.rename(columns=legacy).to_csv(path, index=False)
    assert_same(path, likert(rows=127)[7:])


@pytest.mark.parametrize("labels", [["Total", "N"], ["Summe", "Anzahl"], [None, None]])
def test_closing_rows_of_totals(tmp_path, labels):
    clean = (scores(rows=100) * 10 + 50).round(1)
    data = pd.concat([clean, clean.agg(["sum", "count"])], ignore_index=True)
    data.insert(0, "id", [*range(100), *labels])
    data.to_excel(tmp_path / "poll.xlsx", index=False)
    assert_same(tmp_path / "poll.xlsx", clean)
    assert_same(data, clean)


def test_typed_cells_and_the_visible_sheet(tmp_path):
    data = likert(rows=40).assign(ticks=["1", "2", "1,6", "2,5"] * 10, w=[1.125, 2.625] * 20)
    with pd.ExcelWriter(tmp_path / "poll.xlsx", engine="openpyxl") as book:
        likert(rows=80).to_excel(book, sheet_name="pilot", index=False)
        data.to_excel(book, sheet_name="final", index=False)
        book.book["pilot"].sheet_state = "hidden"
        book.book.active = 1
    assert read_survey(tmp_path / "poll.xlsx").to_numpy().tolist() == data.to_numpy().tolist()
    assert len(read_survey(tmp_path / "poll.xlsx", sheet="pilot")) == 80


def test_a_far_cell_costs_no_memory(tmp_path):
    book, data = openpyxl.Workbook(), likert(rows=30, items=50)
    for row in [list(data), *data.to_numpy().tolist()]:
        book.active.append(row)
    book.active["A100000"] = book.active["XFD9"] = " "
    book.save(tmp_path / "poll.xlsx")
    tracemalloc.start()
    shape = read_survey(tmp_path / "poll.xlsx").shape
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (shape, peak < 10e6) == ((30, 50), True)


@pytest.mark.parametrize(
    "codec", ["utf-8-sig", "UTF8", "utf-16-le", "utf_32", "latin-1", "mac_roman"]
)
def test_any_codec_can_be_named(tmp_path, codec):
    (tmp_path / "poll.csv").write_bytes("größe,q\nsüß,1\n".encode(codec))
    assert read_survey(tmp_path / "poll.csv", encoding=codec)["größe"][0] == "süß"
    with pytest.raises(InputError, match="unknown encoding"):
        read_survey(tmp_path / "poll.csv", encoding="klingon")
