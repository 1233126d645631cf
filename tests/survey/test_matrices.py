import io

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import bayesnet as bn
from bayesnet.cli import main

TRUE = np.array(
    [[1, 0.45, -0.2, 0.1], [0.45, 1, -0.31, 0.05], [-0.2, -0.31, 1, 0.38], [0.1, 0.05, 0.38, 1]]
)
NAMES, UNNAMED = ["Trust", "Pride", "Fear", "Anger"], ["V1", "V2", "V3", "V4"]
FRAME = pd.DataFrame(TRUE, NAMES, NAMES)
LOWER, UPPER = FRAME.where(np.tri(4, dtype=bool)), FRAME.where(np.tri(4, dtype=bool).T)
SPSS = "Correlations\n\t\tTrust\tPride\tFear\tAnger\n" + "".join(
    f"{name}\tPearson Correlation\t" + "\t".join(f"{r:.3f}{'**' * (r < 1)}" for r in row)
    + "\n\tSig. (2-tailed)\t.001\t.020\t.300\t.000\n\tN\t500\t500\t500\t500\n"
    for name, row in zip(NAMES, TRUE.tolist(), strict=True)
) + "**. Correlation is significant at the 0.01 level (2-tailed).\n"  # fmt: skip
TEXTS = {
    "pandas": (FRAME.to_csv(), NAMES),
    "no row names": (FRAME.to_csv(index=False), NAMES),
    "no header": (FRAME.to_csv(header=False), NAMES),
    "bare": (FRAME.to_csv(header=False, index=False), UNNAMED),
    "numbered": (pd.DataFrame(TRUE).to_csv(), UNNAMED),
    "lower": (LOWER.to_csv(), NAMES),
    "upper": (UPPER.to_csv(sep="\t"), NAMES),
    "decimal commas": (LOWER.to_csv(sep=";", decimal=","), NAMES),
    "columns in another order": (FRAME[NAMES[::-1]].to_csv(), NAMES),
    "abbreviated header": (FRAME.set_axis(list("TPFA"), axis=1).to_csv(), NAMES),
    "R write.table": (FRAME.to_csv(sep=" ", index_label=False, quoting=2), NAMES),
    "R with NA": (LOWER.to_csv(na_rep="NA"), NAMES),
    "R without a corner": (FRAME.to_csv(index_label=False), NAMES),
    "printed": (FRAME.to_string(), NAMES),
    "SPSS": (SPSS, NAMES),
    "Stata": (
        "(obs=500)\n\n      |  Trust  Pride  Fear  Anger\n------+---------\nTrust | 1.0000\n"
        "Pride | 0.4500 1.0000\n Fear | -0.2000 -0.3100 1.0000\nAnger | 0.1 0.05 0.38 1.0000\n",
        NAMES,
    ),
    "Markdown": (
        "| | 1 | 2 | 3 |\n|---|---|---|---|\n| 1. Trust | | | |\n| 2. Pride | .45 | | |\n"
        "| 3. Fear | -.20 | -.31 | |\n| 4. Anger | .10 | .05 | .38 |\n",
        NAMES,
    ),
    "APA": (
        "Table 2\nMeans, deviations and correlations\nVariable M SD 1 2 3 4\n"
        "1. Trust 3.21 0.88 \u2014\n2. Pride 2.90 1.02 .45** \u2014\n"
        "3. Fear 2.10 0.75 \u2212.20* \u2212.31** \u2014\n"
        "4. Anger 1.95 0.91 .10 .05 .38*** \u2014\n"
        "Note. N = 500. *p < .05. **p < .01.\n",
        NAMES,
    ),
    "APA, upper": (
        "Variable M SD 1 2 3 4\n1. Trust 3.21 0.88 - .45 -.20 .10\n2. Pride 2.9 1.02 - -.31 .05\n"
        "3. Fear 2.1 0.75 - .38\n4. Anger 1.95 0.91 -\n",
        NAMES,
    ),
    "reliabilities and summary rows": (
        ",,1,2,3,4\n1,Trust,(.85)\n2,Pride,.45,(.80)\n3,Fear,-.20,-.31,(.77)\n"
        "4,Anger,.10,.05,.38,(.90)\n,Mean,0.2,0.9,0.1,0.95\n,SD,0.88,1.02,0.75,0.91\n",
        NAMES,
    ),
    "neither diagonal nor first row": (
        ",Trust,Pride,Fear\nPride,.45\nFear,-.2,-.31\nAnger,.1,.05,.38\n", NAMES,
    ),
    "names with spaces": (
        "Item 1 1\nItem 2 .45 1\nItem 3 -.2 -.31 1\nItem 4 .1 .05 .38 1\n",
        [f"Item {j}" for j in (1, 2, 3, 4)],
    ),
    "items named like summaries": (
        "N 1\nM .45 1\nSD -.2 -.31 1\nA .1 .05 .38 1\n", ["N", "M", "SD", "A"],
    ),
    "typed": ("1\n.45 1\n-.2 -.31 1\n.1 .05 .38 1\n", UNNAMED),
    "typed with decimal commas": ("1\n0,45 1\n-0,2 -0,31 1\n0,1 0,05 0,38 1\n", UNNAMED),
    "typed without a diagonal": (".45\n-.2, -.31\n.1, .05, .38\n", UNNAMED),
    "named, without a diagonal": ("Trust\nPride .45\nFear -.2 -.31\nAnger .1 .05 .38\n", NAMES),
    "typed upper": ("1 .45 -.2 .1\n1 -.31 .05\n1 .38\n1\n", UNNAMED),
    "named upper, no diagonal": ("Trust .45 -.2 .1\nPride -.31 .05\nFear .38\nAnger\n", NAMES),
}  # fmt: skip


@pytest.mark.parametrize("form", TEXTS)
def test_a_file_is_read_as_people_write_it(form, tmp_path):
    text, names = TEXTS[form]
    (tmp_path / "matrix.txt").write_text(text, encoding="utf-8")
    found = bn.read_correlations(tmp_path / "matrix.txt")
    assert list(found) == names
    assert_allclose(found, TRUE)


@pytest.mark.parametrize(
    "data",
    [
        FRAME, LOWER, UPPER, TRUE, np.tril(TRUE), pd.DataFrame(TRUE), FRAME.reset_index(),
        pd.read_csv(io.StringIO(LOWER.to_csv())), pd.DataFrame(TRUE, [7, 3, 9, 12], [7, 3, 9, 12]),
        pd.read_csv(io.StringIO(LOWER.to_csv(header=False, index=False))),
        [row[: j + 1] for j, row in enumerate(TRUE.tolist())],
        [row[:j] for j, row in enumerate(TRUE.tolist())],
        [row[j + 1 :] for j, row in enumerate(TRUE.tolist())],
        FRAME * np.outer([1, 2, 3, 0.5], [1, 2, 3, 0.5]),
    ],
)  # fmt: skip
def test_frames_arrays_and_lists_are_read(data):
    assert_allclose(bn.estimate(data, n=500).correlations, TRUE)


def changed(row, column, value):
    frame = FRAME.astype(object)
    frame.loc[row, column] = value
    return frame


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (changed("Trust", "Fear", 0.3), {}, "Trust with Fear as 0.3 above its diagonal and -0.2"),
        (changed("Trust", "Fear", 45), {}, "45 for Trust with Fear, and a correlation lies"),
        (changed("Trust", "Fear", "n.s."), {}, '"n.s." for Trust with Fear'),
        (LOWER.replace(0.05, np.nan), {}, "no correlation for Pride with Anger"),
        (changed("Fear", "Fear", 0.85), {}, "0.85 on its diagonal, at Fear"),
        ([[0.85], [0.45, 0.8], [0.2, 0.3, 0.9]], {}, "reliabilities"),
        (TRUE - np.eye(4), {}, "A fitted network"),
        (bn.simulate([50], items=4, rng=1).data, {}, "leave out the sample size"),
        (np.random.default_rng(0).normal(size=(50, 4)), {}, "leave out the sample size"),
        (FRAME, {"weights": "w"}, "weights= applies to answers"),
        (FRAME, {"correlation": "spearman"}, "correlation= applies to answers"),
        (FRAME, {"n": None}, "with their sample size in n="),
        (np.eye(12) * 0.9 + 0.1, {"n": 11}, "too few people"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_place(data, options, message):
    with pytest.raises(bn.InputError, match=message):
        bn.estimate(data, **{"n": 500} | options)


@pytest.mark.parametrize(("name", "n"), [("bfi_complete", 2436), ("bfi_pairwise", None)])
def test_the_network_is_qgraphs(name, n, outside_file):
    if n is None:
        given = pd.read_csv(outside_file("data/bfi.csv")).filter(regex=r"^[ACENO]\d").notna() * 1.0
        n = (given.T @ given).to_numpy()[np.triu_indices(25, 1)].mean()
    network = bn.estimate(outside_file(f"reference/{name}_polychoric.csv"), n=n)
    expected = pd.read_csv(outside_file(f"reference/{name}_network.csv"), index_col=0)
    assert_allclose(network.matrix, expected.loc[network.matrix.index], atol=1e-3)


def test_a_matrix_gives_the_network_of_its_answers(tmp_path, capsys):
    answers = bn.simulate([400], items=6, rng=1).data.filter(like="q")
    options = {"items": "q[1-5]", "reverse": "q2", "gamma": 0.2}
    expected = bn.estimate(answers, correlation="pearson", **options)
    answers.corr().where(np.tri(6, dtype=bool)).to_excel(tmp_path / "table.xlsx")
    words = ["--n", "400", "--items", "q[1-5]", "--reverse", "q2", "--gamma", "0.2"]
    assert (
        main(["estimate", str(tmp_path / "table.xlsx"), *words, "--save", str(tmp_path / "a.nc")])
        == 0
    )
    assert "n = 400" in capsys.readouterr().out
    network = bn.load(tmp_path / "a.nc")
    assert_allclose(network.matrix, expected.matrix, atol=1e-6)
    with pytest.raises(bn.InputError, match="estimated from a correlation matrix"):
        network.stability()
