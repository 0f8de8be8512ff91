"""Writing files so that a failure or Ctrl-C leaves the old one whole and no half of a new one."""

import os
import secrets
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from tussock.errors import TussockError
from tussock.formats.files import PathLike


class _Tried(Exception):
    """Leaves a trial write before it replaces anything."""


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """Yield a scratch path with the same extension, which becomes `path` if the block succeeds."""
    target = Path(os.path.realpath(path))  # a link keeps pointing at the file
    scratch = target.with_name(f".tussock-{secrets.token_hex(4)}{target.suffix}")
    try:
        _check_replaceable(target)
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


def check_writable(path: PathLike) -> None:
    """Refuse now a file that could not be written later, when there would be work to lose."""
    with suppress(_Tried), replacing(path) as scratch:
        scratch.touch()
        raise _Tried


def present_content(path: PathLike, most: int = 1 << 26) -> bytes:
    """The start of the file that a write would replace, to tell whose it is. Empty if it cannot be read."""
    with suppress(OSError, ValueError):
        if os.path.isfile(path):
            with open(path, "rb") as file:
                return file.read(most)
    return b""


def spare_unless(is_ours: Callable[[Path], bool], files: Iterable[Path], advice: str) -> None:
    """A file that the user did not name may be replaced only if Tussock wrote it."""
    for file in files:
        if os.path.lexists(file) and not is_ours(file):
            raise TussockError(f"this would be replaced, and is not as Tussock wrote it; {advice}", file)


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
        for file in scratch.iterdir():
            _check_replaceable(folder / file.name)
        try:
            _move_files(scratch, folder)
        except KeyboardInterrupt:  # they belong together, and moving the rest takes no time
            _move_files(scratch, folder)
            raise
    except OSError as error:
        raise TussockError(f"cannot write the file: {error.strerror or error}", path) from None
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _move_files(source: Path, target: Path) -> None:
    for file in sorted(source.iterdir()):
        os.replace(file, target / file.name)


def _check_replaceable(path: Path) -> None:
    """A rename would take the place of a read-only file or a device without asking."""
    if path.exists() and not path.is_file():
        raise TussockError("cannot write the file: a folder or a device has that name", path)
    if path.exists() and not os.access(path, os.W_OK):
        raise TussockError("cannot write the file: it is read-only", path)
