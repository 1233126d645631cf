"""Write a file completely or not at all."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bayesnet.errors import InputError

PathLike = str | os.PathLike[str]


def is_source(path: Path, source: Path | None) -> bool:
    """By the file's identity, so that no link or other spelling hides it."""
    return source is not None and source.exists() and path.exists() and path.samefile(source)


def check_writable(path: PathLike, source: Path | None) -> Path:
    """The file that writing to `path` would create or replace, or an error saying why it cannot."""
    target = Path(path).expanduser().resolve()
    if is_source(target, source):
        raise InputError(f"Writing {path} would overwrite the input. Choose another name.")
    if target.exists() and not target.is_file():
        raise InputError(f"{path} is a folder or a device. Give a file name.")
    if not target.parent.is_dir():
        raise InputError(f"Cannot write {path}: there is no folder {target.parent}. Create it.")
    if not all(os.access(part, os.W_OK) for part in (target.parent, target) if part.exists()):
        raise InputError(f"Cannot write {path}: it or its folder is read-only. Choose another.")
    return target


@contextmanager
def replacing(path: PathLike, source: Path | None) -> Iterator[Path]:
    """Yield a scratch path, which takes the place of `path` if the block finishes.

    `source` is the file that the data came from. Every writer passes it, and it is never replaced.
    """
    target = check_writable(path, source)
    # The writer creates the file, so it gets the usual permissions, unlike one from tempfile.
    scratch = target.with_name(f".{uuid.uuid4().hex}.part")
    try:
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        if target.exists():
            shutil.copymode(target, scratch)
        scratch.replace(target)
    except OSError as error:
        raise InputError(
            f"Cannot write {path}: {error.strerror or error}. Check that the disk has room and "
            "that no other program has the file open."
        ) from error
    finally:
        scratch.unlink(missing_ok=True)
