"""The report as a reader uses it, in one Chromium."""

import io
import re
import shutil
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest
from matplotlib import image, pyplot

import bayesnet as bn
from bayesnet.reporting.methods import methods
from bayesnet.storage.tables import write_table
from tests.made_records import (
    AWKWARD_GROUPS,
    AWKWARD_ITEMS,
    made_checks,
    made_comparison,
    made_posterior,
)

AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
LONG = "Satisfaction_with_the_way_democracy_works_in_this_country"
NAMES = ("Q11Q", "Q12Q", "Q2_1", "Q2_10", "Q2_11", "anti-tax", "tax cuts", "tax", LONG, "Q12A")
GROUPS = ("Left", "Centre", "Right")
ROWS = "#edge-table .live tbody tr"
slow = pytest.mark.slow


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("chromium is not on PATH")
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium)
        yield browser
        browser.close()


@pytest.fixture
def visit(browser):
    """Opens a report. Any request or console message while it is used fails the test."""
    context, trouble = browser.new_context(permissions=["clipboard-read", "clipboard-write"]), []
    context.set_default_timeout(15_000)
    context.on("console", lambda message: trouble.append(message.text))
    context.on("weberror", lambda error: trouble.append(str(error.error)))
    context.on("request", lambda request: trouble.append(request.url))
    opened = set()

    def visit(path, width=1280):
        opened.add(path.as_uri())
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 800})
        page.goto(path.as_uri())
        page.wait_for_selector("body.ready")
        return page

    yield visit
    context.close()
    assert [x for x in trouble if not x.startswith("data:") and x.split("#")[0] not in opened] == []


@pytest.fixture(scope="module")
def two():
    comparison = made_comparison(AWKWARD_ITEMS, AWKWARD_GROUPS)
    sample = replace(comparison.sample, simulated=True)
    return replace(comparison, sample=sample, checks=made_checks(comparison))


@pytest.fixture(scope="module")
def two_file(two, tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "two.html"
    before = pyplot.get_fignums(), dict(mpl.rcParams)
    two.report(path)
    assert (pyplot.get_fignums(), dict(mpl.rcParams)) == before
    return path


@pytest.fixture(scope="module")
def three():
    """With more findings than a page of the table holds, one of them fragile."""
    comparison = made_comparison(NAMES, GROUPS)
    edges = comparison.edges.copy()
    edges.loc[edges.index[-30:], "verdict"] = ["bayes_only"] * 29 + ["fragile"]
    edges.loc[edges.index[-1], "reason"] = "rests on careless answers"
    return replace(comparison, edges=edges)


@pytest.fixture(scope="module")
def three_file(three, tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "three.html"
    three.report(path)
    return path


def findings(comparison):
    return comparison.edges[~comparison.edges["verdict"].isin(["undecided", "equivalent"])]


def column(page, number):
    return page.locator(f"{ROWS} > :nth-child({number})").all_inner_texts()


def edges_in(cells):
    return [tuple(cell.split(" \N{EN DASH} ")) for cell in cells]


def downloaded(page, label):
    with page.expect_download() as pending:
        page.get_by_role("button", name=label, exact=True).click()
    return pending.value.suggested_filename, pending.value.path().read_bytes()


def test_the_first_screen_has_the_answer_and_what_qualifies_it(visit, two_file):
    page = visit(two_file)
    for text in ("The networks differ", "Simulated", "failed its fit check", "What could be wrong"):
        box = page.locator("#answer").get_by_text(text).first.bounding_box()
        assert box["y"] + box["height"] < 800
    first = page.locator("#answer .live tbody tr").first
    assert first.bounding_box()["y"] < 800
    assert re.search("<b>x</b> . =1\\+1.*differs.*\\+0.48", first.inner_text(), re.DOTALL)
    assert page.locator("b, i").count() == 0
    assert page.locator("img").first.get_attribute("data-name") == "posterior"
    assert page.locator(".check h3").count() == 5
    assert page.evaluate("[...document.images].every((image) => image.naturalWidth)")


@slow
def test_search_finds_an_edge_in_either_order_and_an_item_by_its_whole_name(visit, three_file):
    page = visit(three_file)
    page.select_option("#comparison", label="Left v Centre")
    ends = [(a, b) for i, a in enumerate(NAMES) for b in NAMES[i + 1 :]]

    def edges_of(*names):
        return {edge for edge in ends if set(names) <= set(edge)}

    for query, expected in {
        "Q11Q-Q12Q": edges_of("Q11Q", "Q12Q"),
        "q12q-q11q": edges_of("Q11Q", "Q12Q"),
        "Q12Q -- Q11Q": edges_of("Q11Q", "Q12Q"),
        "Q2_1": edges_of("Q2_1"),
        "2_1": edges_of("Q2_1"),
        "Q2_10\N{EN DASH}Q2_1": edges_of("Q2_1", "Q2_10"),
        "tax": edges_of("tax"),
        "anti-tax-tax cuts": edges_of("anti-tax", "tax cuts"),
        "Q12 democracy": edges_of("Q12Q", LONG) | edges_of("Q12A", LONG),
        "bayes only": edges_of("Q11Q", "Q2_10"),
        "[*": set(),
    }.items():
        page.fill("#edge-table [type=search]", query)
        assert set(edges_in(column(page, 1))) == expected, query


@slow
def test_the_table_keeps_to_findings_and_sorts_by_number(visit, three, three_file):
    page = visit(three_file)
    table = page.locator("#edge-table")
    assert len(column(page, 1)) == 25
    table.get_by_text("Show more").click()
    assert len(column(page, 1)) == len(three.edges)
    table.get_by_label("Findings only").check()
    table.get_by_text("Show more").click()
    found = findings(three)
    assert sorted(edges_in(column(page, 1))) == sorted(zip(found.item_a, found.item_b, strict=True))
    assert column(page, 3).count("fragile [1]") == 1 and "[1] This" in table.inner_text()
    for descending in (False, True):
        table.get_by_role("button", name="first").click()
        values = [float(cell) for cell in column(page, 5)]
        assert min(values) < 0 and values == sorted(values, reverse=descending)
    assert table.get_by_role("button", name="Bayes factor").count() == 0
    table.get_by_label("All columns").check()
    assert table.get_by_role("button", name="Bayes factor").count() == 1


@slow
def test_names_verdicts_and_navigation_are_in_view_at_any_width(visit, three_file):
    page = visit(three_file)
    page.locator("#edge-table").get_by_label("All columns").check()
    page.fill("#edge-table [type=search]", LONG)
    for width in (390, 768, 1280):
        page.set_viewport_size({"width": width, "height": 800})
        assert_in_view(page, width)


def assert_in_view(page, width):
    # A new width can change the current section, which slides the links under a click.
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    cut = page.eval_on_selector_all(
        ".cards tbody :is(th, .verdict span)",
        """(cells) => cells.filter((cell) => cell.checkVisibility()).map((cell) => {
            const right = (box) => box.getBoundingClientRect().right;
            return right(cell) > right(cell.closest(".scroll")) + 1;
        })""",
    )
    assert len(cut) > 20 and not any(cut)
    page.get_by_role("link", name="Methods").click()
    bar, heading = (page.locator(x).bounding_box() for x in ("nav", "#methods h2"))
    assert bar["y"] == 0 and bar["height"] <= heading["y"] < 400


@slow
def test_print_holds_every_finding_whatever_is_selected(visit, three, three_file):
    page = visit(three_file, 690)
    page.select_option("#comparison", label="Left v Centre")
    page.fill("#edge-table [type=search]", "Q2_1")
    page.emulate_media(media="print")
    rows = page.locator("#edge-table tbody tr:visible").all_inner_texts()
    printed = {(*edges_in([x.split("\t")[0]])[0], *x.split("\t")[1].split(" v ")) for x in rows}
    found = findings(three)[["item_a", "item_b", "group_a", "group_b"]]
    assert len(found) > 25 and printed == set(found.itertuples(index=False))
    assert sum("\tfragile [1]\t" in row for row in rows) == 1
    assert "[1] This finding rests on careless answers." in page.inner_text("#edge-table")
    assert page.locator("img:visible").count() == page.locator("img[data-name]").count()
    assert page.evaluate("document.documentElement.scrollWidth") <= 690


@slow
def test_one_selection_drives_the_page_and_back_restores_it(visit, three_file):
    page = visit(three_file)

    def groups_shown():
        """By the menu, the answer, the network, the tables and the figures of one pair."""
        places = [
            page.locator("#comparison option:checked").all_inner_texts(),
            page.locator("#selected h2:visible").all_inner_texts(),
            page.locator("#views button").all_inner_texts(),
            page.locator(".live tbody:visible, .live [role=status]:visible").all_inner_texts(),
            [x.get_attribute("alt") for x in page.locator("img:visible").all()],
        ]
        return [{group for group in GROUPS if group in " ".join(texts)} for texts in places]

    page.select_option("#comparison", label="Left v Right")
    assert groups_shown() == [{"Left", "Right"}] * 5
    assert "one of two methods" in page.inner_text("#selected .caveat")
    assert "stability" in page.inner_text("#centrality .caveat:visible")
    page.get_by_role("link", name="Edges", exact=True).click()
    page.select_option("#comparison", label="Centre v Right")
    assert groups_shown() == [{"Centre", "Right"}] * 5
    page.fill("#edge-table [type=search]", "Q11Q-Q12Q")
    assert page.locator("#networks img:visible").count() == 3
    assert "Centre" in page.inner_text("#edge-table .live thead")
    page.click(f"{ROWS} button")
    assert "undecided" in page.inner_text("#card") and "Left" not in page.inner_text("#card")
    for leave in (page.reload, lambda: (page.goto("about:blank"), page.go_back())):
        leave()
        page.wait_for_selector("body.ready")
        assert groups_shown() == [{"Centre", "Right"}] * 5
    page.go_back()
    assert groups_shown() == [{"Left", "Right"}] * 5
    page.go_back()
    page.go_back()
    assert page.input_value("#comparison") == "all" and len(set(column(page, 2))) == 3
    page.click(f"{ROWS} button >> nth=0")
    assert groups_shown() == [{"Left", "Centre"}] * 5


@slow
def test_the_network_and_the_table_lead_to_each_other(visit, two_file):
    page = visit(two_file)
    assert "differs" in page.inner_text("#legend")
    page.locator("#network").scroll_into_view_if_needed()
    middle = page.eval_on_selector(
        '[data-ends="0,1"] .target',
        """(path) => {
            const point = path.getPointAtLength(path.getTotalLength() / 2);
            const { x, y } = point.matrixTransform(path.getScreenCTM());
            return [x, y];
        }""",
    )
    page.mouse.move(*middle, steps=2)
    for expected in ("How about =1+1?", "<i>右</i>", "+0.48", "differs"):
        assert expected in page.inner_text("#card")
    page.mouse.click(*middle)
    page.get_by_text("Show in the table").click()
    assert edges_in(column(page, 1)) == [AWKWARD_ITEMS[:2]]
    assert 0 < page.locator(f"{ROWS} :focus").bounding_box()["y"] < 800

    page.fill("#edge-table [type=search]", "$5 to $10 <b>x</b>")
    page.click(f"{ROWS} button")
    link = page.locator(".link.marked:focus")
    assert link.get_attribute("data-ends") == "0,2" and 0 < link.bounding_box()["y"] < 800
    page.get_by_role("group", name="Lasso networks").get_by_text("右").click()
    assert "does not draw" in page.inner_text("#card")


@slow
def test_the_keyboard_reaches_every_item_and_edge(visit, two_file):
    page = visit(two_file)
    page.locator("#views button").last.focus()
    page.keyboard.press("Tab")

    def press(key):
        page.keyboard.press(key)
        return page.evaluate("document.activeElement.dataset.ends")

    reached = set()
    for _ in AWKWARD_ITEMS:
        item = press("ArrowRight")
        while (ends := press("ArrowDown")) != item:
            reached.add(ends)
        reached.add(item)
    drawn = page.eval_on_selector_all("[data-ends]", "(all) => all.map((x) => x.dataset.ends)")
    assert reached == set(drawn)
    press("Enter")
    assert [edge[0] for edge in edges_in(column(page, 1))] == [AWKWARD_ITEMS[0]] * 7
    press("Escape")
    assert len(column(page, 1)) == 28 and press("Tab") is None


@slow
@pytest.mark.parametrize("name", ["posterior", "network"])
def test_a_figure_downloads_as_svg_and_png(visit, two_file, name):
    page = visit(two_file)
    for tool in ("SVG", "PNG"):
        assert page.get_by_role("button", name=tool).count() == page.locator("img").count() + 1
    file, content = downloaded(page, f"Download {name} as SVG")
    words = " ".join(ElementTree.fromstring(content).itertext())
    assert file == f"{name}.svg" and all(x in words for x in ("<b>x</b>", "信頼", "differs"))
    file, content = downloaded(page, f"Download {name} as PNG")
    pixels = image.imread(io.BytesIO(content))
    assert file == f"{name}.png" and pixels.shape[1] > 1000 and pixels[..., 3].min() == 1
    assert 0.01 < (pixels[..., :3].mean(axis=2) < 0.8).mean() < 0.5


@slow
def test_a_table_downloads_as_the_package_would_write_it(visit, two, two_file, tmp_path):
    page = visit(two_file)
    assert page.locator("[aria-label$='as CSV']").count() == page.locator(".live table").count()
    file, content = downloaded(page, "Download edges as CSV")
    write_table(two.edges, tmp_path / "edges.csv", None)
    assert file == "edges.csv" and content.startswith("\ufeff".encode())
    got, expected = (
        table.set_index(list(table.columns[:2])).sort_index()
        for table in map(pd.read_csv, (io.BytesIO(content), tmp_path / "edges.csv"))
    )
    assert list(got.index) == list(expected.index) and "'=1+1" in got.index.levels[0]
    shown = [*AWKWARD_GROUPS, "difference", "difference: lower 95% bound", "adj. p"]
    own = ["value_a", "value_b", "effect", "effect_low", "p_adjusted"]
    np.testing.assert_allclose(got[shown], expected[own], atol=5e-5)
    page.locator("#edge-table").get_by_label("Findings only").check()
    assert len(pd.read_csv(io.BytesIO(downloaded(page, "Download edges as CSV")[1]))) == 3


@slow
def test_one_click_copies_the_methods(visit, two, two_file):
    page = visit(two_file)
    page.get_by_text("Copy methods").click()
    page.get_by_text("Copied.").wait_for()
    copied = page.evaluate("navigator.clipboard.readText()")
    assert copied.startswith("\n\n".join([*methods(two), "References"]))


@slow
def test_many_groups_have_their_sections_and_any_group_can_be_selected(visit, tmp_path):
    network = np.kron(np.eye(2), 0.3 - 0.3 * np.eye(3))
    data, _ = bn.simulate([150] * 7, network=network, rng=1)
    data.loc[data["group"] == "g5", "q1"] = -data["q1"] + data["q1"].max() + 1
    options = {"method": "permutation", "permutations": 40, "robustness": False, "n_jobs": 1}
    result = bn.compare(data, "group", items="q*", communities="auto", rng=1, **options)
    result.report(tmp_path / "many.html")
    page = visit(tmp_path / "many.html", 390)
    assert_in_view(page, 390)
    for section, name in {"groups": "heterogeneity", "communities": "blocks"}.items():
        assert page.locator(f"#{section} [data-name={name}] .live tbody tr").count()
    assert "Constraint" in page.inner_text("#wholes")
    page.select_option("#comparison", label="g5 v the rest")
    own = findings(result).query("group_a == 'g5'")
    shown = edges_in(page.locator("#selected tbody th").all_inner_texts())
    assert len(own) and sorted(shown) == sorted(zip(own.item_a, own.item_b, strict=True))
    assert "g5" in page.locator("#networks img:visible").first.get_attribute("alt")


@slow
def test_axe_finds_no_barrier(visit, two, two_file, three_file, tmp_path):
    if not AXE.exists():
        pytest.skip("axe-core is not installed: npm install --no-save axe-core")
    made_posterior(two).report(tmp_path / "posterior.html")
    pages = visit(two_file), visit(three_file, 390), visit(tmp_path / "posterior.html")
    pages[1].click(f"{ROWS} button >> nth=0")
    for page in pages:
        page.evaluate(AXE.read_text("utf-8"))
        violations = page.evaluate("axe.run({ resultTypes: ['violations'] })")["violations"]
        assert [(x["id"], x["nodes"][0]["html"]) for x in violations] == []
