"""The files that a command writes: checked before the work, written after it."""

import os
import sys
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path
from typing import Any

from bayesnet.cli import interrupt
from bayesnet.errors import InputError
from bayesnet.storage.atomic import check_writable, replacing

_SUFFIXES = {
    "save": (".nc", ".nc4", ".netcdf"),
    "report": (".html", ".htm"),
    "csv": (".csv", ".xlsx"),
    "excel": (".xlsx",),
    "graphml": (".graphml", ".xml"),
    "figure": (".png", ".svg", ".pdf"),
    "data": (".csv", ".xlsx"),
}


def check_outputs(arguments: Namespace, csv_is_folder: bool) -> None:
    """The right ending also keeps a slip such as `--report poll.sav` from replacing data."""
    source = Path(arguments.file).expanduser() if "file" in arguments else None
    claimed: dict[Path, str] = {}
    for option, suffixes in _SUFFIXES.items():
        if (given := getattr(arguments, option, None)) is None:
            continue
        target = Path(given).expanduser().resolve()
        if source and source.exists() and target.exists() and target.samefile(source):
            raise InputError(f"--{option} {given} would overwrite the input. Choose another name.")
        if option == "csv" and csv_is_folder:
            _check_folder(target, source)
        else:
            check_writable(given)
            if target.suffix.lower() not in suffixes:
                raise InputError(f"--{option} {given} must end in {' or '.join(suffixes)}.")
        if claimed.setdefault(target, option) != option:
            raise InputError(f"--{claimed[target]} and --{option} both name {given}. Change one.")


def _check_folder(folder: Path, source: Path | None) -> None:
    existing = next(part for part in (folder, *folder.parents) if part.exists())
    if not existing.is_dir():
        raise InputError(f"--csv takes a folder, and {existing} is a file.")
    if not os.access(existing, os.W_OK):
        raise InputError(f"Cannot write in {existing}: it is read-only. Choose another folder.")
    if source and source.suffix.lower() == ".csv" and source.resolve().parent == folder:
        raise InputError(
            f"--csv {folder} holds the input, which a table of the same name would overwrite. "
            "Give the tables a folder of their own."
        )


def write_outputs(arguments: Namespace, **writers: Callable[[str], object]) -> None:
    """Write what was asked for. One file that fails does not cost the others."""
    failures = []
    for option, write in writers.items():
        if (path := getattr(arguments, option, None)) is None:
            continue
        try:
            with interrupt.unwinds():
                write(path)
        except InputError as error:
            failures.append(str(error))
        else:
            print(f"Wrote {path}", file=sys.stderr)
    if failures:
        raise InputError(" ".join(failures))


def figure_writer(result: Any) -> Callable[[str], None]:
    def write(path: str) -> None:
        import matplotlib
        import numpy as np

        matplotlib.use("agg")
        figure = np.ravel(result.plot())[0].figure
        with replacing(path) as scratch:
            figure.savefig(scratch, format=Path(path).suffix[1:], dpi=200, bbox_inches="tight")

    return write
