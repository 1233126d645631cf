import re
import shutil
from dataclasses import replace

import matplotlib as mpl
import pytest
from matplotlib import pyplot

from bayesnet.reporting import gallery
from bayesnet.reporting.report import write_report
from tests.made_records import (
    AWKWARD_GROUPS,
    AWKWARD_ITEMS,
    emptied,
    made_checks,
    made_comparison,
)


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    comparison = made_comparison(AWKWARD_ITEMS, AWKWARD_GROUPS)
    path = tmp_path_factory.mktemp("report") / "report.html"
    before = pyplot.get_fignums(), dict(mpl.rcParams)
    write_report(replace(comparison, checks=made_checks(comparison)), path)
    assert (pyplot.get_fignums(), dict(mpl.rcParams)) == before
    return path


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("chromium is not on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser, report):
    """The open report. Any request or console error while it is used fails the test."""
    page, trouble = browser.new_page(), []
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", trouble.append)
    page.on("request", lambda request: trouble.append(request.url))
    page.goto(report.as_uri())
    yield page
    page.close()
    assert [event for event in trouble if not str(event).startswith("data:")] == [report.as_uri()]


def column(page, number):
    return page.locator(f"#edge-table td:nth-child({number})").all_inner_texts()


def test_it_opens_with_the_answer_and_shows_labels_as_text(page):
    answer = page.inner_text("#answer")
    assert answer.startswith("The networks differ.")
    assert "<b>x</b> and =1+1 is stronger in _left $a$" in answer
    assert "How about $5 to $10?" in answer
    assert page.locator("b, i").count() == 0
    assert page.locator(".check h2").count() == 5
    widths = page.evaluate("[...document.images].map((image) => image.naturalWidth)")
    assert len(widths) == 19 and all(widths)


def test_hovering_over_an_edge_shows_both_groups(page):
    page.locator("#network").scroll_into_view_if_needed()
    box = page.locator('.link[data-ends="0,1"] .target').bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    shown = page.inner_text("#tooltip")
    for expected in ("How about =1+1?", "_left $a$: +0.40", "<i>右</i>: 0", "verdict: both"):
        assert expected in shown
    page.mouse.move(0, 0)
    assert page.locator("#tooltip").is_hidden()
    page.locator("#views input").nth(1).check()
    assert page.locator('.link[data-ends="0,1"]').count() == 0


def test_the_table_sorts_by_number_and_searches_all_rows(page):
    assert len(column(page, 1)) == 25
    page.click("#more")
    heading = page.get_by_role("button", name="_left $a$")
    for descending in (False, True):
        heading.click()
        values = [float(cell) for cell in column(page, 3)]
        assert (
            len(values) == 28 and min(values) < 0 and values == sorted(values, reverse=descending)
        )
    page.fill("#search", "доверие </SCRIPT>")
    assert (column(page, 1), column(page, 2)) == (["</script>"], ["Доверие"])
    page.fill("#search", "bayes only")
    assert column(page, 2) == ["_under"]


def test_nothing_overflows_a_phone_or_a_printed_page(page):
    for media, width in (("screen", 360), ("print", 690)):
        page.emulate_media(media=media)
        page.set_viewport_size({"width": width, "height": 700})
        assert page.evaluate("document.documentElement.scrollWidth") <= width


@pytest.mark.parametrize(
    ("comparison", "images"),
    [
        (emptied(made_comparison(3, method="permutation", model="ising")), 7),
        (made_comparison(3, ("a", "b", "c", "d"), method="bayes"), 10),
    ],
)
def test_one_engine_reports_only_what_was_run(tmp_path, comparison, images):
    write_report(comparison, tmp_path / "r.html")
    html = (tmp_path / "r.html").read_text("utf-8")
    assert html.count("<img") == images
    assert 'id="engines"' not in html and "not run" in html
    assert not re.search(r"\b(nan|NaN|None)\b", re.sub(r'src="[^"]*"', "", html))


def test_a_failed_figure_fails_the_report_and_keeps_the_old_one(tmp_path, monkeypatch):
    (tmp_path / "r.html").write_text("old")
    monkeypatch.setattr(gallery, "plot_result", lambda *args, **options: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        write_report(made_comparison(3), tmp_path / "r.html")
    assert (tmp_path / "r.html").read_text() == "old"
