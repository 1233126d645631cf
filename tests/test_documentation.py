"""The docstrings' examples and the manual's code. Run them with ``pytest -m documentation``."""

import doctest
import importlib
import os
import re
import subprocess
import sys
from pathlib import Path

import matplotlib.pyplot as plt
import pyreadstat
import pytest

import bayesnet as bn

pytestmark = pytest.mark.documentation
ROOT = Path(__file__).parents[1]
BLOCK = re.compile(r"^```(python|sh)\n(.*?)^```", re.MULTILINE | re.DOTALL)
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MODULES = [
    path for path in sorted((ROOT / "bayesnet").rglob("*.py")) if b">>>" in path.read_bytes()
]
# A benchmark can take hours, so it is only asked for its help.
SHELL = """set -e
python() { if [[ "$*" == "-m benchmarks"* ]]; then set -- "$@" --help; fi; command python "$@"; }
"""


@pytest.mark.filterwarnings("default::bayesnet.errors.BayesnetWarning")
@pytest.mark.parametrize("path", MODULES, ids=lambda path: path.relative_to(ROOT).as_posix())
def test_docstring_examples(path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    name = ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
    found = doctest.testmod(importlib.import_module(name), optionflags=doctest.NORMALIZE_WHITESPACE)
    plt.close("all")
    assert found.failed == 0
    assert found.attempted == path.read_text("utf-8").count(">>> ")


def as_python(language, code):
    if language == "python":
        return code
    if "pip install" in code:  # .ci/run sets up in the same way.
        return ""
    return f"__import__('subprocess').run(['bash', '-c', {SHELL + code!r}], check=True)\n"


@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(page.read_text("utf-8"))], ids=lambda p: p.name
)
def test_manual_code(page, tmp_path):
    poll = bn.simulated_poll().data
    poll.to_csv(tmp_path / "poll.csv", index=False)
    pyreadstat.write_sav(poll, str(tmp_path / "poll.sav"))
    (tmp_path / "docs" / "figures").mkdir(parents=True)
    blocks = BLOCK.findall(page.read_text("utf-8"))
    (tmp_path / "page.py").write_text("".join(as_python(*block) for block in blocks), "utf-8")
    environment = os.environ | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "PYTHONPATH": str(ROOT),
        "MPLBACKEND": "agg",
    }
    run = subprocess.run(
        [sys.executable, "page.py"], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert run.returncode == 0, run.stderr[-3000:]
