"""The study's lines as Markdown tables, with Monte Carlo errors."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from benchmarks.calibration import measured
from benchmarks.calibration.cells import CELLS

Counts = dict[str, tuple[float, int]]  # A rate's numerator and denominator.
_HEADLINE = ("headline", "fragile headline")
_COLUMNS = {
    "same": (
        *_HEADLINE, "structure", "global strength", "non-zero edges", "any discovery",
        "any edge varies", "any centrality", "constraint", "any measure", "coverage",
    ),
    "differs": (
        *_HEADLINE, "structure", "FDR", "power", "fragile", "coverage", "coverage of differences",
        "coverage of findings", "called equivalent", "alike called different",
        "pooled error over lasso's", "coverage of pooled edges",
    ),
    "measured": measured.COLUMNS,
}  # fmt: skip
_NO_TARGET = {
    "measured": (),
    "same": ("fragile headline",),
    "differs": (*_HEADLINE, "structure", "power", "fragile", "pooled error over lasso's"),
}
_TITLES = {"same": "one true network", "differs": "planted differences", "measured": "each"}
_COVERAGE, _UNDER_ARTEFACTS = 0.93, 0.1


def rate(events: Any) -> tuple[float, int]:
    return int(np.sum(events)), int(np.size(events))


def rate_and_error(counts: Sequence[Sequence[float]]) -> tuple[float, float]:
    """A pooled rate and its standard error. Only whole data sets are independent."""
    hits, trials = np.array(counts, float).T
    share, n = hits.sum() / trials.sum(), len(counts)
    variance = ((hits - share * trials) ** 2).sum() * n / max(n - 1, 1)
    return float(share), float(np.sqrt(variance) / trials.sum())


def _entry(column: str, counts: list[Sequence[float]], limit: float | None) -> str:
    """In percent; bold when more than two standard errors on the wrong side of its target."""
    if not any(trials for _, trials in counts):
        return ""
    share, error = rate_and_error(counts)
    excess = _COVERAGE - share if column.startswith("coverage") else share - (limit or 0)
    text = f"{100 * share:.1f} ± {100 * error:.1f}"
    return f"**{text}**" if limit and excess > 2 * error else text


def render(lines: Iterable[dict[str, Any]], pooled: bool = False) -> str:
    """With `pooled`, a section's settings share one row."""
    by_cell = defaultdict(list)
    for line in lines:
        by_cell[line["cell"]].append(line)
    tables, runs_of = defaultdict(list), defaultdict(list)
    for cell in CELLS:
        section, setting, truth = cell.name.split("/")
        limit = _UNDER_ARTEFACTS if section == "artefacts" else cell.alpha
        for engine in cell.engines:
            runs_of[section, truth, "all" if pooled else setting, engine, limit] += [
                run["engines"][engine] for run in by_cell[cell.name] if engine in run["engines"]
            ]
    for (section, truth, setting, engine, limit), runs in runs_of.items():
        entries = [
            _entry(
                engine if truth == "measured" else column,
                [run[column] for run in runs if column in run],
                None if column in _NO_TARGET[truth] else limit,
            )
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
