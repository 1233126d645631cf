"""CPU time per resample beside the usual R pipelines, on one core, in one run.

    python -m benchmarks.against_r FOLDER

FOLDER holds sim36.csv and bfi.csv. Rscript needs qgraph and glmnet. Both sides get the complete
rows. Our side is the whole public call with default settings, node tests and tables included.
"""

import argparse
import subprocess
import tempfile
import time
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

import bayesnet as bn
from bayesnet.families import family_of
from bayesnet.survey import prepare
from benchmarks.measuring import ONE_THREAD

R_SCRIPT = Path(__file__).parent / "r" / "pipelines.R"
# BGGM 2.1.5 was measured once: effective draws a second on a machine where the polychoric
# pipeline took `yardstick` seconds. Its rates are scaled by that pipeline's time here.
BGGM = {
    "sim36": {"yardstick": 1.15, "median": 19, "worst": 5.6},
    "bfi": {"yardstick": 0.74, "median": 16, "worst": 9.1},
}
PIPELINES = ("polychoric", "pearson", "ising", "bootstrap")


def read(folder: Path, name: str) -> pd.DataFrame:
    """The items and a `group` column, in complete rows."""
    frame = pd.read_csv(folder / f"{name}.csv").rename(columns={"gender": "group"})
    frame = frame.drop(columns=["education", "age"], errors="ignore").dropna()
    return frame.astype({item: int for item in frame if item != "group"})


def as_yes_no(frame: pd.DataFrame) -> pd.DataFrame:
    return (frame.drop(columns="group") > 3).astype(int).assign(group=frame["group"])


def r_seconds(pipeline: str, frame: pd.DataFrame, repeats: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "answers.csv")
        frame.to_csv(path, index=False)
        command = ["Rscript", str(R_SCRIPT), pipeline, str(path), str(repeats)]
        return float(subprocess.check_output(command, env=ONE_THREAD))


def permute(frame: pd.DataFrame, correlation: str, count: int) -> None:
    options: dict[str, Any] = {"correlation": correlation, "permutations": count, "progress": False}
    bn.compare(frame, "group", method="permutation", rng=1, n_jobs=1, **options)


def bootstrap(frame: pd.DataFrame, count: int) -> None:
    """The refits of `Network.stability`, without the case-dropping that R's side lacks."""
    sample = prepare(frame.drop(columns="group"))
    estimator = family_of("polychoric").estimator(sample.categories, 0.5)
    replicates, rng = sample.design, np.random.default_rng(1)
    for _ in range(count):
        estimator.fit(sample.answers, replicates.replicate(rng), effective_n=len(frame))


def our_seconds(pipeline: str, frame: pd.DataFrame, count: int) -> float:
    work: Callable[[int], None] = partial(bootstrap, frame)
    if pipeline != "bootstrap":
        work = partial(permute, frame, "pearson" if pipeline == "pearson" else "auto")
    work(20)  # Loads or compiles the kernels.
    start = time.process_time()
    work(count)
    return (time.process_time() - start) / count


def show(name: str, work: str, theirs: float, ours: float, ratio: float, unit: str) -> None:
    print(f"| {name} | {work} ({unit}) | {theirs:,.1f} | {ours:,.2f} | {ratio:.0f}x |", flush=True)


def compare_samplers(name: str, frame: pd.DataFrame, yardstick: float) -> None:
    from benchmarks.sampler import effective_draws_per_second

    rates = effective_draws_per_second(frame)
    for edge, ours in zip(("median", "worst"), rates, strict=True):
        theirs = BGGM[name][edge] * BGGM[name]["yardstick"] / yardstick
        show(name, edge, theirs, ours, ours / theirs, "edge's effective draws a second")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", nargs="+", choices=[*PIPELINES, "sampler"])
    parser.add_argument("--resamples", type=int, default=1000, help="on our side")
    parser.add_argument("--r-resamples", type=int, default=10)
    options = parser.parse_args()
    wanted = options.only or [*PIPELINES, "sampler"]
    warnings.simplefilter("ignore", bn.BayesnetWarning)

    print("| Data | Work | R | bayesnet | Ratio |\n" + "| --- " * 5 + "|")
    for name in BGGM:
        frame = read(options.folder, name)
        for pipeline in (one for one in PIPELINES if one in wanted):
            data = as_yes_no(frame) if pipeline == "ising" else frame
            theirs = r_seconds(pipeline, data, options.r_resamples)
            ours = our_seconds(pipeline, data, options.resamples)
            show(name, pipeline, 1000 * theirs, 1000 * ours, theirs / ours, "ms a resample")
        if "sampler" in wanted:
            compare_samplers(name, frame, r_seconds("polychoric", frame, options.r_resamples))


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
