import os
import subprocess
import sys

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
