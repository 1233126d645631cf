"""Run the calibration study, or the rest of an interrupted one, and print its tables."""

import argparse
import json
import math
from collections.abc import Sequence
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from joblib import Parallel, delayed
from tqdm.auto import tqdm

from bayesnet.simulation.scenario import Scenario
from benchmarks.calibration.cells import CELLS, Cell
from benchmarks.calibration.measure import measure
from benchmarks.calibration.tables import render
from benchmarks.calibration.truths import SURVEYS, Haslbeck


def _file(folder: Path, cell: Cell) -> Path:
    return folder / f"{cell.name.replace('/', '_')}.jsonl"


def finished(folder: Path, cell: Cell) -> list[dict[str, Any]]:
    """The cell's lines. One that an interruption cut short is removed, to be run again."""
    file = _file(folder, cell)
    if not file.exists():
        return []
    *whole, rest = file.read_bytes().split(b"\n")
    if rest:
        with file.open("r+b") as stream:
            stream.truncate(file.stat().st_size - len(rest))
    return [json.loads(line) for line in whole]


def run(cells: list[Cell], folder: Path, scale: float, data: Path | None, n_jobs: int) -> None:
    pending = []
    for cell in cells:
        done = {line["index"] for line in finished(folder, cell)}
        count = math.ceil(cell.datasets * scale)
        pending += [(index / count, cell, index) for index in range(count) if index not in done]
    # Cells advance together, so a run that is stopped early is a smaller copy of the whole.
    pending.sort(key=lambda task: task[0])
    folder.mkdir(parents=True, exist_ok=True)
    tasks = (delayed(measure)(cell, index, data) for _, cell, index in pending)
    lines = Parallel(n_jobs, return_as="generator")(tasks)
    for (_, cell, _), line in zip(tqdm(pending, disable=None), lines, strict=True):
        with _file(folder, cell).open("a") as stream:
            stream.write(json.dumps(line) + "\n")


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.calibration", description=__doc__)
    parser.add_argument("command", nargs="?", choices=["run", "tables", "list"], default="run")
    parser.add_argument("--cells", nargs="+", default=["*"], help="patterns, such as 'grid/6-*'")
    parser.add_argument("--out", type=Path, default=Path("build/calibration"), help="for results")
    parser.add_argument("--scale", type=float, default=1.0, help="multiplies the data sets")
    parser.add_argument("--data", type=Path, help="the folder of public surveys")
    parser.add_argument("--pooled", action="store_true", help="one row for each section")
    parser.add_argument("--n-jobs", type=int, default=-1)
    options = parser.parse_args(arguments)

    for pattern in options.cells:
        if not any(fnmatch(cell.name, pattern) for cell in CELLS):
            parser.error(f"no cell matches {pattern!r}; the command 'list' names them")
    for file, *_ in SURVEYS.values():
        if options.data and not (options.data / file).exists():
            parser.error(f"{options.data} has no {file}")
    cells = [cell for cell in CELLS if any(fnmatch(cell.name, glob) for glob in options.cells)]
    if options.command == "list":
        print("\n".join(f"{cell.name}  {cell.datasets}" for cell in cells))
        return
    if options.command == "run":
        possible = [
            cell for cell in cells if options.data or isinstance(cell.scenario, Scenario | Haslbeck)
        ]
        run(possible, options.out, options.scale, options.data, options.n_jobs)
    lines = (
        line
        for cell in cells
        for line in finished(options.out, cell)
        if line["index"] < cell.datasets * options.scale
    )
    print(render(lines, options.pooled))


if __name__ == "__main__":
    main()
