import networkx as nx
import numpy as np
import pandas as pd
import pytest

from bayesnet.errors import InputError
from bayesnet.measures.centrality import centralities
from bayesnet.numerics.arrays import to_edges, to_matrices


@pytest.mark.parametrize("density", [0.0, 0.1, 0.3, 1.0])
@pytest.mark.parametrize("tied", [False, True])
@pytest.mark.parametrize("n_items", [2, 7, 17])
def test_path_measures_match_networkx(density, tied, n_items):
    rng = np.random.default_rng(n_items)
    shape = (4, n_items * (n_items - 1) // 2)
    weights = rng.choice([0.25, -0.25, 0.5], shape) if tied else rng.normal(0, 0.2, shape)
    edges = weights * (rng.random(shape) < density)
    found = centralities(edges, n_items)
    for index, matrix in enumerate(to_matrices(edges, n_items)):
        graph = nx.from_numpy_array(matrix)
        for _, _, edge in graph.edges(data=True):
            edge["length"] = 1 / abs(edge["weight"])
        between = nx.betweenness_centrality(graph, weight="length", normalized=False)
        close = nx.closeness_centrality(graph, distance="length", wf_improved=True)
        assert found["betweenness"][index] == pytest.approx(list(between.values()))
        assert found["closeness"][index] * (n_items - 1) == pytest.approx(list(close.values()))


def test_sums_and_bridges():
    edges = np.random.default_rng(0).normal(size=(2, 300, 10)).astype(np.float32)
    communities = np.array([0, 0, 1, 1, 2])
    found = centralities(edges, 5, communities)
    matrices = to_matrices(edges.astype(float), 5)
    bridges = matrices * (communities[:, None] != communities)
    for prefix, weights in (("", matrices), ("bridge_", bridges)):
        np.testing.assert_allclose(found[f"{prefix}strength"], np.abs(weights).sum(-1))
        np.testing.assert_allclose(found[f"{prefix}expected_influence"], weights.sum(-1))


def test_extreme_weights_stay_finite():
    rng = np.random.default_rng(1)
    edges = 10.0 ** rng.choice([-320, -200, -17, -1, 0], (200, 15))
    assert all(np.isfinite(values).all() for values in centralities(edges, 6).values())


def test_a_subset_of_measures():
    assert list(centralities(np.ones(3), 3, measures=["closeness"])) == ["closeness"]
    with pytest.raises(InputError, match="communities"):
        centralities(np.ones(3), 3, measures=["bridge_strength"])


def test_matches_r(outside_file):
    network = pd.read_csv(outside_file("reference/bfi_complete_network.csv"), index_col=0)
    expected = pd.read_csv(outside_file("reference/bfi_complete_centrality.csv"), index_col=0)
    expected.columns = expected.columns.str.lower().str.replace("_", "")
    for measure, values in centralities(to_edges(network.to_numpy()), 25).items():
        np.testing.assert_allclose(values, expected[measure.replace("_", "")], atol=2e-5, rtol=0)
