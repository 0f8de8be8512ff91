"""The uniforms that a person adds to a shader, and what their comments say about them."""

import math
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from tussock.errors import unknown_name
from tussock.formats.files import read_text
from tussock.gpu.source import Source
from tussock.paths import SHADERS
from tussock.scene.layer import Layer

_DECLARATION = re.compile(r"\s*uniform\s+(?:(?:low|medium|high)p\s+)?(\w+)\s+([^;]*);")
_TUNABLE = re.compile(r"float|u?int|bool|[iu]?vec[234]")
_NUMBER = r"[-+]?(?:\d+(?:\.(?!\.)\d*)?|\.\d+)(?:e[-+]?\d+)?"
_RANGE = re.compile(
    rf"(?:range\W*?)?[\[(]?\s*({_NUMBER})\s*(?:\.\.\.?|…|to|,)\s*({_NUMBER})\s*[\])]?", re.IGNORECASE
)
_COLOR = re.compile(r"colou?r|tint", re.IGNORECASE)


class Declaration(NamedTuple):
    name: str
    type: str
    comment: str
    has_initialiser: bool


class OwnUniform(NamedTuple):
    name: str
    type: str
    initial: Any  # a number, or a tuple of them
    low: float
    high: float
    about: str
    is_color: bool


def own_uniforms(layer: Layer[Any]) -> list[OwnUniform]:
    """Those in use that neither the Stage nor the layer gives a value, in the order that they are written."""
    given = {name for program in layer.programs for name in program.given or ()}
    found: dict[str, OwnUniform] = {}
    for program in layer.programs:
        initial = program.build.uniforms.initial_values()
        for source in (program.build.vertex, program.build.fragment):
            for index, declared in declarations(source):
                name, file = declared.name, source.origins[index][0]
                if name in given or name not in initial or file.parent.name == "common":
                    continue
                # Until a layer has drawn, nothing shows which of those with no initialiser it feeds.
                is_own = declared.has_initialiser or (program.given is not None and _is_added(name, file))
                if is_own and _TUNABLE.fullmatch(declared.type):
                    found.setdefault(name, describe(declared, initial[name]))
    return list(found.values())


def _is_added(name: str, file: Path) -> bool:
    """A copy of a built-in shader still declares what other layers, or the Stage, would feed it."""
    original = SHADERS / file.parent.name / file.name
    return not (original.is_file() and re.search(rf"uniform\b[^;]*\b{name}\b", read_text(original)))


def unknown_uniforms(layer: Layer[Any]) -> list[str]:
    """A warning for each of the layer's `uniforms` that no shader declares. An edit may bring it back."""
    if not layer.settings.uniforms:
        return []
    builds = [program.build for program in layer.programs]
    names = {
        found.name for b in builds for source in (b.vertex, b.fragment) for _, found in declarations(source)
    }
    names.update(*(build.uniforms.initial_values() for build in builds))  # arrays too
    missing = [name for name in layer.settings.uniforms if name not in names]
    return [f"{layer.name}.uniforms: {unknown_name('uniform', name, names)}" for name in missing]


def declarations(source: Source) -> Iterator[tuple[int, Declaration]]:
    """Each with the index of its line. Its comment is on that line, or else alone on the one above."""
    for index, line in enumerate(source.lines):
        if not (match := _DECLARATION.match(line)):
            continue
        above = source.lines[index - 1].strip() if index else ""
        comment = line[match.end() :].strip() or (above if above.startswith("//") else "")
        comment = comment.removesuffix("*/").lstrip("/*").strip()
        for part in re.sub(r"\(.*?\)(?=\s*(?:,\s*[A-Za-z_]\w*\s*(?:=|,|$)|$))", "", match[2]).split(","):
            name, equals, _ = map(str.strip, part.partition("="))
            if name.isidentifier():
                yield index, Declaration(name, match[1], comment, bool(equals))


def describe(declared: Declaration, initial: Any) -> OwnUniform:
    """With no range in its comment, it gets one that holds its initial value with room to spare."""
    numbers = [float(f"{number:.6g}") for number in (initial if isinstance(initial, tuple) else [initial])]
    numbers = [number if math.isfinite(number) else 0.0 for number in numbers]
    high = max(10.0 if "int" in declared.type else 1.0, *(2 * abs(number) for number in numbers))
    low, about = -high if min(numbers) < 0 else 0.0, declared.comment
    match = _RANGE.search(about)
    if match and 0 < abs(float(match[1]) - float(match[2])) < math.inf:
        low, high = sorted(map(float, match.groups()))
        about = f"{about[: match.start()].strip(' ,:;')} {about[match.end() :].strip(' ,:;-')}".strip()
    is_color = (
        declared.type in ("vec3", "vec4") and not match and bool(_COLOR.search(f"{declared.name} {about}"))
    )
    value = tuple(numbers) if isinstance(initial, tuple) else numbers[0]
    return OwnUniform(declared.name, declared.type, value, low, high, about, is_color)
