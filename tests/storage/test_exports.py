import gc

import networkx as nx
import numpy as np
import openpyxl
import pandas as pd
import pytest

from bayesnet.errors import InputError
from bayesnet.storage.tables import write_table
from tests.made_records import AWKWARD_GROUPS, AWKWARD_ITEMS, made_checks, made_comparison


@pytest.fixture(scope="module")
def comparison():
    made = made_comparison(AWKWARD_ITEMS, AWKWARD_GROUPS, seed=2**62 + 1)
    return made.with_checks(*made_checks(made))


def test_csv_keeps_numbers_exact_and_formulas_inert(comparison, tmp_path):
    comparison.to_csv(tmp_path / "new" / "tables")
    folder = tmp_path / "new" / "tables"
    edges = pd.read_csv(folder / "edges.csv", dtype={"reason": str}).fillna(
        {"reason": "", "change": ""}
    )
    assert (edges["difference"] < 0).any()
    pd.testing.assert_frame_equal(
        edges, comparison.edges.replace("=1+1", "'=1+1"), rtol=0, atol=1e-14
    )
    assert list(pd.read_csv(folder / "tests.csv")["test"]) == [
        "structure",
        "global_strength",
        "overall",
    ]
    assert {"stability_edges.csv", "priors_edges.csv"} <= {f.name for f in folder.iterdir()}


def test_csv_export_replaces_all_files_or_none(comparison, tmp_path):
    (tmp_path / "edges.csv").write_text("old")
    (tmp_path / "notes.csv").mkdir()
    with pytest.raises(InputError, match=r"notes\.csv"):
        comparison.to_csv(tmp_path)
    assert (tmp_path / "edges.csv").read_text() == "old"
    assert len(list(tmp_path.iterdir())) == 2


def test_excel_has_text_and_numbers_but_no_formula(comparison, tmp_path):
    comparison.to_excel(tmp_path / "x.xlsx")
    book = openpyxl.load_workbook(tmp_path / "x.xlsx")
    assert {cell.data_type for sheet in book for row in sheet for cell in row} == {"s", "n", "b"}
    assert book["edges"]["B2"].value == "=1+1"
    assert dict(book["settings"].values)["seed"] == str(2**62 + 1)
    edges = pd.read_excel(tmp_path / "x.xlsx", "edges", dtype={"reason": str}).fillna(
        {"reason": "", "change": ""}
    )
    pd.testing.assert_frame_equal(edges, comparison.edges, check_dtype=False)


def test_one_table_in_either_format(tmp_path):
    table = pd.DataFrame(
        {"@who": ["-2+3", "-2", "#N/A", " =x\x07"], "n": [-1.5, np.nan, 2, 3]},
        index=pd.Index(["+a", "b", "c", "d"], name="by"),
    )
    write_table(table, tmp_path / "t.csv", None)
    lines = (tmp_path / "t.csv").read_text("utf-8-sig").splitlines()
    assert lines[:3] == ["by,'@who,n", "'+a,'-2+3,-1.5", "b,-2,"]
    write_table(table, tmp_path / "t.XLSX", None)
    cells = openpyxl.load_workbook(tmp_path / "t.XLSX").active["B"]
    assert [cell.value for cell in cells] == ["@who", "-2+3", "-2", "#N/A", " =x "]
    assert {cell.data_type for cell in cells} == {"s"}


def test_a_network_keeps_its_signed_weights_through_graphml(comparison, tmp_path):
    network = comparison.networks[AWKWARD_GROUPS[1]]
    network.to_graphml(tmp_path / "x.graphml")
    for graph in (network.to_networkx(), nx.read_graphml(tmp_path / "x.graphml")):
        pd.testing.assert_frame_equal(nx.to_pandas_adjacency(graph), network.matrix)
        assert graph.nodes["信頼"]["strength"] == network.centralities.at["信頼", "strength"]
        assert all(edge["distance"] > 0 for *_, edge in graph.edges(data=True))


def test_a_comparison_is_one_graph_with_every_group(comparison, tmp_path):
    comparison.to_graphml(tmp_path / "x.graphml")
    graph = nx.read_graphml(tmp_path / "x.graphml")
    for label, network in comparison.networks.items():
        weights = nx.to_pandas_adjacency(graph, weight=f"weight: {label}")
        pd.testing.assert_frame_equal(weights, network.matrix)
    assert graph.edges["<b>x</b>", "=1+1"][f"verdict: {' - '.join(AWKWARD_GROUPS)}"] == "both"


def test_graphml_survives_a_control_character(tmp_path):
    made_comparison(["a\x0bb", "c"], method="permutation").to_graphml(tmp_path / "x.graphml")
    assert list(nx.read_graphml(tmp_path / "x.graphml")) == ["a b", "c"]


def test_text_that_looks_like_a_workbooks_markup_stays_text(tmp_path):
    write_table(pd.DataFrame({"label": ["<r><t>x</t></r>"]}), tmp_path / "t.xlsx", None)
    assert openpyxl.load_workbook(tmp_path / "t.xlsx").active["A2"].value == "<r><t>x</t></r>"


@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
def test_a_full_disk_gives_one_error_and_no_traceback(comparison, tmp_path):
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (2000, limits[1]))
    try:
        with pytest.raises(InputError, match="the disk has room"):
            comparison.to_excel(tmp_path / "x.xlsx")
        gc.collect()
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert not list(tmp_path.iterdir())
