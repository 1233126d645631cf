import re
import shlex

import numpy as np
import pandas as pd
import pytest

import bayesnet as bn
from bayesnet.cli import main
from tests.survey.surveys import FAULTS, likert

pytestmark = pytest.mark.filterwarnings("ignore::bayesnet.errors.BayesnetWarning")
# A categorical's order is not in a CSV file, and shuffled rows come back in another order.
IN_FILES = [x for x in FAULTS if "categorical" not in x and "shuffled" not in x]


@pytest.mark.parametrize("fault", IN_FILES)
def test_the_command_lines_remedy_gives_the_clean_network(tmp_path, capsys, fault):
    faulty, clean = FAULTS[fault][1]()
    faulty.to_csv(tmp_path / "poll.csv", index=False)
    command = ["estimate", str(tmp_path / "poll.csv"), "--csv", str(tmp_path / "network.csv")]
    assert main([*command, "--items", "q*"]) == 2
    message = capsys.readouterr().err
    offers = re.findall(r"pass (--.*?)(?: instead)?\.(?: [A-Z]|$)", message, re.MULTILINE)
    words = shlex.split(offers[-1])
    assert main([*command, *(["--items", "q*"] * ("--items" not in words)), *words]) == 0
    found = pd.read_csv(tmp_path / "network.csv", index_col=0)
    np.testing.assert_allclose(found, bn.estimate(clean, items="q*").matrix, atol=1e-9)


def test_pearson_is_of_the_values():
    data = likert(8).replace({1: 0, 2: 1, 3: 2, 4: 3, 6: 10, 7: 20, 8: 50})
    network = bn.estimate(data, correlation="pearson", missing={"q*": []})
    np.testing.assert_allclose(network.correlations, data.corr(), atol=1e-6)


def test_a_repair_names_the_items_behind_it():
    data = likert().assign(q5=likert().q2.mask(np.arange(600) < 6, 3))
    (note,) = (x for x in bn.estimate(data, accept="derived_items").notes if x.kind == "repaired")
    assert re.search("chiefly through (q2 and q5|q5 and q2),", note.message)


def test_no_output_quotes_a_respondent(tmp_path):
    data = likert(rows=200).assign(gender=["Man", "Woman"] * 100, town=["x", "y"] * 100)
    data.loc[0, "gender"], data.loc[1, "town"] = "other: PRIVATE", "z PRIVATE"
    data.insert(0, "name", [f"PRIVATE {i}" for i in range(200)])
    data.loc[200, "name"] = "PRIVATE NAME"
    data.to_csv(tmp_path / "poll.csv", index=False)
    options = {"groups": ["Man", "Woman"], "covariates": "town", "method": "permutation"}
    result = bn.compare(tmp_path / "poll.csv", "gender", permutations=20, **options)
    result.to_csv(tmp_path / "out")
    result.report(tmp_path / "out" / "report.html")
    result.to_graphml(tmp_path / "out" / "networks.graphml")
    for path in (tmp_path / "out").iterdir():
        assert b"PRIVATE" not in path.read_bytes(), path.name
