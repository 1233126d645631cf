import io
import warnings
from itertools import combinations

import matplotlib as mpl
import numpy as np
import pytest
from matplotlib import pyplot
from matplotlib.collections import LineCollection
from matplotlib.colors import to_hex
from matplotlib.figure import Figure

from bayesnet.errors import BayesnetWarning, InputError
from bayesnet.reporting import fonts, palette
from bayesnet.reporting.figures import plot_check, plot_result
from bayesnet.reporting.figures.catalogue import CHECK_PLOTS, PLOTS
from bayesnet.reporting.node_map import map_nodes
from bayesnet.results import Comparison
from tests.made_records import AWKWARD_GROUPS, AWKWARD_ITEMS, made_checks, made_comparison

pytestmark = pytest.mark.filterwarnings(
    "ignore:Glyph .* missing from font", "ignore:No installed font"
)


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


@pytest.mark.parametrize("kind", PLOTS[Comparison])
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


def test_names_too_long_for_a_node_get_a_key():
    names = [f"{i} would be far too long to write in a node" for i in range(4)]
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
