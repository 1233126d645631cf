"""The outputs that hold figures, and the flags that shape those."""

from argparse import Namespace
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from bayesnet.cli import values
from bayesnet.errors import InputError
from bayesnet.options import FigureOptions
from bayesnet.storage.atomic import replacing

# Many journals refuse the Type 3 fonts that Matplotlib embeds by default.
_STYLE: Any = {"pdf.fonttype": 42}


def check(arguments: Namespace) -> None:
    """Refuse before the work whatever can be."""
    if given := values.given(arguments, FigureOptions):
        from bayesnet.reporting.look import read

        outputs = ["figure", "report", "positions", *["table"] * (list(given) == ["labels"])]
        if not any(getattr(arguments, name, None) for name in outputs):
            raise InputError(f"{values.flag(next(iter(given)))} needs --figure or --report.")
        read(FigureOptions(**given))
    if words := getattr(arguments, "plot", None):
        from bayesnet.reporting.figures.catalogue import PLOTS

        kinds = dict.fromkeys(kind for plots in PLOTS.values() for kind in plots)
        if not arguments.figure:
            raise InputError("--plot needs --figure, the file to draw in.")
        if values.plot(words)["kind"] not in kinds:
            raise InputError(f"--plot {words[0]} is no figure. Choose from {', '.join(kinds)}.")


def writers_of(result: Any, arguments: Namespace) -> dict[str, Callable[[str], object]]:
    given, words = values.given(arguments, FigureOptions), getattr(arguments, "plot", None)
    writers: dict[str, Callable[[str], object]] = {
        "report": partial(result.report, **given),
        "figure": partial(_write_figure, result, FigureOptions(**given), words),
    }
    if hasattr(result, "to_table"):
        writers["table"] = partial(result.to_table, labels=given.get("labels"))
    if hasattr(result, "layout"):
        writers["positions"] = partial(_write_positions, result, FigureOptions(**given))
    return writers


def _write_figure(result: Any, look: FigureOptions, words: list[str] | None, path: str) -> None:
    import matplotlib

    from bayesnet.reporting.figures import plot_overview, plot_result
    from bayesnet.reporting.figures.catalogue import PLOTS, taken

    if type(result) in PLOTS:
        options = values.plot(words) if words else {}
        ax = plot_result(
            result, ax="detached", **options, **taken(result, options.get("kind"), look)
        )
    elif words:
        raise InputError("An overview has only one figure. Leave out --plot.")
    else:
        ax = plot_overview(result, "detached")
    figure: Any = ax.figure
    with replacing(path, result.source) as scratch, matplotlib.rc_context(_STYLE):
        figure.savefig(scratch, format=Path(path).suffix[1:], dpi=300, bbox_inches="tight")


def _write_positions(result: Any, look: FigureOptions, path: str) -> None:
    from bayesnet.reporting.node_map import map_nodes
    from bayesnet.storage.tables import write_table

    write_table(map_nodes(result, look).layout(), path, result.source)
