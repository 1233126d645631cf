import base64
import io
import re
import warnings
from dataclasses import replace
from itertools import combinations

import matplotlib as mpl
import numpy as np
import pytest
from matplotlib import pyplot
from matplotlib.collections import LineCollection
from matplotlib.colors import to_hex
from matplotlib.figure import Figure

from bayesnet.errors import BayesnetWarning, InputError
from bayesnet.options import FigureOptions
from bayesnet.reporting import fonts, palette
from bayesnet.reporting.figures import plot_check, plot_overview, plot_result
from bayesnet.reporting.figures.catalogue import CHECK_PLOTS, PLOTS
from bayesnet.reporting.figures.views import contrast_views
from bayesnet.reporting.labels import short_labels
from bayesnet.reporting.node_map import map_nodes
from bayesnet.results import Comparison
from tests.made_records import (
    AWKWARD_GROUPS,
    AWKWARD_ITEMS,
    made_checks,
    made_comparison,
    made_overview,
)

pytestmark = pytest.mark.filterwarnings(
    "ignore:Glyph .* missing from font", "ignore:No installed font"
)
NEED_MORE = ("communities", "across", "trend", "similarity", "heterogeneity")


@pytest.fixture(scope="module")
def awkward():
    return made_comparison(AWKWARD_ITEMS, AWKWARD_GROUPS)


@pytest.fixture(scope="module")
def three():
    return made_comparison(6, ("a", "b", "c"))


def svg_of(ax):
    file = io.StringIO()
    with mpl.rc_context({"svg.fonttype": "none"}):
        ax.figure.savefig(file, format="svg")
    return file.getvalue()


def lines_of(ax):
    return [c for c in ax.collections if isinstance(c, LineCollection)]


@pytest.mark.parametrize("kind", [kind for kind in PLOTS[Comparison] if kind not in NEED_MORE])
def test_each_plot_uses_the_given_axes_and_keeps_labels_as_text(awkward, kind):
    style, figure = dict(mpl.rcParams), Figure()
    ax = figure.add_subplot()
    options = {"edge": ["$5 to $10", "<b>x</b>"]} if kind == "null" else {}
    assert plot_result(awkward, kind, ax, **options) is ax
    assert figure.axes == [ax] and dict(mpl.rcParams) == style
    svg = svg_of(ax)
    for label in ("$5 to $10", "&lt;b&gt;x&lt;/b&gt;", "_left $a$", "右"):
        assert any(label in line and "</text>" in line for line in svg.splitlines())


@pytest.mark.parametrize(("kind", "start"), [("png", b"\x89PNG"), ("pdf", b"%PDF")])
def test_a_new_figure_is_pyplots_and_saves(awkward, kind, start):
    ax = plot_result(awkward.networks[AWKWARD_GROUPS[0]])
    assert pyplot.gcf() is ax.figure
    file = io.BytesIO()
    ax.figure.savefig(file, format=kind)
    pyplot.close(ax.figure)
    assert file.getvalue().startswith(start)


def test_groups_share_a_layout_and_a_scale(three):
    drawn = lines_of(plot_result(three, "networks", "detached"))[-3:]
    scales = []
    for lines, network in zip(drawn, three.networks.values(), strict=True):
        weights = np.triu(network.matrix.to_numpy(), 1)
        weights = np.array(sorted(weights[weights != 0], key=abs))
        colours = np.where(weights > 0, palette.POSITIVE, palette.NEGATIVE)
        assert [to_hex(colour) for colour in lines.get_colors()] == list(colours)
        scales.append(np.polyfit(abs(weights), lines.get_linewidths(), 1))
    np.testing.assert_allclose(scales, [scales[0]] * 3)
    spans = [{tuple((s[-1] - s[0]).round(4)) for s in c.get_segments()} for c in drawn]
    assert spans[1] == spans[2] < spans[0]


@pytest.mark.parametrize(
    "names", [[f"Q1{i // 18}{chr(65 + i % 18)}" for i in range(36)], 128, ["Leia Organa", "Yoda"]]
)
def test_labels_are_legible_and_apart(names):
    ax = plot_result(made_comparison(names).networks["left"], ax="detached")
    ax.figure.draw_without_rendering()
    assert min(text.get_fontsize() for text in ax.texts) > 6.4
    boxes = [text.get_window_extent().padded(-1) for text in ax.texts]
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))


@pytest.mark.parametrize("shape", ["star", "complete", "one edge", "empty"])
def test_nodes_never_overlap(shape):
    network = made_comparison(40).networks["left"]
    weights = np.full((40, 40), 0.1 * (shape == "complete"))
    weights[0, 1 : {"star": 40, "one edge": 2}.get(shape, 0)] = 0.3
    network.matrix[:] = np.triu(weights, 1) + np.triu(weights, 1).T
    nodes = map_nodes(network)
    assert min(np.hypot(*(a - b) / nodes.radii) for a, b in combinations(nodes.centres, 2)) > 2


def nearest_other_node(nodes):
    """In radii, over every possible edge, by the exact distance from a point to a segment."""
    edges, centres = list(combinations(range(len(nodes.names)), 2)), nodes.centres / nodes.radii
    nearest = np.inf
    for ends, path in zip(edges, nodes.paths(edges), strict=True):
        np.testing.assert_allclose(path[[0, -1]], nodes.centres[list(ends)])
        start, span = path[:-1] / nodes.radii, np.diff(path, axis=0) / nodes.radii
        offsets = np.delete(centres, ends, axis=0)[:, None] - start
        along = ((offsets * span).sum(axis=-1) / (span**2).sum(axis=-1)).clip(0, 1)
        nearest = min(nearest, np.linalg.norm(offsets - along[..., None] * span, axis=-1).min())
    return nearest


@pytest.mark.parametrize("layout", ["spring", "circle", "grid", "line"])
@pytest.mark.parametrize("names", [6, 30, [f"TrustInPublicBody{i}" for i in range(10)]])
def test_no_edge_runs_under_a_node_that_it_does_not_join(names, layout):
    network = made_comparison(names).networks["left"]
    if across := {"grid": 4, "line": 99}.get(layout):
        layout = {name: divmod(i, across)[::-1] for i, name in enumerate(network.matrix)}
    with warnings.catch_warnings(action="ignore"):  # A long line does not fit.
        nodes = map_nodes(network, FigureOptions(layout=layout))
    assert nearest_other_node(nodes) > 1.25  # The heaviest line reaches 0.24 to each side.


def test_the_figure_draws_the_paths_that_the_report_gets(three):
    nodes, (panel,) = map_nodes(three), contrast_views(three, ("a", "b"))["difference"].panels
    drawn = lines_of(plot_result(three, "difference", "detached"))[-1].get_segments()
    paths = nodes.svg_paths([(i, j) for i, j, _ in panel.faintest_first])
    for points, path in zip(drawn, paths, strict=True):
        given = np.array(path[1:].split(), float).reshape(-1, 2)
        np.testing.assert_allclose(points - points[0], given - given[0], atol=0.011)


def test_posterior_networks_differ_only_in_the_findings_at_the_tables_values(three):
    view = contrast_views(three, ("a", "b"), FigureOptions(minimum=0))["posterior"]
    first, second = ({(i, j): stroke for i, j, stroke in x.edges} for x in view.panels)
    found = [(0, 1), (0, 2), (0, 3)]
    assert len(first) == 15 and [x for x in first if first[x] != second[x]] == found
    assert [x for x in first if first[x].halo] == found == [x for x in second if second[x].halo]
    values = three.edges[["value_a", "value_b"]].head(3).to_numpy()
    drawn = [[side[x].strength for side in (first, second)] for x in found]
    np.testing.assert_allclose(drawn, values / values.max())
    assert [first[x].dashed for x in found] == [False, True, True]


@pytest.mark.parametrize("kind", ["difference", "matrix"])
def test_the_legend_says_stronger_weaker_or_reversed_as_the_table_does(kind):
    comparison = made_comparison()
    comparison.edges.loc[:2, "change"] = ["weaker", "reversed", "weaker"]
    texts = {text.get_text() for text in plot_result(comparison, kind, "detached").texts}
    assert {"weaker in left", "reversed"} <= texts and "stronger in left" not in texts
    (panel,) = contrast_views(comparison, ("left", "right"))["difference"].panels
    colours = {(i, j): stroke.colour for i, j, stroke in panel.edges}
    assert colours[0, 1] == colours[0, 3] == palette.CHANGE_STYLES["weaker"][0] != colours[0, 2]


def test_the_matrix_has_the_network_below_and_each_finding_in_its_cell_above():
    comparison = made_comparison(method="permutation")
    ax = plot_result(comparison, "matrix", "detached")
    left, right, _, top = ax.images[0].get_extent()
    cells = (ax.collections[-1].get_offsets() - [left, top]) / (right - left) * 6 - 0.5
    np.testing.assert_allclose(cells, [[1, 0], [2, 0]], atol=1e-9)
    red, _, blue, _ = np.moveaxis(ax.images[0].get_array(), -1, 0)
    mean = sum(network.matrix.to_numpy() for network in comparison.networks.values())
    assert (np.sign((blue - red).round(2)) == np.sign(np.tril(mean))).all()


def test_minimum_hides_weak_edges_but_never_a_finding(three):
    views = contrast_views(three, ("a", "b"), FigureOptions(minimum=0.35))
    assert [len(view.panels[0].edges) for view in views.values()] == [3, 3 + 2, 1]


def test_a_layout_can_be_given_to_another_result_or_kept_in_a_file(three, tmp_path):
    other, layout = made_comparison(4), three.layout()
    layout.to_csv(tmp_path / "layout.csv")
    for given in (layout, tmp_path / "layout.csv", {x: [*row] for x, row in layout.iterrows()}):
        look = FigureOptions(layout=given)
        np.testing.assert_allclose(map_nodes(three, look).centres, map_nodes(three).centres)
        np.testing.assert_allclose(map_nodes(other, look).layout(), layout[:4], atol=0.03)


def test_positions_that_would_overlap_are_moved_with_a_warning(three):
    layout = dict.fromkeys(three.sample.names, (1, 2)) | {"q1": (0, 0)}
    with pytest.warns(BayesnetWarning, match="moved apart"):
        assert nearest_other_node(map_nodes(three, FigureOptions(layout=layout))) > 1.25


def test_names_break_between_words_only_and_stay_inside_their_nodes():
    names = ["CitInterestInPolitics", "Trust in the police", "WWWWWWWW", "self-placement"]
    network = made_comparison(names).networks["left"]
    nodes = map_nodes(network)
    assert [" ".join(lines) for lines in nodes.labels] == names
    ax = plot_result(network, ax="detached")
    corner = ax.collections[-1].get_paths()[0].get_extents().min - nodes.centres[0] + nodes.radii
    ends = [
        text.get_window_extent().transformed(ax.transData.inverted())
        for text in ax.texts[-sum(map(len, nodes.labels)) :]
    ]
    centres = np.repeat(nodes.centres + corner, list(map(len, nodes.labels)), axis=0)
    for box, centre in zip(ends, centres, strict=True):
        assert np.hypot(*((box.x1, (box.y0 + box.y1) / 2) - centre) / nodes.radii) < 1


@pytest.mark.parametrize("kind", ["posterior", "matrix", "forest", "centrality"])
def test_labels_replace_names(three, kind):
    ax = plot_result(three, kind, "detached", labels={"q1": "Courts", "elsewhere": "x"})
    texts = " ".join(text.get_text() for text in (*ax.texts, *ax.get_yticklabels()))
    assert "Courts" in texts and "q2" in texts and "q1" not in texts


def test_a_battery_is_shortened_alike_and_keeps_what_sets_it_apart():
    stems = "How important is it that firms ", "How well do firms "
    texts = [stem + act for stem in stems for act in ("pay well?", "protect their customers?")]
    short = list(short_labels(texts, 44).values())
    assert short[::2] == ["important: pay well?", "well: pay well?"]


def test_long_names_do_not_squeeze_the_overview(three):
    overview = made_overview(**{"Highest level of education completed": three, "b": three})
    ax = plot_overview(overview, "detached")
    ax.figure.draw_without_rendering()
    assert ax.bbox.width / ax.figure.dpi > 3 and ax.bbox.height / ax.figure.dpi > 0.5


def test_the_overview_counts_as_firm_only_what_each_comparison_does(three):
    undecided = replace(three, tests=three.tests.assign(verdict="undecided"))
    ax = plot_overview(made_overview(a=three, b=undecided), "detached")
    assert [[bar.get_width() for bar in bars] for bars in ax.containers] == [[2, 0], [4, 6]]


@pytest.mark.slow
def test_the_report_hands_its_options_to_every_figure(tmp_path):
    comparison = made_comparison(4)
    comparison = comparison.with_checks(made_checks(comparison)[3])
    comparison.report(tmp_path / "r.html", labels="wording", layout="circle", minimum=0.25)
    sources = re.findall(r'svg\+xml;base64,([^"]*)', (tmp_path / "r.html").read_text("utf-8"))
    figures = [base64.b64decode(source).decode() for source in sources]
    assert not any(">q1<" in svg for svg in figures) and "none under 0.25" in figures[0]
    assert "How about q1?" in figures[-1]


def test_names_too_long_for_a_node_get_a_key():
    names = [f"{i} would be much, much too long to be written inside a node" for i in range(4)]
    ax = plot_result(made_comparison(names).networks["left"], ax="detached")
    assert {"3", f"3: {names[2]}"} <= {text.get_text() for text in ax.texts}


def test_the_forest_puts_each_interval_and_p_value_in_its_own_row(three):
    ax = plot_result(three, "forest", "detached", groups=["c", "a"], top=3)
    assert ax.get_xlabel().startswith("a \N{MINUS SIGN} c")
    assert [label.get_text()[-2:] for label in ax.get_yticklabels()] == ["q2", "q3", "q4"]
    segments = [segment for lines in lines_of(ax) for segment in lines.get_segments()]
    expected = [[[mean - 0.1, y], [mean + 0.1, y]] for y, mean in enumerate((0.48, 0.36, 0.24))]
    np.testing.assert_allclose(segments, expected)
    assert [text.get_text() for text in ax.texts if text.xy[1] == 2] == [
        "+0.24",
        "0",
        "0.200",
        "0.97",
    ]


def test_the_null_plot_shows_the_chosen_edge_of_the_chosen_pair(three):
    ax = plot_result(three, "null", "detached", groups=["a", "c"], edge=["q3", "q1"])
    assert ax.lines[0].get_xdata()[0] == pytest.approx(0.3)
    heights, _ = np.histogram(three.null.edges[:, 16], 30)
    assert [bar.get_height() for bar in ax.patches] == list(heights)


def test_every_check_table_plots_with_its_labels_as_text(awkward):
    for check in made_checks(awkward):
        for kind in CHECK_PLOTS[check.kind]:
            ax = Figure().add_subplot()
            assert plot_check(check, ax, kind=kind) is ax and ax.has_data()
            if kind not in ("shares", "power") and check.kind != "priors":
                assert "_left $a$" in "".join(x for x in svg_of(ax).splitlines() if "</text>" in x)


@pytest.mark.parametrize(
    ("method", "kind", "options", "message"),
    [
        ("both", "pie", {}, 'kind="pie".*forest'),
        ("both", "forest", {"groups": ["left", "up"]}, '"up".*right'),
        ("both", "forest", {"groups": ["left"]}, "compares two groups"),
        ("both", "forest", {"top": 0}, "top=0"),
        ("both", "networks", {"measure": "strength"}, "does not apply"),
        ("both", "centrality", {"measure": "fame"}, '"fame".*strength'),
        ("both", "null", {"edge": ["q1", "q99"]}, "was not tested"),
        ("both", "forest", {"layout": "circle"}, "does not apply"),
        ("both", "networks", {"layout": "ring"}, '"ring".*"circle"'),
        ("both", "networks", {"layout": {"q1": (0, 0)}}, "no position for q2 and q3"),
        ("both", "networks", {"layout": {"q1": (0, "up")}}, "for q1. Give two numbers"),
        ("both", "networks", {"layout": "absent.csv"}, "cannot be read"),
        ("both", "networks", {"labels": {"Q1": "x"}}, "names none of the items"),
        ("both", "networks", {"minimum": -1}, "minimum=-1"),
        ("permutation", "posterior", {}, 'method="both"'),
        ("bayes", "null", {}, 'method="both"'),
        ("permutation", "crosscheck", {}, 'method="both"'),
        ("permutation", "thresholds", {}, 'method="both"'),
    ],
)
def test_a_wrong_request_is_named_and_opens_no_figure(method, kind, options, message):
    before = pyplot.get_fignums()
    with pytest.raises(InputError, match=message):
        plot_result(made_comparison(3, method=method), kind, **options)
    assert pyplot.get_fignums() == before


def test_a_script_with_no_font_gets_a_warning_with_the_remedy(monkeypatch):
    monkeypatch.setattr(fonts, "_family_with", lambda character: None)
    with pytest.warns(BayesnetWarning, match="信.*Install a font"):
        fonts.verbatim("信")


def test_an_installed_font_is_found_for_other_scripts():
    if not all(map(fonts._family_with, "信頼विश्")):
        pytest.skip("no CJK or Devanagari font is installed")
    with warnings.catch_warnings(action="error"):
        ax = plot_result(made_comparison(["信頼", "विश्वास"]).networks["left"], ax="detached")
        ax.figure.savefig(io.BytesIO(), format="png")
