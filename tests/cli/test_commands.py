import inspect
import io
import signal
import subprocess
import sys

import matplotlib
import pandas as pd
import pytest

import bayesnet as bn
from bayesnet.cli import main
from bayesnet.cli.parser import build_parser
from tests.made_records import made_comparison

QUICK = ["--method", "permutation", "--permutations", "40", "--rng", "1", "--n-jobs", "1"]
COMPARE = ["compare", "poll.csv", "--by", "group", *QUICK]


@pytest.fixture(autouse=True)
def poll(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    data, _ = bn.simulate([150, 150], items=4, differences=1, rng=1)
    data = data.assign(age=[20, 40, 70] * 100).replace({"g1": "男", "g2": "=1+1"})
    data.loc[0, ["q1", "q2", "q3", "q4"]] = float("nan")
    data.to_csv("poll.csv", index=False)
    return data


def test_every_option_of_compare_has_a_flag_that_reaches_it(monkeypatch):
    options = set(inspect.signature(bn.compare).parameters) - {"data", "by"}
    assert options <= set(vars(build_parser().parse_args(COMPARE)))
    words = {
        "method": "bayes", "correlation": "pearson", "rule": "or", "scheme": "plain",
        "adjust": "bh", "edges": "a,b", "progress": None, "pairwise": None, "robustness": None,
    }  # fmt: skip
    flags = [(f"--{name.replace('_', '-')}", words.get(name, "2")) for name in options]

    def refuse(data, by, **given):
        raise LookupError(set(given))

    monkeypatch.setattr(bn, "compare", refuse)
    with pytest.raises(LookupError) as caught:
        main([*COMPARE[:4], *(word for flag in flags for word in flag if word)])
    assert caught.value.args[0] == options


@pytest.mark.filterwarnings("ignore:Left out 1 row")
def test_compare_writes_what_the_function_gives_and_report_renders_it(poll, tmp_path, capsys):
    files = ["--save", "x.nc", "--csv", "out/tables", "--excel", "x.xlsx", "--graphml", "x.graphml"]
    assert main([*COMPARE, *files, "--figure", "x.svg"]) == 0
    printed = "".join(capsys.readouterr())
    assert printed.count("1 row with no answer") == 1
    assert ".notes" not in printed
    expected = bn.compare(poll, "group", method="permutation", permutations=40, rng=1, n_jobs=1)
    written = pd.read_csv("out/tables/edges.csv")
    assert written.p_value.tolist() == pytest.approx(expected.edges.p_value.tolist())
    assert len(pd.read_excel("x.xlsx", "edges")) == 6
    assert "<graphml" in (tmp_path / "x.graphml").read_text()
    assert "<svg" in (tmp_path / "x.svg").read_text()

    assert main(["report", "x.nc"]) == 0
    assert "男" in (tmp_path / "x.html").read_text(encoding="utf-8")


def test_overview():
    by = ["--by", "group", "age", "--groups", "age=18-29,65+"]
    assert main(["overview", "poll.csv", *by, *QUICK, "--csv", "table.csv"]) == 0
    assert pd.read_csv("table.csv").groups[1] == "18-29 v 65+"


@pytest.mark.filterwarnings("ignore:Left out 1 row")
def test_estimate(poll):
    assert main(["estimate", "poll.csv", "--items", "q*", "--csv", "matrix.csv"]) == 0
    written = pd.read_csv("matrix.csv", index_col="item").to_numpy()
    assert written == pytest.approx(bn.estimate(poll, items="q*").matrix.to_numpy())


@pytest.mark.parametrize(
    "command", [["estimate", "poll.csv"], ["overview", "poll.csv", "--by", "group", *QUICK]]
)
def test_other_results_are_saved_reported_and_drawn(command, tmp_path, capsys):
    assert main([*command, "--items", "q*", "--save", "x.nc", "--figure", "x.svg"]) == 0
    printed = capsys.readouterr()
    assert "coded answers, unless you add --no-answers" in printed.err
    assert main(["report", "x.nc", "-o", "x.html", "--csv", "x.csv"]) == 0
    assert capsys.readouterr().out == printed.out
    assert {"x.html", "x.csv", "x.svg"} <= {file.name for file in tmp_path.iterdir()}
    assert main(["report", "x.nc", "--excel", "x.xlsx"]) == 2


def test_a_note_keeps_its_advice_for_the_shell_through_a_file_without_answers(capsys):
    assert main([*COMPARE, "--adjust", "holm", "--save", "x.nc", "--no-answers"]) == 0
    assert "coded answers" not in capsys.readouterr().err
    assert not len(bn.load("x.nc").sample.answers)
    assert main(["report", "x.nc", "--excel", "x.xlsx"]) == 0
    assert "--permutations 119" in capsys.readouterr().out


def test_inspect_does_not_import_numba():
    command = [sys.executable, "-X", "importtime", "-m", "bayesnet", "inspect", "poll.csv"]
    assert " numba" not in subprocess.run(command, capture_output=True, check=True).stderr.decode()


def test_inspect_on_a_console_that_cannot_show_a_label(monkeypatch):
    console = io.TextIOWrapper(io.BytesIO(), encoding="ascii")
    monkeypatch.setattr(sys, "stdout", console)
    assert main(["inspect", "poll.csv"]) == 0
    printed = console.buffer.getvalue().decode()
    assert "1 < 2 < 3 < 4 < 5" in printed
    assert "group: =1+1 (150), \\u7537 (150)" in printed


def test_demo_says_that_it_is_simulated_and_shows_the_truth(capsys):
    assert main(["demo", *QUICK, "--data", "demo.csv"]) == 0
    printed = capsys.readouterr().out
    assert printed.startswith("This poll is simulated")
    assert "of the 5 planted differences" in printed
    assert len(pd.read_csv("demo.csv")) == 5757


def test_an_unconverged_posterior_has_its_own_exit_code_and_is_checked_and_saved(capsys):
    short = ["--method", "bayes", "--draws", "10", "--chains", "2", "--n-jobs", "1"]
    assert main([*COMPARE[:4], *short, "--checks", "predictability", "--save", "x.nc"]) == 3
    (check,) = bn.load("x.nc").checks
    assert check.kind == "predictability"
    assert str(check) in capsys.readouterr().out


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--report", "poll.csv"], "would overwrite the input"),
        (["--excel", "./sub/../poll.csv"], "would overwrite the input"),
        (["--csv", "."], "holds the input"),
        (["--csv", "poll.csv/tables"], "is a file"),
        (["--report", "nowhere/x.html"], "no folder"),
        (["--save", "other.sav"], "must end in .nc"),
        (["--csv", "x.html", "--report", "x.html"], "both name"),
        (["--no-answers"], "needs --save"),
        (["--checks", "fit"], "needs the posterior"),
        (["--edges", "q1"], "pairs of items"),
        (["--priors", "own_sd=wide"], "NAME=NUMBER"),
    ],
)
def test_a_mistake_stops_the_command_before_the_work(words, message, capsys, monkeypatch):
    monkeypatch.setattr(bn, "compare", None)
    assert main([*COMPARE, *words]) == 2
    assert message in capsys.readouterr().err


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["compare", "gone.csv", "--by", "g"], "no file gone.csv"),
        ([*COMPARE, "--items", "z1"], "given in --items."),
        ([*COMPARE, "--alpha", "5"], "--alpha 5.0"),
        (["report", "poll.csv"], "poll.csv"),
        (["inspect", "poll.csv", "--encoding", "nonsense"], "nonsense"),
    ],
)
def test_a_mistake_gets_a_message(words, message, capsys):
    assert main(words) == 2
    assert message in capsys.readouterr().err


def test_help_imports_no_numerical_library():
    command = [sys.executable, "-X", "importtime", "-m", "bayesnet", "compare", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "--pair-by" in done.stdout
    assert "numpy" not in done.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl-C to one process")
def test_ctrl_c():
    endless = ["demo", "--method", "permutation", "--permutations", "500000", "--n-jobs", "1"]
    command = [sys.executable, "-m", "bayesnet", *endless]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            process.stdout.readline()
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == 130
            assert process.stderr.read().strip() == b"Interrupted."
        finally:
            process.kill()


def test_a_figure_is_chosen_and_shaped_and_its_positions_can_be_given_back(tmp_path, capsys):
    made_comparison(4).save("x.nc")
    assert main(["report", "x.nc", "--layout", "circle", "--positions", "first.csv"]) == 0
    shaped = ["--layout", "first.csv", "--labels", "q1=Yes, often", "--plot", "difference"]
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        assert main(["report", "x.nc", *shaped, "--figure", "x.svg", "--positions", "b.csv"]) == 0
    svg = (tmp_path / "x.svg").read_text("utf-8")
    assert "stronger in left" in svg and "Yes, often" in svg
    assert pd.read_csv("b.csv", index_col="item")["y"].idxmax() == "q1"
    assert main([*COMPARE, "--plot", "pie", "--figure", "x.svg"]) == 2
    assert "--plot pie is no figure" in capsys.readouterr().err
