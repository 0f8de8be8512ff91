"""Writing an export into a folder that may be a project's, with files of the same names."""

import hashlib
import os
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path

from tussock import __version__
from tussock.formats.writing import present_content, replacing, spare_unless

_COMMAND = "tussock export"
GLB_GENERATOR = f"{_COMMAND} {__version__}"

_COMMENTS = {".vert": "// {}", ".gdshader": "// {}", ".gd": "# {}", ".html": "<!-- {} -->"}
# The plant works without these, so a project's own are kept and the export goes on.
_PAGE, _PACKAGE, _SCRIPT = "index.html", "package.json", "apply_sway.gd"


def write_export(folder: Path, files: Mapping[str, bytes | str]) -> tuple[list[str], list[str]]:
    """Replaces only what an export wrote and nobody has edited. Returns the names written and those kept."""
    kept = [
        name
        for name in (_PAGE, _PACKAGE, _SCRIPT)
        if os.path.lexists(folder / name) and not _is_ours(folder / name)
    ]
    left_out = [*kept, _PACKAGE] if _PAGE in kept else kept  # it serves only our page
    names = [name for name in files if name not in left_out]
    spare_unless(_is_ours, [folder / name for name in names], "move it, or choose another folder")
    with ExitStack() as pending:  # nothing is replaced until all are written
        for name in names:
            content = files[name]
            scratch = pending.enter_context(replacing(folder / name))
            scratch.write_bytes(_sealed(content.encode(), name) if isinstance(content, str) else content)
    return names, [name for name in kept if name != _PACKAGE]


def _sealed(text: bytes, name: str) -> bytes:
    """The text, and a last line with its checksum: people build on these files, and an edit must show."""
    comment = _COMMENTS.get(Path(name).suffix)
    if comment is None:
        return text
    text = text.rstrip(b"\n") + b"\n"
    seal = f"`{_COMMAND}` replaces this file unless it is edited: {hashlib.sha256(text).hexdigest()[:12]}"
    return text + comment.format(seal).encode() + b"\n"


def _is_ours(path: Path) -> bool:
    if path.suffix == ".glb":  # another program that saves it names itself instead
        return f'"generator":"{_COMMAND} '.encode() in present_content(path, 256)
    text = present_content(path).replace(b"\r\n", b"\n")  # Git may have changed the line endings
    body = text.rstrip(b"\n").rpartition(b"\n")[0]
    return path.suffix in _COMMENTS and text == _sealed(body, path.name)
