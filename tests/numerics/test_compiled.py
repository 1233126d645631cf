import gc
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numba
import pytest

import bayesnet
from bayesnet.numerics.compiled import helper

FIRST_USE = (
    "import numpy as np; from bayesnet.families.latent_normal.estimation.repair import repair; "
    "print(repair(np.eye(2))[1])"
)


def notice(code=FIRST_USE, **environment):
    run = subprocess.run(
        [sys.executable, "-c", code],
        env=os.environ | environment,
        capture_output=True,
        text=True,
    )
    assert run.stdout.strip() == "0.0"
    return run.stderr


def test_compiling_is_announced_once(tmp_path):
    assert "compiling its kernels" in notice(NUMBA_CACHE_DIR=str(tmp_path))
    assert notice(NUMBA_CACHE_DIR=str(tmp_path)) == ""


def test_with_nowhere_to_cache_it_still_runs_and_names_the_remedy():
    only_the_variable = dict(
        NUMBA_CACHE_LOCATOR_CLASSES="UserProvidedCacheLocator", NUMBA_CACHE_DIR=""
    )
    assert "set NUMBA_CACHE_DIR" in notice(**only_the_variable)


def test_other_packages_generated_functions_compile_unannounced():
    code = "import numba, bayesnet.numerics.compiled; s = {}; exec('def f(): return 0.0', s); "
    code += "s['f'].__module__ = None; print(numba.njit(s['f'])())"
    assert notice(code) == ""


@pytest.fixture
def copy(tmp_path):
    """The package, with a kernel that calls a helper in another file, which reads a constant."""
    package = tmp_path / "bayesnet"
    shutil.copytree(Path(bayesnet.__file__).parent, package, ignore=shutil.ignore_patterns("*.nb?"))
    imports = "from bayesnet.numerics.compiled import helper, kernel\n"
    (package / "constant.py").write_text("VALUE = 1\n")
    (package / "callee.py").write_text(
        f"{imports}from .constant import VALUE\n@helper\ndef inner(): return VALUE\n"
    )
    (package / "caller.py").write_text(
        f"{imports}from bayesnet import callee\n@kernel\ndef outer(): return callee.inner()\n"
    )
    return package


def call_in(package, before=""):
    """The kernel's result in a new process, and whether it had to be compiled."""
    code = f"{before}\nfrom bayesnet.caller import outer; print(outer())"
    run = subprocess.run(
        [sys.executable, "-B", "-c", code], cwd=package.parent, capture_output=True, text=True
    )
    return int(run.stdout), "compiling its kernels" in run.stderr


def test_a_kernel_is_recompiled_when_code_that_it_contains_changes_and_only_then(copy):
    assert call_in(copy) == (1, True)
    (copy / "phrases.py").write_text("")
    assert call_in(copy) == (1, False)
    callee = copy / "callee.py"
    callee.write_text(callee.read_text().replace("return VALUE", "return -VALUE"))
    assert call_in(copy) == (-1, True)
    (copy / "constant.py").write_text("VALUE = 2\n")
    assert call_in(copy) == (-2, True)


def test_an_update_during_a_session_does_not_file_old_code_as_new(copy):
    update = "import bayesnet.constant as c, time; time.sleep(0.05); "
    update += "f = open(c.__file__, 'w'); f.write('VALUE = 3'); f.close()"
    assert call_in(copy, update) == (1, True)
    assert call_in(copy) == (3, True)


@pytest.mark.parametrize("collecting", [True, False])
def test_compiling_leaves_the_garbage_collector_as_it_was(collecting):
    inner = helper(lambda x: x + 1)
    (gc.enable if collecting else gc.disable)()
    try:
        assert numba.njit(lambda x: inner(x))(1) == 2
        with pytest.raises(numba.TypingError):
            numba.njit(lambda x: inner(x))("text")
        assert gc.isenabled() == collecting
    finally:
        gc.enable()


EVERY_MODEL = """
import gc, warnings
import bayesnet as bn
from numba.core.runtime import rtsys
warnings.simplefilter("ignore")
for sizes, options in [
    ([150] * 2, {"categories": [0, 2, 5, 5], "missing_rate": 0.2, "missingness": "answers"}),
    ([150] * 2, {"model": "ising", "missing_rate": 0.1}),
    ([150] * 2, {"model": "ising", "missing_rate": 0.1, "items": 11}),
    ([80] * 7, {}),
]:
    data = bn.simulate(sizes, **{"items": 4} | options, rng=0).data
    bn.compare(data, "group", items="q*", permutations=20, draws=100, chains=2, rng=0).check_fit()
gc.collect()
counts = rtsys.get_allocation_stats()
print(counts.mi_alloc, counts.mi_free)
"""


@pytest.mark.slow
def test_kernels_free_every_array():
    """A `helper` that is handed a new array, or a view, never lets go of it."""
    environment = os.environ | {"NUMBA_NRT_STATS": "1"}
    made, freed = subprocess.check_output(
        [sys.executable, "-c", EVERY_MODEL], env=environment
    ).split()
    assert int(made) == int(freed) > 0
