import shutil
import subprocess
from dataclasses import replace

import docx
import pytest
from bs4 import BeautifulSoup

import bayesnet as bn
from bayesnet.cli import main
from tests.made_records import AWKWARD_GROUPS, AWKWARD_ITEMS, made_comparison, made_overview

MARKUP = ("50% & #1", "a|b -- c", "[x]^2~", r"\input{x}", "*$5_x*", "<b>é</b>")


def word_rows(path, title):
    document = docx.Document(path)
    titles = [x.text for x in document.paragraphs if x.runs and x.runs[0].italic][::2]
    (table,) = (x for x, text in zip(document.tables, titles, strict=True) if title in text)
    return [[cell.text.replace("\xa0", " ") for cell in row.cells] for row in table.rows]


def test_word_holds_each_finding_with_numbers_that_subtract(tmp_path):
    made = made_comparison(AWKWARD_ITEMS, AWKWARD_GROUPS)
    made.to_table(tmp_path / "t.docx", labels={"=1+1": "Sum"})
    heading, *rows = word_rows(tmp_path / "t.docx", "Edges that differ")
    assert heading[2:4] == list(AWKWARD_GROUPS) and len(rows) == 3
    assert rows[0][:2] == ["<b>x</b> \N{EN DASH} Sum", f"stronger in {AWKWARD_GROUPS[0]}"]
    assert [row[-1].split()[0] for row in rows] == ["differs", "tentative", "tentative"]
    for row in rows:
        a, b, effect = (float(x.split()[0].replace("\N{MINUS SIGN}", "-")) for x in row[2:5])
        assert a - b == pytest.approx(effect, abs=0.011)


def test_markdown_shows_labels_as_they_are(tmp_path):
    markdown_it = pytest.importorskip("markdown_it")

    made_comparison(MARKUP, MARKUP[-2:]).to_table(tmp_path / "t.md")
    html = (
        markdown_it.MarkdownIt("commonmark")
        .enable("table")
        .render((tmp_path / "t.md").read_text("utf-8"))
    )
    cells = [
        cell.text.replace("\xa0", " ") for cell in BeautifulSoup(html, "html.parser")(["td", "th"])
    ]
    assert {f"{MARKUP[0]} \N{EN DASH} {x}" for x in MARKUP[1:4]} | set(MARKUP[-2:]) <= set(cells)


@pytest.mark.slow
@pytest.mark.skipif(not (shutil.which("pdflatex") and shutil.which("pdftotext")), reason="no LaTeX")
def test_latex_compiles_and_shows_labels_as_they_are(tmp_path):
    made_comparison(MARKUP, MARKUP[-2:]).to_table(tmp_path / "t.tex")
    packages = (tmp_path / "t.tex").read_text("utf-8").splitlines()[0].removeprefix("% Needs ")
    paper = rf"\documentclass{{article}}{packages}\begin{{document}}\input{{t}}\end{{document}}"
    (tmp_path / "paper.tex").write_text(paper)
    run = {"cwd": tmp_path, "check": True, "capture_output": True}
    subprocess.run(["pdflatex", "-interaction=nonstopmode", "paper.tex"], **run)
    text = " ".join(subprocess.run(["pdftotext", "paper.pdf", "-"], **run).stdout.decode().split())
    assert all(label in text for label in ("50% & #1", "a|b -- c", r"\input{x}", "*$5"))


def test_nothing_found_and_no_convergence_are_said_in_the_table(tmp_path):
    made = made_comparison()
    made = replace(
        made, edges=made.edges.assign(verdict="undecided"),
        sampling=replace(made.sampling, converged=False),
    )  # fmt: skip
    made.to_table(tmp_path / "t.md")
    text = (tmp_path / "t.md").read_text("utf-8")
    assert "No edge was shown to differ" in text and "*Note.* NOT CONVERGED" in text


def test_an_overview_has_a_row_for_each_split_from_the_command_line(tmp_path):
    splits = {"side": made_comparison(), "age": made_comparison(groups="xyz", method="permutation")}
    made_overview(**splits).save(tmp_path / "o.nc")
    words = ["--table", str(tmp_path / "o.docx"), "--labels", "q1=Trust"]
    assert main(["report", str(tmp_path / "o.nc"), *words]) == 0
    heading, first, second = word_rows(tmp_path / "o.docx", "splits")
    assert heading[:4] == ["Split", "Groups (n)", "Verdict", "Overall p"]
    assert first[-1] == "Trust \N{EN DASH} q2 (stronger in left); 2 tentative"
    assert second[0] == "age" and "stronger in x than in y" in second[-1]


def test_another_ending_is_refused(tmp_path):
    with pytest.raises(bn.InputError, match=r"must end in \.docx"):
        made_comparison().to_table(tmp_path / "t.pdf")


@pytest.mark.slow
def test_an_overviews_report_opens_with_all_its_splits(tmp_path):
    same = made_comparison(4, method="permutation")
    same = replace(same, tests=same.tests.assign(verdict="undecided"))
    made_overview(**{"<i>": made_comparison(4), "age": same}).report(tmp_path / "o.html")
    page = BeautifulSoup((tmp_path / "o.html").read_text("utf-8"), "html.parser")
    headline = page.select_one("#answer .headline").text
    assert headline == "The networks differ by <i>. No difference was found by age."
    assert len(page.select("#answer tbody tr")) == 2
    assert [x["data-nav"] for x in page.select("[id^=split-]")] == ["<i>", "age"]
    assert len(page.select(".methods")) == 1
