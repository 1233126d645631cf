import numpy as np
import pandas as pd
import pytest

import bayesnet as bn
from bayesnet.measures.communities import louvain, matched, modularity

ONE, TWO = "community 1", "community 2"
QUICK = dict(items="q*", communities="auto", method="permutation", permutations=40, rng=1)


def blocks(members, weight=0.2):
    members = np.array(members)
    return weight * ((members == members[:, None]) & ~np.eye(len(members), dtype=bool))


def survey(*networks, sizes=(600, 250), **options):
    parts = [
        bn.simulate([size], network=network, rng=g, **options).data.assign(group=f"g{g + 1}")
        for g, (network, size) in enumerate(zip(networks, sizes, strict=True))
    ]
    return pd.concat(parts, ignore_index=True)


def test_equal_cliques_have_the_modularity_of_the_closed_form():
    network = blocks([0, 1, 2, 0, 1, 2, 0, 1, 2, 3]) * np.where(np.arange(10) < 3, -1, 1)
    members = louvain(network)
    assert members.tolist() == [0, 1, 2, 0, 1, 2, 0, 1, 2, -1]
    assert modularity(network, members) == pytest.approx(1 - 1 / 3)


def test_communities_are_matched_by_their_overlap():
    found = matched(np.array([0, 0, 1, 1, 1, 2, -1]), np.array([1, 1, 0, 0, 0, 0, 0]))
    assert found.tolist() == [1, 1, 0, 0, 0, 2, -1]


@pytest.mark.parametrize(
    ("weight", "options"),
    [(0.2, {}), pytest.param(1.2, {"model": "ising"}, marks=pytest.mark.slow)],
)
def test_an_item_that_changes_sides_is_found(weight, options, tmp_path):
    first, second = blocks([0] * 4 + [1] * 4, weight), blocks([0] * 3 + [1] * 5, weight)
    result = bn.compare(survey(first, second, **options), "group", **QUICK)
    result.save(tmp_path / "result.nc")
    found = bn.load(tmp_path / "result.nc").communities
    assert found.differ
    assert list(found.items["community"]) == [ONE] * 4 + [TWO] * 4
    assert list(found.groups.query("item == 'q4'")["community"]) == [ONE, TWO]
    assert "in g2, q4" in repr(found)
    assert "bridge_strength" in set(result.nodes["measure"])


def test_stronger_ties_are_not_other_communities_and_no_number_moves():
    members = [0] * 4 + [1] * 4
    data = survey(blocks(members, 0.15), blocks(members, 0.29))
    result = bn.compare(data, "group", **QUICK)
    assert result.differs and not result.communities.differ
    named = bn.compare(data, "group", **QUICK | {"communities": {ONE: "q[1-4]", TWO: "q[5-8]"}})
    pd.testing.assert_frame_equal(result.nodes, named.nodes)


def test_an_item_between_two_communities_is_unstable():
    network = blocks([0] * 4 + [1] * 4 + [2])
    network[8, :8] = network[:8, 8] = 0.08
    answers = bn.simulate([500], network=network, categories=0, rng=1).data.filter(like="q")
    mirrored = answers.set_axis([f"q{j}" for j in (5, 6, 7, 8, 1, 2, 3, 4, 9)], axis=1)
    found = bn.estimate(pd.concat([answers, mirrored]), communities="auto").communities.items
    assert found["stability"][:8].min() > 0.95
    assert abs(found["stability"][8] - 0.5) < 0.15  # a tie by symmetry; four standard errors


def test_the_big_five_are_found(outside_file):
    found = bn.estimate(
        outside_file("reference/bfi_complete_polychoric.csv"), n=2436, communities="auto"
    )
    items = found.communities.items
    assert items.groupby("community")["item"].agg(
        lambda x: "".join({y[0] for y in x})
    ).tolist() == list("ACENO")
    assert items["stability"].isna().all()


@pytest.mark.slow
def test_a_pair_from_a_result_has_its_own_communities():
    usual, other = blocks([0, 0, 0, 1, 1, 1], 0.3), blocks([0, 1, 0, 1, 0, 1], 0.3)
    result = bn.compare(survey(usual, other, other, sizes=(2000, 300, 300)), "group", **QUICK)
    assert list(result.communities.items["community"]) == [ONE] * 3 + [TWO] * 3
    pair = result.pair("g2", "g3")
    assert [item.community for item in pair.sample.items] == [ONE, TWO] * 3
    assert not pair.communities.differ
