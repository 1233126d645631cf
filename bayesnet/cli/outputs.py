"""The files that a command writes: checked before the work, written after it."""

import os
import sys
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from bayesnet.cli import figures, interrupt
from bayesnet.errors import InputError
from bayesnet.messages import Message
from bayesnet.storage.atomic import check_writable, is_source

_HOLDS_ANSWERS = "It holds each respondent's coded answers, unless you add --no-answers."


class Output(NamedTuple):
    suffixes: tuple[str, ...]
    help: str


OUTPUTS = {
    "save": Output((".nc", ".nc4", ".netcdf"), f"The whole result, as .nc. {_HOLDS_ANSWERS}"),
    "report": Output((".html", ".htm"), "One offline HTML file."),
    "csv": Output((".csv", ".xlsx"), "The table or, for one comparison, a folder of its tables."),
    "excel": Output((".xlsx",), "A workbook with a sheet for each table."),
    "table": Output((".docx", ".tex", ".md"), "The findings for a paper, as .docx, .tex or .md."),
    "graphml": Output((".graphml", ".xml"), "The networks, for Gephi or igraph."),
    "figure": Output((".png", ".svg", ".pdf"), "The main figure, as .png, .svg or .pdf."),
    "positions": Output((".csv",), "Where figures put the items, to give to --layout."),
    "data": Output((".csv", ".xlsx"), "The simulated poll itself, as .csv or .xlsx."),
}
WRITES = {
    "compare": ("save", "report", "table", "csv", "excel", "graphml", "figure", "positions"),
    "overview": ("save", "report", "table", "csv", "figure"),
    "estimate": ("save", "report", "csv", "graphml", "figure", "positions"),
    "inspect": ("csv",),
    "report": ("report", "table", "csv", "excel", "graphml", "figure", "positions"),
    "demo": tuple(OUTPUTS),
}


def asked_for(arguments: Namespace) -> dict[str, str]:
    paths = {name: getattr(arguments, name) for name in WRITES[arguments.command]}
    return {name: path for name, path in paths.items() if path is not None}


def source_of(arguments: Namespace) -> Path | None:
    return Path(arguments.file).expanduser() if "file" in arguments else None


def check_outputs(arguments: Namespace, csv_is_folder: bool = False) -> None:
    """The right ending also keeps a slip such as `--report other.sav` from replacing data."""
    source, claimed = source_of(arguments), dict[Path, str]()
    if getattr(arguments, "no_answers", False) and arguments.save is None:
        raise InputError("--no-answers needs --save. No other output holds answers.")
    figures.check(arguments)
    for option, given in asked_for(arguments).items():
        target, suffixes = Path(given).expanduser().resolve(), OUTPUTS[option].suffixes
        if option == "csv" and csv_is_folder:
            _check_folder(target, source)
        elif check_writable(given, source).suffix.lower() not in suffixes:
            raise InputError(f"--{option} {given} must end in {' or '.join(suffixes)}.")
        if claimed.setdefault(target, option) != option:
            raise InputError(f"--{claimed[target]} and --{option} both name {given}. Change one.")


def _check_folder(folder: Path, source: Path | None) -> None:
    existing = next(part for part in (folder, *folder.parents) if part.exists())
    if not existing.is_dir():
        raise InputError(f"--csv takes a folder, and {existing} is a file.")
    if not os.access(existing, os.W_OK):
        raise InputError(f"Cannot write in {existing}: it is read-only. Choose another folder.")
    if any(is_source(table, source) for table in folder.glob("*.csv")):
        raise InputError(
            f"--csv {folder} holds the input, which a table of the same name would overwrite. "
            "Give the tables a folder of their own."
        )


def writers_of(result: Any, arguments: Namespace) -> dict[str, Callable[[str], object]]:
    exports = [name for name in OUTPUTS if hasattr(result, f"to_{name}")]
    return {
        "save": lambda path: result.save(path, answers=not arguments.no_answers),
        **{name: getattr(result, f"to_{name}") for name in exports},
        **figures.writers_of(result, arguments),
    }


def write_outputs(arguments: Namespace, **writers: Callable[[str], object]) -> None:
    """Write what was asked for. One file that fails does not cost the others."""
    failures = []
    for option, path in asked_for(arguments).items():
        if option not in writers:
            continue
        try:
            with interrupt.unwinds():
                writers[option](path)
        except InputError as error:
            failures.append(error.message)
        else:
            private = option == "save" and not arguments.no_answers
            print(f"Wrote {path}" + f". {_HOLDS_ANSWERS}" * private, file=sys.stderr)
    if failures:
        raise InputError(Message.joined(" ", failures))
