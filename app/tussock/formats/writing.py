"""Writing files so that a failure or Ctrl-C leaves the old one whole and no half of a new one."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from tussock.errors import TussockError
from tussock.formats.files import PathLike


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """Yield a scratch path with the same extension, which becomes `path` if the block succeeds."""
    target = Path(os.path.realpath(path))  # a link keeps pointing at the file
    scratch = target.with_name(f".tussock-{secrets.token_hex(4)}{target.suffix}")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        yield scratch
        if target.is_file():
            shutil.copymode(target, scratch)
        os.replace(scratch, target)
    except OSError as error:
        raise TussockError(f"cannot write the file: {error.strerror or error}", path) from None
    finally:
        with suppress(OSError):
            scratch.unlink()


def write_file(path: PathLike, content: bytes | str) -> None:
    """Write a whole file atomically. Text is UTF-8."""
    with replacing(path) as scratch, scratch.open("wb") as file:
        file.write(content.encode() if isinstance(content, str) else content)
        file.flush()
        os.fsync(file.fileno())


@contextmanager
def staging(path: PathLike) -> Iterator[Path]:
    """Yield a scratch folder, whose files all move beside `path` if the block succeeds."""
    folder = Path(os.path.abspath(path)).parent
    scratch = folder / f".tussock-{secrets.token_hex(4)}"
    try:
        scratch.mkdir(parents=True)
        yield scratch
        for file in sorted(scratch.iterdir()):
            os.replace(file, folder / file.name)
    except OSError as error:
        raise TussockError(f"cannot write the file: {error.strerror or error}", path) from None
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
