"""Reading files as people save them, and noticing when they change.

Every reader gets its bytes here. That is what makes hot reload automatic: whatever is read inside
`Watch.recording()` is watched.
"""

import os
import re
import stat
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from tussock.errors import TussockError, unknown_name
from tussock.paths import BUILT_IN, built_in_file

PathLike = str | os.PathLike[str]
Stamp = tuple[int, ...] | str | None  # a file's times, size and inode; a draft's text; or missing

MAX_FILE_BYTES = 1 << 30  #: Any file, in bytes
MAX_TEXT_BYTES = 1 << 28  #: A text file, in bytes

_LFS_POINTER = b"version https://git-lfs"
_NOT_UTF8 = (
    "this is not UTF-8 text, but another encoding or a binary file; "
    "open it in a text editor and save it as UTF-8 (Save As, then Encoding)"
)
_URL = re.compile(r"^([a-zA-Z][a-zA-Z0-9+.-]+:)?//")
_recording: ContextVar[tuple["Watch", ...]] = ContextVar("recording", default=())


class Watch:
    """The files that something was made from.

    `drafts` are unsaved texts read in place of files. When watches nest, a read belongs to the innermost
    one, and to any outer one that `sees_all`.
    """

    def __init__(self, drafts: Mapping[Path, str] | None = None, *, sees_all: bool = False) -> None:
        self._drafts = {} if drafts is None else drafts
        self._sees_all = sees_all
        self.stamps: dict[Path, Stamp] = {}

    @contextmanager
    def recording(self) -> Iterator[None]:
        token = _recording.set((*(outer for outer in _recording.get() if outer._sees_all), self))
        try:
            yield
        finally:
            _recording.reset(token)

    def add(self, path: Path) -> str | None:
        """Watch `path`, which need not exist yet. Returns its draft, if it has one."""
        if os.fspath(path) != (absolute := os.path.abspath(path)):  # making a Path costs more than a stat
            path = Path(absolute)
        if path not in self.stamps:
            self.stamps[path] = self._stamp(path)
        return self._drafts.get(path)

    def changed(self) -> bool:
        return any(self._stamp(path) != stamp for path, stamp in self.stamps.items())

    def _stamp(self, path: Path) -> Stamp:
        if path in self._drafts:
            return self._drafts[path]
        try:
            status = os.stat(path)
        except (OSError, ValueError):
            return None
        # The inode catches editors that save by renaming within one clock tick, and the second time
        # catches a copy that keeps its date, or fixed permissions.
        return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino


def _watch(path: Path) -> str | None:
    draft = None
    for watch in _recording.get():
        draft = watch.add(path)
    return draft


def exists(path: Path) -> bool:
    """Whether `path` is a file. A missing one is watched too, so that creating it is noticed."""
    return _watch(path) is not None or os.path.isfile(path)


def read_bytes(path: PathLike, limit: int = MAX_FILE_BYTES) -> bytes:
    """A whole file. Missing, empty and oversized files and Git LFS pointers are refused."""
    path = path if isinstance(path, Path) else Path(path)  # which keeps its text and its hash
    if (draft := _watch(path)) is not None:
        return draft.encode()
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise TussockError("this is a folder or a device, not a file", path)
        if status.st_size > limit:
            raise TussockError(f"the file has {status.st_size:,} bytes; the limit is {limit:,}", path)
        data = path.read_bytes()
    except FileNotFoundError:
        raise TussockError(_missing(path), path) from None
    except (OSError, ValueError) as error:
        raise TussockError(f"cannot read the file: {getattr(error, 'strerror', error)}", path) from None
    if not data:
        raise TussockError("the file is empty", path)
    if data.startswith(_LFS_POINTER):
        raise TussockError("this is a Git LFS pointer, not the file itself; run `git lfs pull`", path)
    return data


def read_text(path: PathLike, limit: int = MAX_TEXT_BYTES) -> str:
    """A text file, with any byte-order mark gone and every line ending a plain newline."""
    return decode_text(read_bytes(path, limit), path)


def decode_text(data: bytes, path: PathLike) -> str:
    """Decode UTF-8. Any other encoding is refused: a guess at it could quietly change a name."""
    if (zero := data.find(0)) >= 0:  # valid UTF-8, but no text has it: this is UTF-16, or binary
        raise TussockError(_NOT_UTF8, path, data.count(b"\n", 0, zero) + 1)
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise TussockError(_NOT_UTF8, path, error.object.count(b"\n", 0, error.start) + 1) from None
    return text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\x1a")


def find_file(name: str, folder: Path) -> Path:
    """The file that `name`, written inside another file in `folder`, refers to. It may not exist.

    Backslashes and the wrong letter case are forgiven, as they are on the machines that wrote them.
    """
    name = name.strip().replace("\\", "/")
    if _URL.match(name):
        raise TussockError(f"{name!r} is a network address; Tussock opens only local files")
    if exists(path := folder / name):
        return path
    found = os.fspath(folder)
    for part in Path(name).parts:
        if not os.path.exists(os.path.join(found, part)):
            part = next((entry for entry in _entries(found) if entry.casefold() == part.casefold()), part)
        found = os.path.join(found, part)
    return path if found == os.fspath(path) else Path(found)


def _entries(folder: PathLike) -> list[str]:
    try:
        return sorted(os.listdir(folder))
    except (OSError, ValueError):
        return []


def _missing(path: Path) -> str:
    alike = [name for name in _entries(path.parent) if Path(name).suffix.lower() == path.suffix.lower()]
    cause = unknown_name("file", path.name, alike) if alike else "no such file"
    endings = ("/".join(path.parts[-count:]) for count in (2, 3))
    ours = next(filter(built_in_file, endings), None)
    return f"{cause} (Tussock's own is {BUILT_IN}{ours})" if ours else cause
