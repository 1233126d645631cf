import json
import re

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from bayesnet.errors import InputError
from bayesnet.survey import Codebook, prepare, read_survey

OFTEN = ["None", "A little", "Some", "A lot", "A great deal"]


@pytest.fixture
def survey(poll):
    return poll.assign(
        q1=np.array(OFTEN)[poll.q1 - 1],
        party=np.repeat(["Männer", "très, très"], 60),
        weight=np.random.default_rng(1).uniform(0.2, 3, 120).round(3),
    )


def assert_same(path, survey):
    found, expected = (prepare(data, "party", weights="weight") for data in (path, survey))
    assert (found.names, found.group_labels) == (expected.names, expected.group_labels)
    np.testing.assert_array_equal(found.answers, expected.answers)
    np.testing.assert_allclose(found.weights, expected.weights)
    return found


def text(frame, **options):
    return frame.to_csv(index=False, lineterminator="\n", **options)


def write(tmp_path, content, name="poll.csv"):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return tmp_path / name


FORMS = {
    "plain": text,
    "tabs": lambda d: text(d, sep="\t"),
    "semicolons and decimal commas": lambda d: text(d, sep=";", decimal=","),
    "quoted decimal commas": lambda d: text(d, decimal=","),
    "separator line": lambda d: "sep=;\r\n" + text(d, sep=";"),
    "byte-order mark": lambda d: text(d).encode("utf-8-sig"),
    "windows": lambda d: text(d).replace("\n", "\r\n").encode("cp1252"),
    "utf-16": lambda d: text(d, sep="\t").encode("utf-16"),
    "old mac line ends": lambda d: text(d).replace("\n", "\r"),
    "titles": lambda d: "Poll, spring wave\nExported:,2024-01-01\n\n" + text(d),
    "padded title": lambda d: "Poll,,,,,\n,,,,,\n" + text(d),
    "long title": lambda d: "a, b, c, d, e, f, g, h and i were asked\n\n" + text(d),
    "empty rows": lambda d: text(d).replace("\n", "\n,,,,,\n \n", 9) + "\n\n",
    "trailing separators": lambda d: text(d).replace("\n", ",\n"),
    "spaces": lambda d: text(d, sep=";").replace(";", " ; "),
    "pandas index": lambda d: d.to_csv(),
    "R row names": lambda d: d.to_csv(index_label=False),
    "joined files": lambda d: text(d[:70]) + text(d[70:]),
    "total and source": lambda d: text(d) + "Total,300,300,300,,190\nSource: our poll\n",
    "banner": lambda d: "Trust,,,,About you,\n" + text(d),
    "full banner": lambda d: "Trust,Trust,Trust,Trust,You,You\n" + text(d),
    "wording row": lambda d: text(d).replace("\n", "\nOne?,Two?,Three?,Four?,Party?,Weight\n", 1),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_file_as_people_save_it_gives_the_clean_result(tmp_path, survey, form):
    assert_same(write(tmp_path, FORMS[form](survey)), survey)


@pytest.mark.parametrize("label", ["très", "não", "£5", "España", "Größe", "Don\u2019t", "Zoë"])
@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
@pytest.mark.parametrize("rows", [2, 200])
def test_short_files_keep_their_accents(tmp_path, label, encoding, rows):
    path = write(tmp_path, ("g,q\n" + f"{label},1\n" * rows).encode(encoding))
    assert read_survey(path).g[0] == label


def test_unicode_is_never_taken_for_windows_text(tmp_path):
    path = write(tmp_path, "a,b\n" + "\u22121,\u22122\n" * 30)
    assert read_survey(path).iloc[0].tolist() == [-1, -2]


def test_another_encoding_can_be_named(tmp_path):
    path = write(tmp_path, b"g,q\n%b,1\n" % "Мужчины".encode("cp1251"))
    assert read_survey(path, encoding="cp1251").g[0] == "Мужчины"
    assert "encoding=" in Codebook.of(read_survey(path)).notes[0]


def test_an_ambiguous_number_is_not_guessed(tmp_path):
    path = write(tmp_path, "a;b\n1,234;1\n2,500;2\n")
    assert read_survey(path).a[0] == "1,234"
    assert read_survey(path, decimal=",").a[0] == 1.234
    assert read_survey(path, decimal=".").a[0] == 1234
    assert read_survey(write(tmp_path, "a;b\n1.234;0,5\n2.500;2\n")).a[0] == 1234


def test_a_lone_dissenter_in_the_first_row_is_no_header(tmp_path):
    rows = ["a,b,c", "Never,Never,Never", *["Often,Always,Often", "Always,Often,Often"] * 10]
    assert len(read_survey(write(tmp_path, "\n".join(rows)))) == 21


def test_a_comment_may_span_lines(tmp_path):
    path = write(tmp_path, 'a,b,c\n1,2,x\n3,4,"one, two, three\nfour, five, six"\n5,6,y\n')
    assert read_survey(path).a.tolist() == [1, 3, 5]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("x.csv", "", "is empty"),
        ("x.csv", "a,b,c\n", "no rows"),
        ("x.csv", "a b c\n1 2 3\n", "only one column"),
        ("x.csv", "1,2,1\n3,2,1\n2,2,2\n", "Add a header row"),
        ("x.csv", "a,b,c\n1,2,3\n1,2,3,4\n1,2,3\n", "Line 3 .* 4 cells where the header has 3"),
        ("x.csv", "a,b,c\n1,2,3\n1,2,3\n1,2", "Line 4 .* 2 cells"),
        ("x.csv", "a,b,w\n" + "1,2,0,5\n" * 9, "Line 2 .* 4 cells"),
        ("x.csv", 'a,b,c\n1,2,x\n1,2,"y\n1,2,x\n1,2,x\n', "Line 3 .* quotation mark"),
        ("x.csv", 'a, b, c\n1, 2, x\n1, 2, "y\n1, 2, x\n', "Line 3 .* quotation mark"),
        ("x.csv", "id,b,w\n1,2,0,5\n2,2,1,5\n3,1,0,7\n", "Line 2 .* 4 cells"),
        ("x.csv", "a;b\n950;1\n1.250;2\n", "1.234, which can be read two ways"),
        ("x.csv", b"PK\x03\x04\x00\x00\x81\x8d", "not text"),
        *[(f"x.{end}", "a,b\n1,2\n", "damaged") for end in ("xlsx", "sav", "dta", "parquet")],
        ("x.xls", "", "Save the data as"),
    ],
)
def test_a_broken_file_gets_its_cause(tmp_path, name, content, message):
    with pytest.raises(InputError, match=message):
        read_survey(write(tmp_path, content, name))


def test_excel_and_parquet(tmp_path, survey):
    with pd.ExcelWriter(tmp_path / "poll.xlsx") as book:
        pd.DataFrame({"About": ["A poll"]}).to_excel(book, sheet_name="Notes")
        survey.to_excel(book, sheet_name="Data", index=False, startrow=3, startcol=1)
    assert 'sheet "Data"' in assert_same(tmp_path / "poll.xlsx", survey).notes[0].message
    with pytest.raises(InputError, match='Did you mean "Data"'):
        read_survey(tmp_path / "poll.xlsx", sheet="Dat")
    survey.to_parquet(tmp_path / "poll.parquet")
    assert_same(tmp_path / "poll.parquet", survey)


def test_qualtrics(tmp_path, survey):
    export = pd.concat([survey, survey[:1]], ignore_index=True)
    export.insert(0, "ResponseId", [f"R_{i}" for i in range(121)])
    export.insert(0, "Duration (in seconds)", np.arange(121) % 50 + 30)
    export.insert(0, "Status", ["IP Address"] * 120 + ["Survey Preview"])
    export["Q9"] = np.arange(121) % 47 + 18
    wording = [f"About\n{c}?" if c != "Q9" else "What is your age?" for c in export]
    extra = [wording, [json.dumps({"ImportId": c}) for c in export]]
    path = write(tmp_path, text(pd.concat([pd.DataFrame(extra, columns=export.columns), export])))
    assert assert_same(path, survey).items[0].wording == "About q1?"


def test_surveymonkey(tmp_path, survey):
    ticks = {"a": np.where(survey.q2 > 2, "Cat", ""), "b": np.where(survey.q3 > 2, "Dog", "")}
    body = text(survey.assign(**ticks), header=False)
    head = "How much?,,,,party,weight,Pets?,\nq1,q2,q3,q4,Response,,Cat,Dog\n"
    path = write(tmp_path, head + body)
    assert assert_same(path, survey).items[1].wording == "How much? - q2"
    pets = prepare(path, items=["Cat", "Dog"])
    np.testing.assert_array_equal(pets.answers, survey[["q2", "q3"]] > 2)


def test_google_forms(tmp_path, survey):
    export = survey.rename(columns=lambda c: f"How much? [{c}]" if c.startswith("q") else c)
    export.insert(0, "Timestamp", "2024/01/05 3:04:05 PM GMT+1")
    path = write(tmp_path, text(export))
    assert_same(path, survey)
    for items in ("How much? [*]", list(export.columns[1:5])):
        assert prepare(path, items=items).names == ["q1", "q2", "q3", "q4"]


@pytest.fixture(params=["sav", "dta"])
def labelled(request, tmp_path, poll):
    data = poll.assign(party=np.repeat([2, 1], 60), q2=poll.q2 % 2 + 1, area=poll.q4 % 3 + 1)
    data["q3"] = poll.q3 % 3 + 1
    refusal = 9 if request.param == "sav" else "r"
    data["q1"] = data.q1.astype(object if refusal == "r" else int).mask(data.index < 5, refusal)
    data.loc[5:7, "q4"] = 98
    labels = {
        "q1": dict(enumerate(OFTEN, 1)) | {refusal: "Walked away"},
        "q2": {1: "Yes", 2: "No"},
        "q3": {1: "Better", 2: "Worse", 3: "Same"},
        "q4": {1: "Meh", 5: "Wow", 98: "Don't know"},
        "party": {1: "Very liberal", 2: "Very conservative"},
        "area": {1: "Coast", 2: "Hills", 3: "Plain"},
    }
    path = tmp_path / f"poll.{request.param}"
    shared = {"variable_value_labels": labels, "column_labels": {"q1": "How much?"}}
    if refusal == 9:
        pyreadstat.write_sav(data, str(path), missing_ranges={"q1": [9]}, **shared)
    else:
        pyreadstat.write_dta(data, str(path), missing_user_values={"q1": ["r"]}, **shared)
    return path


def test_labelled_files(labelled, poll):
    with pytest.raises(
        InputError, match="codes of q3 put the answers in an order that their words"
    ):
        prepare(labelled, "party")
    sample = prepare(labelled, "party", groups=[2, " very LIBERAL"], repair="order")
    assert sample.group_labels == ("Very conservative", "Very liberal")
    assert [item.levels for item in sample.items] == [
        tuple(OFTEN),
        ("No", "Yes"),
        ("Worse", "Same", "Better"),
        ("Meh", "2", "3", "4", "Wow"),
    ]
    np.testing.assert_array_equal(sample.answers[5:, 0], poll.q1[5:] - 1)
    assert np.isnan(sample.answers).sum(axis=0).tolist() == [5, 0, 0, 3]
    with pytest.raises(InputError, match="area have no known order"):
        prepare(labelled, items=["q1", "area"])
    assert prepare(labelled, items=["q1", "area"], types="ordinal").items[1].levels[0] == "Coast"


def test_a_read_frame_survives_filtering_and_saving(labelled, tmp_path):
    frame = read_survey(labelled)
    frame[frame.area != "Coast"].drop(columns="q3").to_parquet(tmp_path / "part.parquet")
    sample = prepare(tmp_path / "part.parquet", "party", groups=[1, 2], missing={"q1": 5})
    assert (sample.items[0].wording, sample.items[0].levels) == ("How much?", tuple(OFTEN[:4]))
    frame["q1"] = frame.q1.cat.reorder_categories(OFTEN[::-1])
    assert prepare(frame, "party", accept="order").items[0].levels == tuple(OFTEN[::-1])


def test_foreign_labels_keep_their_codes_but_not_a_distant_one(tmp_path, poll):
    labels = dict(enumerate(["nie", "selten", "manchmal", "oft", "immer"], 1)) | {9: "weiß nicht"}
    data = poll.drop(columns="party")
    data.loc[0, "q1"] = 9
    path = str(tmp_path / "x.sav")
    pyreadstat.write_sav(data, path, variable_value_labels=dict.fromkeys(data, labels))
    with pytest.raises(InputError, match='has "weiß nicht" beside'):
        prepare(path)
    assert prepare(path, missing=9).items[0].levels == tuple(labels.values())[:5]


def test_star_wars(outside_file):
    sample = prepare(outside_file("data/StarWars.csv"), "gender")
    assert (sample.names[0], sample.names[-1], len(sample.names)) == ("Han Solo", "Yoda", 14)
    assert sample.items[0].levels[::4] == ("Very unfavorably", "Very favorably")


@pytest.mark.slow
def test_the_general_social_survey_says_which_items_to_pass(outside_file):
    frame = read_survey(outside_file("data/GSS2018.dta"))
    design = {"groups": ["1-2", "6-7"], "weights": "wtssall", "cluster": "vpsu", "strata": "vstrat"}
    with pytest.raises(InputError) as caught:
        prepare(frame, "polviews", **design)
    advice = re.findall(r"items=(\[.*?\])", str(caught.value))
    samples = [prepare(frame, "polviews", items=json.loads(items), **design) for items in advice]
    assert [len(sample.items) for sample in samples] == [18, 13]
    with pytest.raises(InputError, match=re.escape(advice[1])):
        prepare(frame, "sex", items="con*")
    assert len(samples[0].unit_stratum) == len(frame.groupby(["vstrat", "vpsu"]))
