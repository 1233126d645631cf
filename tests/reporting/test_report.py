import re

import pandas as pd
import pytest

from bayesnet.reporting import gallery, sheets
from bayesnet.reporting.report import write_report
from tests.made_records import emptied, made_comparison


@pytest.mark.parametrize(
    ("comparison", "images"),
    [
        (emptied(made_comparison(3, method="permutation", model="ising")), 7),
        (made_comparison(3, ("a", "b", "c", "d"), method="bayes"), 12),
    ],
)
def test_one_engine_reports_only_what_was_run(tmp_path, comparison, images):
    write_report(comparison, tmp_path / "r.html")
    html = (tmp_path / "r.html").read_text("utf-8")
    assert html.count("<img") == images
    assert "two methods disagree" not in html and "not run" in html
    words = re.sub(r'src="[^"]*"|<script.*?</script>', "", html, flags=re.DOTALL)
    assert not re.search(r"\b(nan|NaN|None)\b", words)


def test_a_long_table_is_cut_but_keeps_every_finding(monkeypatch):
    monkeypatch.setattr(sheets, "MOST_ROWS", 4)
    rows = pd.DataFrame({"verdict": ["undecided"] * 4 + ["fragile", "equivalent", "both"]})
    assert list(sheets.excerpt(rows).index) == [4, 6, 0, 1]
    monkeypatch.setattr(sheets, "MOST_ROWS", 1)
    assert list(sheets.excerpt(rows).index) == [4, 6]


def test_a_failed_figure_fails_the_report_and_keeps_the_old_one(tmp_path, monkeypatch):
    (tmp_path / "r.html").write_text("old")
    monkeypatch.setattr(gallery, "plot_result", lambda *args, **options: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        write_report(made_comparison(3), tmp_path / "r.html")
    assert (tmp_path / "r.html").read_text() == "old"
