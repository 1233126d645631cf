"""A fingerprint of all the source code that a module's kernels can contain."""

import ast
import hashlib
import sys
import time
from functools import cache
from pathlib import Path

_ROOT = Path(__file__).parents[2]
_IMPORTED_AT = sys.modules["bayesnet"]._IMPORTED_AT


def fingerprint(path: Path) -> str | None:
    """Of the file and all that it imports from this package, directly or not.

    None if one of them was written while this process ran, as the code in memory may then be older.
    """
    files = sorted(sources(path))
    digest = hashlib.sha256(b"".join(_read(file)[0] for file in files)).hexdigest()[:16]
    written = (file.stat().st_mtime for file in files)
    return None if any(_IMPORTED_AT < at <= time.time() for at in written) else digest


def sources(path: Path) -> set[Path]:
    found, waiting = set(), {path}
    while waiting:
        found.add(file := waiting.pop())
        waiting |= _read(file)[1] - found
    return found


@cache
def _read(path: Path) -> tuple[bytes, set[Path]]:
    """The file's digest, and the package's files that it imports at its top level."""
    source = path.read_bytes()
    names: list[str] = []
    for statement in ast.parse(source).body:
        if isinstance(statement, ast.Import):
            names += [alias.name for alias in statement.names]
        elif isinstance(statement, ast.ImportFrom):
            home = statement.module or ""
            if statement.level:
                home = ".".join([*path.relative_to(_ROOT).parts[: -statement.level], home])
            names += [home, *(f"{home}.{alias.name}" for alias in statement.names)]
    stems = (_ROOT.joinpath(*name.split(".")) for name in names if name.startswith("bayesnet."))
    files = (file for stem in stems for file in (stem.with_suffix(".py"), stem / "__init__.py"))
    return hashlib.sha256(source).digest(), {file for file in files if file.is_file()}
