"""Shader text: expanding `#include`, and noting the real file and line of each line.

No `#line` directives are used, because Mesa 22 reports the wrong file for them.

A file is included once, and only from a branch of `#if` that is taken. A name that starts with `./` or `../`
is looked for only from the file that names it.
"""

import os
import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import repeat
from pathlib import Path
from typing import NamedTuple

from tussock.errors import TussockError, unknown_name
from tussock.formats.files import PathLike, exists, find_file, read_text
from tussock.paths import SHADERS

MAX_SHADER_BYTES = 1 << 20  #: A shader, in bytes
MAX_SHADER_LINES = 200_000  #: A shader with its includes, in lines
MAX_INCLUDE_DEPTH = 32  #: Depth of includes

COMMENT = re.compile(r"//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
RENAMED = "tussock_own_"  # before a name of the user's that GLSL has since taken
DEFERRED = "TUSSOCK_MISTAKE_"  # before the number of one of `Source.deferred`

_VERSION = "#version 410 core"
_DIRECTIVE = re.compile(r"\s*#\s*(\w+)\s*(.*)")
_CHANNEL = re.compile(r"""\s*#\s*iChannel\d+(?:::(\w+))?\s*["']([^"']*)["']""")  # of VS Code's Shader Toy
_RELATIVE = re.compile(r"\.\.?[/\\]")
_RENAMED_DEFINES = {"UNDERSTUDY": "FADE_COPY"}  # in the copies of our shaders that 0.1.0 made for users
_INCLUDE_NAME = re.compile(r'["<]([^">]+)[">]\s*$')


class ShaderError(TussockError):
    """A shader that does not build. `problems` has every error, of which this is the first."""

    def __init__(self, problems: Sequence[TussockError]) -> None:
        first, *others = problems
        super().__init__("\n".join([first.cause, *map(str, others[:4])]), first.file, first.line)
        self.problems = problems


def problems_in(error: Exception, file: Path) -> Sequence[TussockError]:
    """What to report of a failed reload. A fault that nobody foresaw must not cost someone their work."""
    if isinstance(error, TussockError):
        return error.problems if isinstance(error, ShaderError) else [error]
    return [TussockError(f"Tussock failed on this edit with {error!r:.200}", file)]


class Hint(NamedTuple):
    """What a shader's own text says that a sampler reads."""

    sampler: str
    key: str  # empty for the source itself
    value: str
    file: Path
    line: int


@dataclass
class Source:
    """One stage's text with its includes expanded, and where each line came from."""

    path: Path
    lines: list[str] = field(default_factory=list)
    origins: list[tuple[Path, int]] = field(default_factory=list)
    # The cause, file and line of each mistake that counts only if the driver takes its branch.
    deferred: list[tuple[str, PathLike | None, int | None]] = field(default_factory=list)
    files: list[Path] = field(default_factory=list)
    version: int | None = None  # as written
    is_es: bool = False
    hints: list[Hint] = field(default_factory=list)
    # What `dialects.translate` finds.
    is_foreign: bool = False
    is_shadertoy: bool = False  # and so opaque

    @property
    def text(self) -> str:
        return "\n".join(self.lines) + "\n"

    @property
    def code(self) -> str:
        return without_comments(self.text)

    @property
    def is_own(self) -> bool:
        """Whether any of it is the user's."""
        return not all(map(_is_built_in, self.files))

    def includes(self, name: str) -> bool:
        return any(file.match(name) for file in self.files)

    def places_of(self, name: str) -> list[tuple[Path, int]]:
        """Each file and line that has this word outside a comment."""
        word, lines = re.compile(rf"\b{re.escape(name)}\b"), self.code.split("\n")
        return [origin for line, origin in zip(lines, self.origins, strict=False) if word.search(line)]

    def place_of(self, name: str) -> tuple[Path, int]:
        return next(iter(self.places_of(name)), (self.path, 1))


def find_shader(name: str | Path, folders: Sequence[Path]) -> Path:
    """The first `folders / name` that exists."""
    for folder in folders:
        if exists(path := find_file(str(name), folder)):
            return path
    if Path(name).is_absolute():
        return Path(name)  # reading it says what is wrong
    known = (file.relative_to(folders[-1]).as_posix() for file in folders[-1].glob("*/*.*"))
    raise TussockError(unknown_name("shader", str(name), known))


def include_folders(name: str, includer: Path, folders: Sequence[Path]) -> list[Path]:
    """Where `#include "name"` looks, in order. The last of `folders` is the built-in one."""
    return [includer.parent] if _RELATIVE.match(name) else [*folders[:-1], includer.parent, folders[-1]]


def load_source(
    name: str | Path, folders: Sequence[Path], defines: Mapping[str, object], common: Path | None = None
) -> Source:
    """Each include is taken once: from the user's folders, beside its includer, or built in.

    `common` is a file to put in front of it.
    """
    source = Source(find_shader(name, folders))
    source.lines = [_VERSION, *(f"#define {key} {value}" for key, value in defines.items())]
    source.origins = [(source.path, 1)] * len(source.lines)
    expansion = _Expansion(source, folders)
    if common:
        expansion.take(common, (common.resolve(),))
    expansion.expand((source.path.resolve(),), source.path)
    return source


class _Expansion:
    """Only the driver knows which branch of an `#if` is live, so whatever depends on that is left to it.

    A file that is included in a branch gets an include guard, and a mistake in one becomes an `#error`.
    """

    def __init__(self, source: Source, folders: Sequence[Path]) -> None:
        self._source = source
        self._folders = folders
        self._branches: list[set[Path]] = [set()]  # what the top level, and each open branch, has included
        self._guards: dict[Path, str] = {}

    def expand(self, chain: tuple[Path, ...], path: Path) -> None:
        text = read_text(path, MAX_SHADER_BYTES)
        self._source.files.append(path)
        for old, new in _RENAMED_DEFINES.items():
            text = re.sub(rf"\b{old}\b", new, text) if old in text else text
        if len(self._source.lines) + text.count("\n") > MAX_SHADER_LINES:
            raise TussockError(f"with its includes the shader passes the limit of {MAX_SHADER_LINES:,} lines")
        for number, lines, code in _runs(text):
            if code is None:
                self._source.lines += lines
                self._source.origins += zip(repeat(path), range(number, number + len(lines)))
                continue
            (line,) = lines
            directive = _DIRECTIVE.match(code)
            word = directive[1] if directive else ""
            try:
                if word.startswith("iChannel") and (channel := _CHANNEL.match(line)):
                    self._source.hints.append(Hint(word, channel[1] or "", channel[2], path, number))
                    self._add("", path, number)
                    continue
                _check_characters(code)
                if word == "version":
                    self._set_version(code, path, number)
                elif word == "line":  # it would make the driver's line numbers untraceable
                    self._add("", path, number)
                elif directive and word == "include":
                    self._include(directive[2], chain, path, number)
                else:
                    self._follow_branches(word)
                    self._add(line, path, number)
                    continue
            except TussockError as error:
                placed = error if error.line else TussockError(str(error), path, number)
                if len(self._branches) == 1 or len(self._source.lines) > MAX_SHADER_LINES // 2:
                    raise placed from None
                self._add(f"#error {DEFERRED}{len(self._source.deferred)}", path, number)
                self._source.deferred.append((placed.cause, placed.file, placed.line))
            if _leaves_comment_open(line):
                self._add("/*", path, number)  # a comment that opens on a replaced line runs on

    def take(self, path: Path, chain: tuple[Path, ...]) -> None:
        """`chain` ends in the real path of `path`."""
        self._branches[-1].add(chain[-1])
        self.expand(chain, path)

    def _set_version(self, code: str, path: Path, number: int) -> None:
        source, written = self._source, re.search(r"(\d{1,4})\s*(es)?", code)
        source.lines[0], source.origins[0] = code.strip(), (path, number)
        if written:
            source.version, source.is_es = int(written[1]), bool(written[2]) or written[1] == "100"

    def _add(self, line: str, path: Path, number: int) -> None:
        self._source.lines.append(line)
        self._source.origins.append((path, number))

    def _follow_branches(self, word: str) -> None:
        if word in ("elif", "else", "endif") and len(self._branches) > 1:
            self._branches.pop()
        if word in ("if", "ifdef", "ifndef", "elif", "else"):
            self._branches.append(set())

    def _include(self, argument: str, chain: tuple[Path, ...], includer: Path, number: int) -> None:
        if self._folders == [SHADERS] and _is_built_in(includer):
            path, file = _built_in_include(argument, includer)
        else:
            path, file = _included_file(argument, includer, self._folders)
        if file in chain:
            circle = " → ".join(each.name for each in (*chain, path))
            raise TussockError(f"includes run in a circle: {circle}")
        if len(chain) > MAX_INCLUDE_DEPTH:
            raise TussockError(f"includes are nested more than {MAX_INCLUDE_DEPTH} deep")
        if any(file in included for included in self._branches):
            return
        if len(self._branches) == 1 and file not in self._guards:
            self.take(path, (*chain, file))
            return
        guard = self._guards.setdefault(file, f"TUSSOCK_INCLUDED_{len(self._guards)}")
        self._add(f"#ifndef {guard}", includer, number)
        self._add(f"#define {guard}", includer, number)
        try:
            self.take(path, (*chain, file))
        finally:
            self._add("#endif", includer, number)


@lru_cache(maxsize=128)  # layers share their shaders, and shaders their includes
def without_comments(text: str) -> str:
    """The code alone, on the same lines."""
    return COMMENT.sub(lambda comment: " " + "\n" * comment[0].count("\n"), text)


@lru_cache(maxsize=128)
def _runs(text: str) -> list[tuple[int, list[str], str | None]]:
    """Runs of plain lines, each with its first number. Any other line stands alone, and has its code."""
    runs: list[tuple[int, list[str], str | None]] = []
    lines = zip(text.split("\n"), without_comments(text).split("\n"), strict=True)
    for number, (line, code) in enumerate(lines, 1):
        if "#" in code or not code.isascii():
            runs.append((number, [line], code))
        elif runs and runs[-1][2] is None:
            runs[-1][1].append(line)
        else:
            runs.append((number, [line], None))
    return runs


def _check_characters(code: str) -> None:
    if not code.isascii():
        odd = next(character for character in code if not character.isascii())
        name = unicodedata.name(odd, f"U+{ord(odd):04X}").lower()
        raise TussockError(f"the line has a {name}; outside comments, GLSL takes only plain ASCII")


def _leaves_comment_open(line: str) -> bool:
    return any(found.startswith("/*") and "*/" not in found for found in COMMENT.findall(line))


def _included_file(argument: str, includer: Path, folders: Sequence[Path]) -> tuple[Path, Path]:
    """As it is found, and its real path."""
    if not (quoted := _INCLUDE_NAME.match(argument)):
        raise TussockError('write an include as #include "lib/wind.glsl"')
    if _RELATIVE.match(quoted[1]):
        path = find_file(quoted[1], includer.parent)
        if not exists(path):
            raise TussockError(f"{quoted[1]!r} means {os.path.normpath(path)}, and there is no such file")
    else:
        path = find_shader(quoted[1], include_folders(quoted[1], includer, folders))
    return path, path.resolve()


@lru_cache(maxsize=1024)
def _built_in_include(argument: str, includer: Path) -> tuple[Path, Path]:
    """Finding an include takes several times as long as reading it, and ours stay where they are."""
    return _included_file(argument, includer, [SHADERS])


@lru_cache(maxsize=1024)
def _is_built_in(file: Path) -> bool:
    return file.is_relative_to(SHADERS)
