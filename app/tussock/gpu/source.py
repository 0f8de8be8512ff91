"""Shader text: expanding `#include`, and tracing a driver's errors back to the real file and line.

No `#line` directives are used, because Mesa 22 reports the wrong file for them.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from tussock.errors import TussockError, unknown_name
from tussock.formats.files import exists, find_file, read_text

MAX_SHADER_BYTES = 1 << 20
MAX_INCLUDE_DEPTH = 32

_VERSION = "#version 410 core"
_DIRECTIVE = re.compile(r"\s*#\s*(include|version)\b\s*(.*)")
_INCLUDE_NAME = re.compile(r'["<]([^">]+)[">]\s*$')
_COMMENT = re.compile(r"//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_LOG_LINES = (
    re.compile(r"\d+:(\d+)\(\d+\): (.*)"),  # Mesa
    re.compile(r"\d+\((\d+)\) ?: (.*)"),  # NVIDIA
    re.compile(r"ERROR: \d+:(\d+): (.*)"),  # AMD, Apple, Intel
)
_LOG_HEADING = re.compile(r"GLSL \w+ failed|Program|\w+_shader|=*|WARNING: .*")


class ShaderError(TussockError):
    """A shader that does not build. `problems` has every error, of which this is the first."""

    def __init__(self, problems: Sequence[TussockError]) -> None:
        first, *others = problems
        super().__init__("\n".join([first.cause, *map(str, others[:4])]), first.file, first.line)
        self.problems = problems


@dataclass
class Source:
    """One stage's text with its includes expanded, and where each line came from."""

    path: Path
    lines: list[str] = field(default_factory=list)
    origins: list[tuple[Path, int]] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "\n".join(self.lines) + "\n"

    def trace(self, log: str) -> list[TussockError]:
        """The errors in a driver's log, placed in the files that people edit."""
        placed, unplaced = [], []
        for line in map(str.strip, log.replace("\0", "").splitlines()):
            match = next(filter(None, (pattern.match(line) for pattern in _LOG_LINES)), None)
            if match and not re.match(r"(preprocessor )?warning", match[2]):
                origin = self.origins[max(0, min(int(match[1]), len(self.origins)) - 1)]
                placed.append(TussockError(match[2].removeprefix("error: "), *origin))
            elif not match and not _LOG_HEADING.fullmatch(line):
                unplaced.append(
                    TussockError(line.removeprefix("error: "), self.path, self._line_naming(line))
                )
        return placed + unplaced or [TussockError("the shader does not compile", self.path, 1)]

    def _line_naming(self, message: str) -> int:
        """Link errors have no line, but they quote a name."""
        for name in re.findall(r"[`'\"](\w+)['\"]", message):
            for line, (path, number) in zip(self.lines, self.origins, strict=True):
                if path == self.path and re.search(rf"\b{name}\b", line.partition("//")[0]):
                    return number
        return 1


def find_shader(name: str | Path, folders: Sequence[Path]) -> Path:
    """The first `folders / name` that exists."""
    for folder in folders:
        if exists(path := find_file(str(name), folder)):
            return path
    if Path(name).is_absolute():
        return Path(name)  # reading it says what is wrong
    known = (file.relative_to(folders[-1]).as_posix() for file in folders[-1].glob("*/*.*"))
    raise TussockError(unknown_name("shader", str(name), known))


def load_source(name: str | Path, folders: Sequence[Path], defines: Mapping[str, object]) -> Source:
    """Each include is taken once: from the user's folders, beside its includer, or built in."""
    source = Source(find_shader(name, folders))
    source.lines = [_VERSION, *(f"#define {key} {value}" for key, value in defines.items())]
    source.origins = [(source.path, 1)] * len(source.lines)
    _expand(source, (source.path.resolve(),), source.path, folders, set())
    return source


def _expand(
    source: Source, chain: tuple[Path, ...], path: Path, folders: Sequence[Path], seen: set[Path]
) -> None:
    text = read_text(path, MAX_SHADER_BYTES)
    # A directive inside a comment is not one. Blanking comments keeps the line count.
    code = _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text)
    for number, (line, bare) in enumerate(zip(text.split("\n"), code.split("\n"), strict=True), 1):
        directive = _DIRECTIVE.match(bare)
        if not directive:
            source.lines.append(line)
            source.origins.append((path, number))
        elif directive[1] == "version":
            source.lines[0], source.origins[0] = bare.strip(), (path, number)
        else:
            try:
                included = _included_file(directive[2], path, chain, folders)
            except TussockError as error:
                raise TussockError(error.cause, path, number) from None
            if included.resolve() not in seen:
                seen.add(included.resolve())
                _expand(source, (*chain, included.resolve()), included, folders, seen)
        if directive and _leaves_comment_open(line):
            source.lines.append("/*")  # a comment that opens after the directive runs on
            source.origins.append((path, number))


def _leaves_comment_open(line: str) -> bool:
    return any(found.startswith("/*") and "*/" not in found for found in _COMMENT.findall(line))


def _included_file(argument: str, includer: Path, chain: tuple[Path, ...], folders: Sequence[Path]) -> Path:
    if not (name := _INCLUDE_NAME.match(argument)):
        raise TussockError('write an include as #include "lib/wind.glsl"')
    path = find_shader(name[1], [*folders[:-1], includer.parent, folders[-1]])
    if path.resolve() in chain:
        raise TussockError(f"includes run in a circle: {' → '.join(file.name for file in (*chain, path))}")
    if len(chain) > MAX_INCLUDE_DEPTH:
        raise TussockError(f"includes are nested more than {MAX_INCLUDE_DEPTH} deep")
    return path
