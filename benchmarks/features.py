"""Time and peak memory of each feature, through the Python API and the command line.

    python -m benchmarks.features FOLDER [--features NAME ...] [--inputs NAME ...]

Each measurement is a fresh process on all cores, so it includes the imports. The "call" column
leaves out the package's import and any comparison that the feature starts from. "simulate" and
"compare" also write the files that later features read, outside their call. FOLDER holds the
surveys that REAL names; the other inputs are simulated. Names may be patterns such as "cli-*".
With no selection the run takes hours.
"""

import argparse
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

import bayesnet as bn
from benchmarks.measuring import measure

TYPICAL: dict[str, Any] = {"sizes": (500, 500), "items": 36, "differences": 5}
# Options of `simulate`, and of the analysis that the design then needs.
SIMULATED: dict[str, tuple[dict[str, Any], dict[str, Any]]] = {
    "tiny": ({"sizes": (100, 100), "items": 6, "differences": 1}, {}),
    "typical": ({}, {}),
    "typical-10x": ({"sizes": (5000, 5000)}, {}),
    "full": ({"sizes": (2878, 2879), "items": 128}, {}),
    "full-10x": ({"sizes": (28_785, 28_785), "items": 128}, {}),
    "dense": ({"density": 0.7, "differences": 0}, {}),
    "ceiling": ({"ceiling": 1.3}, {}),
    "missing": ({"missing_rate": 0.4, "missingness": "answers"}, {}),
    "zero-to-ten": ({"categories": 11}, {}),
    "mixed": ({"categories": [0, 2, 5] * 12}, {}),
    "yes-no": ({"model": "ising"}, {}),
    "yes-no-missing": ({"model": "ising", "missing_rate": 0.1}, {}),
    "full-yes-no": ({"model": "ising", "sizes": (2878, 2879), "items": 128}, {}),
    "three-groups": ({"sizes": (333, 333, 334)}, {}),
    "thirty-groups": ({"sizes": (100,) * 30, "items": 15}, {}),
    "weighted": ({"selection": 1}, {"weights": "weight"}),
    "clustered": ({"clusters": 40, "strata": 4}, {"cluster": "cluster", "strata": "stratum"}),
    "paired": ({"paired": True}, {"pair_by": "person"}),
    "covariates": ({"confounding": 0.5}, {"covariates": "age"}),
}
ESS_ITEMS = "^(?!Gender|Age|Country|EducationYears|lrscale|polintr)"
# A file, the column that groups it, its items' pattern, and the analysis's options.
REAL: dict[str, tuple[str, str, str, dict[str, Any]]] = {
    "sim36": ("sim36.csv", "group", "^q", {}),
    "bfi": ("bfi.csv", "gender", r"^[ACENO]\d", {}),
    "nonvoters": ("nonvoters.csv", "strong_party", "^Q[28]_", {"weights": "weight"}),
    "gss": ("gss_panel.csv", "polviews", "^(con|nat|ab)", {}),
    "spi": ("spi.csv", "sex", "^q_", {}),
    "ess-countries": ("ess9.csv", "Country", ESS_ITEMS, {}),
    "ess-age": ("ess9.csv", "Age", ESS_ITEMS, {"contrast": "trend"}),
    "ess-interest": ("ess9.csv", "polintr", ESS_ITEMS, {"contrast": "trend"}),
}
INPUTS = [*SIMULATED, *REAL]

# These take the survey's path and its design options.
ON_DATA: dict[str, Callable[..., Any]] = {
    "read": lambda path, **_: bn.read_survey(path),
    "inspect": lambda path, **_: bn.inspect(path),
    "polychoric": lambda path, **_: bn.polychoric(path, items="q*"),
    "estimate": lambda path, **_: bn.estimate(path, items="q*"),
    "posterior": lambda path, **_: bn.posterior(path, items="q*", rng=1),
    "permutation": lambda path, **design: compare(path, method="permutation", **design),
    "pearson": lambda path, **design: compare(
        path, method="permutation", correlation="pearson", **design
    ),
    "spearman": lambda path, **design: compare(path, correlation="spearman", **design),
    "communities": lambda path, **design: compare(path, communities="auto", **design),
    "build-model": lambda path, **design: bn.bayes.build_model(path, items="q*", rng=1, **design),
    "bayes": lambda path, **design: compare(path, method="bayes", **design),
    "compare": lambda path, **design: compare(path, **design),
    "overview": lambda path, by, **design: bn.overview(path, [by], items="q*", rng=1, **design),
    "permutation-one-core": lambda path, **design: one_core(path, method="permutation", **design),
    "bayes-one-core": lambda path, **design: one_core(path, method="bayes", **design),
}
# These take a finished comparison and the file that it was saved in.
ON_RESULT: dict[str, Callable[[Any, Path], Any]] = {
    "stability": lambda result, _: result.stability(),
    "check-fit": lambda result, _: result.check_fit(),
    "check-priors": lambda result, _: result.check_priors(),
    "predictability": lambda result, _: result.predictability(),
    "power": lambda result, _: result.power(),
    "plot": lambda result, saved: result.plot().figure.savefig(saved.with_suffix(".png")),
    "report": lambda result, saved: result.report(saved.with_suffix(".html")),
    "table": lambda result, saved: result.to_table(saved.with_suffix(".docx")),
    "pair": lambda result, _: result.pair(*list(result.networks)[:2]),
    "save": lambda result, saved: result.save(saved.with_suffix(".copy.nc")),
    "csv": lambda result, saved: result.to_csv(saved.with_suffix("")),
    "excel": lambda result, saved: result.to_excel(saved.with_suffix(".xlsx")),
    "graphml": lambda result, saved: result.to_graphml(saved.with_suffix(".graphml")),
}
COMMANDS = {
    "cli-help": "--help",
    "cli-inspect": "inspect {data}",
    "cli-estimate": "estimate {data} --items q*",
    "cli-compare": "compare {data} --items q* --rng 1 {design}",
    "cli-overview": "overview {data} --items q* --rng 1 {design}",
    "cli-report": "report {saved}",
    "cli-export": "report {saved} --csv {data}.tables --excel {data}.xlsx --graphml {data}.xml",
    "cli-checks": "compare {data} --items q* --rng 1 {design} "
    "--checks stability fit priors predictability power",
    "cli-demo": "demo",
    "cli-first-demo": "demo",  # with nothing compiled
}
FEATURES = ["simulate", *ON_DATA, "load", *ON_RESULT, *COMMANDS]


def compare(path: Path, **options: Any) -> Any:
    return bn.compare(path, items="q*", rng=1, **options)


def one_core(path: Path, **options: Any) -> Any:
    with threadpool_limits(1):
        return compare(path, n_jobs=1, **options)


def design_of(name: str) -> dict[str, Any]:
    if name in SIMULATED:
        return {"by": "group"} | SIMULATED[name][1]
    return {"by": REAL[name][1]} | REAL[name][3]


def make_input(name: str, folder: Path) -> Any:
    import pandas as pd

    if name in REAL:
        file, _, items, _ = REAL[name]
        frame = pd.read_csv(folder / file, na_values=[-1])
        return (
            frame.filter(regex=items).add_prefix("q").join(frame.filter(design_of(name).values()))
        )
    return bn.simulate(**TYPICAL | SIMULATED[name][0], rng=1).data


def run_step(step: str, name: str, folder: Path, data: Path) -> None:
    """The body of a child process. Prints the seconds that the step itself took."""
    warnings.simplefilter("ignore", bn.BayesnetWarning)
    saved, load = data.with_suffix(".nc"), bn.load  # Looking up `load` imports the package.
    result = load(saved) if step in ON_RESULT else None
    start = time.perf_counter()
    if step == "simulate":
        found = make_input(name, folder)
    elif step == "load":
        found = load(saved)
    elif step in ON_DATA:
        found = ON_DATA[step](data, **design_of(name))
    else:
        found = ON_RESULT[step](result, saved)
    seconds = time.perf_counter() - start
    if step == "simulate":
        found.to_csv(data, index=False)
    elif step == "compare":
        found.save(saved)
    sampling = getattr(found, "sampling", None) if step in ON_DATA else None
    print(f"{seconds:.2f}", *["unconverged"] * bool(sampling and not sampling.converged))


def command_for(step: str, name: str, folder: Path, data: Path) -> list[str]:
    if step not in COMMANDS:
        child = [str(folder), "--step", step, name, str(data)]
        return [sys.executable, "-m", "benchmarks.features", *child]
    design = " ".join(f"--{key.replace('_', '-')} {x}" for key, x in design_of(name).items())
    words = COMMANDS[step].replace("{design}", design).split()
    paths = {"data": data, "saved": data.with_suffix(".nc")}
    return [sys.executable, "-m", "bayesnet", *(word.format(**paths) for word in words)]


def benchmark(name: str, features: list[str], folder: Path, data: Path) -> bool:
    """Print a row for each feature on one input. Says whether all of them succeeded."""
    from_result = {"load", *ON_RESULT, *(one for one in COMMANDS if "{saved}" in COMMANDS[one])}
    # Inputs are made in children too: on Linux a child's peak memory starts from its parent's.
    needed = {"simulate", *features, *(["compare"] if from_result & {*features} else [])}
    succeeded = True
    for step in sorted(needed, key=FEATURES.index):
        with tempfile.TemporaryDirectory() as empty:
            caches = {"NUMBA_CACHE_DIR": empty, "PYTENSOR_FLAGS": f"base_compiledir={empty}"}
            command = command_for(step, name, folder, data)
            cost = measure(command, caches if step == "cli-first-demo" else {})
        last_line = cost.output.strip().rpartition("\n")[2]
        if cost.exit_code:
            succeeded = False
            print(
                f"| {name} | {step} | exit code {cost.exit_code}: {last_line} | | | |", flush=True
            )
        elif step in features:
            call = "" if step in COMMANDS else last_line
            times = f"{call} | {cost.seconds:.1f} | {cost.cpu_seconds:.1f}"
            print(f"| {name} | {step} | {times} | {cost.megabytes:,.0f} |", flush=True)
    return succeeded


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    for option, names in ("--features", FEATURES), ("--inputs", INPUTS):
        parser.add_argument(option, nargs="+", default=["*"], metavar="NAME", help=", ".join(names))
    parser.add_argument("--step", nargs=3, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.step:
        step, name, data = options.step
        run_step(step, name, options.folder, Path(data))
        return 0

    def chosen(names: list[str], patterns: list[str]) -> list[str]:
        for pattern in patterns:
            if not any(fnmatch(name, pattern) for name in names):
                parser.error(f"{pattern} matches none of {', '.join(names)}")
        return [name for name in names if any(fnmatch(name, pattern) for pattern in patterns)]

    features, inputs = chosen(FEATURES, options.features), chosen(INPUTS, options.inputs)
    print("| Input | Feature | Call (s) | Process (s) | CPU (s) | Peak (MB) |")
    print("| --- " * 6 + "|")
    with tempfile.TemporaryDirectory() as scratch:
        outcomes = [
            benchmark(name, features, options.folder, Path(scratch, f"{name}.csv"))
            for name in inputs
        ]
    return 0 if all(outcomes) else 1


if __name__ == "__main__":
    sys.exit(main())
