"""The study's lines as Markdown tables, with Monte Carlo errors."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from benchmarks.calibration.cells import CELLS

_COLUMNS = {
    "same": ("structure", "global strength", "non-zero edges", "any discovery", "coverage"),
    "differs": ("FDR", "power", "coverage", "coverage of differences", "called equivalent"),
}
_TITLES = {"same": "one true network", "differs": "planted differences"}
_ERROR_RATE, _COVERAGE = 0.05, 0.93


def rate_and_error(counts: Sequence[Sequence[float]]) -> tuple[float, float]:
    """A pooled rate and its standard error. Only whole data sets are independent."""
    hits, trials = np.array(counts, float).T
    rate, n = hits.sum() / trials.sum(), len(counts)
    variance = ((hits - rate * trials) ** 2).sum() * n / max(n - 1, 1)
    return float(rate), float(np.sqrt(variance) / trials.sum())


def _entry(column: str, counts: list[Sequence[float]]) -> str:
    """In percent; bold when more than two standard errors on the wrong side of its target."""
    if not any(trials for _, trials in counts):
        return ""
    rate, error = rate_and_error(counts)
    excess = _COVERAGE - rate if column.startswith("coverage") else rate - _ERROR_RATE
    text = f"{100 * rate:.1f} ± {100 * error:.1f}"
    return f"**{text}**" if column != "power" and excess > 2 * error else text


def render(lines: Iterable[dict[str, Any]]) -> str:
    by_cell = defaultdict(list)
    for line in lines:
        by_cell[line["cell"]].append(line)
    tables = defaultdict(list)
    for cell in CELLS:
        section, setting, truth = cell.name.split("/")
        for engine in cell.engines:
            runs = [
                run["engines"][engine] for run in by_cell[cell.name] if engine in run["engines"]
            ]
            entries = [
                _entry(column, [run[column] for run in runs if column in run])
                for column in _COLUMNS[truth]
            ]
            if runs:
                tables[section, truth].append([setting, engine, str(len(runs)), *entries])

    text = []
    for (section, truth), rows in tables.items():
        header = ["setting", "engine", "data sets", *_COLUMNS[truth]]
        used = [column for column in zip(header, *rows, strict=True) if any(column[1:])]
        ruled = [(name, "---", *entries) for name, *entries in used]
        text += [f"### {section.capitalize()}: {_TITLES[truth]}", ""]
        text += [*(f"| {' | '.join(row)} |" for row in zip(*ruled, strict=True)), ""]
    every = [line for runs in by_cell.values() for line in runs]
    refused = sum("refused" in line for line in every)
    minutes = sum(line["seconds"] for line in every) / 60
    text.append(
        f"{len(every):,} data sets took {minutes:.1f} CPU minutes. "
        f"{refused} were refused as too small to analyse."
    )
    return "\n".join(text)
