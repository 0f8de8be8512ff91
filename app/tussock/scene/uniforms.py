"""The uniforms that a person adds to a shader, and what their comments say about them.

A comment beside or above one gives its tooltip and its range, as `0..2`, `0 to 2` or `[0, 2]`. With no range,
a vec3 or vec4 with "color", "colour" or "tint" in its name or comment gets a colour picker. Arrays and
matrices of up to 16 numbers can be set, and have no control. A name that no shader declares is an error,
except in the window, where the next edit may declare it.
"""

import math
import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple, cast

from tussock.errors import unknown_name
from tussock.formats.files import read_text
from tussock.formats.settings import parse_color
from tussock.gpu.source import RENAMED, Source, without_comments
from tussock.paths import SHADERS
from tussock.scene.layer import Layer
from tussock.scene.scene import Scene
from tussock.scene.settings import UniformValue
from tussock.scene.shader_inputs import INPUTS, SANDBOX_INPUTS

# It starts with a plain word, which is found far sooner than a word boundary.
_DECLARATION = re.compile(
    r"uniform(?<=\buniform)\s+(?:(?:low|medium|high)p\s+)?(\w+(?:\s*\[\w*\])?)\s+(\w[^;]*);"
)
_TUNABLE = re.compile(r"float|u?int|bool|[iu]?vec[234]")
_WHOLE_RANGES = {  # by a type's first letter
    "b": (0, 1, "true or false"),
    "i": (-(2**31), 2**31 - 1, "whole numbers of 32 bits"),
    "u": (0, 2**32 - 1, "whole numbers of 32 bits, from 0"),
}
_NUMBER = r"[-+]?(?:\d+(?:\.(?!\.)\d*)?|\.\d+)(?:e[-+]?\d+)?"
_RANGE = re.compile(
    rf"(?:range\W*?)?[\[(]?\s*({_NUMBER})\s*(?:\.\.\.?|…|to|,)\s*({_NUMBER})\s*[\])]?", re.IGNORECASE
)
_COLOR = re.compile(r"colou?r|tint", re.IGNORECASE)


class Declaration(NamedTuple):
    name: str
    type: str  # empty for an array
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


def own_uniforms(layer: Layer[Any], *, doubtful: bool = False) -> list[OwnUniform]:
    """Those in use that neither the Stage nor the layer gives a value, in the order that they are written.

    Until a layer has drawn, nothing shows which of those with no initialiser it feeds. They are `doubtful`.
    """
    given = {name for program in layer.programs for name in program.given or ()}
    found: dict[str, OwnUniform] = {}
    for program in layer.programs:
        initial = program.build.uniforms.initial_values()
        for source in (program.build.vertex, program.build.fragment):
            for index, declared in declarations(source):
                name, file = declared.name, source.origins[index][0]
                if name in given or name not in initial or file.parent.name == "common":
                    continue
                if name.startswith("tussock_") or is_input(declared, source):
                    continue
                may_tell = doubtful or program.given is not None
                is_own = declared.has_initialiser or (may_tell and is_added(name, file))
                if is_own and _TUNABLE.fullmatch(declared.type):
                    found.setdefault(name, describe(declared, initial[name]))
    return list(found.values())


def is_input(declared: Declaration, source: Source) -> bool:
    """Whether it is one that other shader tools feed. With an initialiser, the name is a coincidence."""
    if declared.name in ("u_time", "u_resolution"):
        return True
    is_known = declared.name in INPUTS or (source.is_foreign and declared.name in SANDBOX_INPUTS)
    sampler = declared.name.removesuffix("Resolution")
    is_size = sampler != declared.name and bool(
        sampler == "iChannel" or re.search(rf"\bsampler2D\b[^;]*\b{sampler}\b", source.code)
    )
    return (is_known or is_size) and not declared.has_initialiser


def is_added(name: str, file: Path) -> bool:
    """A copy of a built-in shader still declares what other layers, or the Stage, would feed it."""
    original = SHADERS / file.parent.name / file.name
    return not (original.is_file() and re.search(rf"uniform\b[^;]*\b{name}\b", read_text(original)))


def uniform_types(layer: Layer[Any]) -> dict[str, str]:
    """The GLSL type of each uniform in the layer's shaders: empty for an array, or where they differ."""
    builds = [program.build for program in layer.programs]
    sources = (source for build in builds for source in (build.vertex, build.fragment))
    types: dict[str, str] = {}
    for found in (found for source in sources for _, found in declarations(source)):
        types[found.name] = found.type if types.get(found.name, found.type) == found.type else ""
    types = {name: "" for build in builds for name in build.uniforms.initial_values()} | types
    return {name: kind for name, kind in types.items() if not name.startswith("tussock_")}


def unknown_uniform(owner: str, name: str, types: Mapping[str, str]) -> str:
    return f"{owner}.uniforms: {unknown_name('uniform', name, types)}"


def fitted(value: UniformValue, kind: str) -> float | tuple[float, ...]:
    """A scene's value for a uniform of this GLSL type. Raises `ValueError` with what the type takes."""
    takes_color = kind in ("vec3", "vec4")
    if isinstance(value, str):
        value = cast(tuple[float, ...], parse_color(value)) if takes_color else float(value)
    numbers = value if isinstance(value, tuple) else (value,)
    if not all(map(math.isfinite, numbers)):
        raise ValueError("it takes finite numbers")
    if not _TUNABLE.fullmatch(kind):
        return value
    count = int(kind[-1]) if "vec" in kind else 1
    if kind == "vec3" and numbers[3:] == (1,):  # an opaque colour
        numbers = numbers[:3]
    elif kind == "vec4" and len(numbers) == 3:  # a colour with no alpha
        numbers = (*numbers, 1.0)
    if len(numbers) != count:
        wanted = (
            "one number" if count == 1 else f"{count} numbers" + ' or a colour like "#80c040"' * takes_color
        )
        raise ValueError(f"this {kind} takes {wanted}, and was given {len(numbers)}")
    if kind[0] in _WHOLE_RANGES:
        low, high, wanted = _WHOLE_RANGES[kind[0]]
        if not all(number == int(number) and low <= number <= high for number in numbers):
            raise ValueError(f"this {kind} takes {wanted}")
    return numbers if count > 1 else numbers[0]


class Fitting(NamedTuple):
    """A scene's uniforms, held against its shaders. Keys are setting names."""

    values: dict[str, float | tuple[float, ...]]
    misfits: dict[str, str]  # why each does not suit its type
    unknown: dict[str, str]  # what to say of each that no shader declares
    declared: set[str]  # the others


def fit_uniforms(scene: Scene, layers: Mapping[str, Layer[Any]]) -> Fitting:
    fitting = Fitting({}, {}, {}, set())
    for owner, layer in layers.items():
        prefix, given = f"{owner}.uniforms.", scene.layers[owner].uniforms
        tweened = [
            tween.target.removeprefix(prefix).partition(".")[0]
            for tween in scene.settings.tween
            if tween.target.startswith(prefix)
        ]
        types = uniform_types(layer) if given or tweened else {}
        for name in dict.fromkeys([*given, *tweened]):
            if name in types:
                fitting.declared.add(prefix + name)
            else:
                fitting.unknown[prefix + name] = unknown_uniform(owner, name, types)
        for name in scene.layers[owner].textures:
            setting = f"{owner}.textures.{name}"
            samplers = [each for each, kind in uniform_types(layer).items() if kind == "sampler2D"]
            if name in samplers:
                fitting.declared.add(setting)
            else:
                fitting.unknown[setting] = f"{owner}.textures: {unknown_name('sampler2D', name, samplers)}"
        for name, value in given.items():
            try:
                fitting.values[prefix + name] = fitted(value, types.get(name, ""))
            except ValueError as error:
                fitting.misfits[prefix + name] = f"{prefix}{name}: {error}"
                fitting.values[prefix + name] = float(value) if isinstance(value, str) else value
    return fitting


def declarations(source: Source) -> Sequence[tuple[int, Declaration]]:
    """Each with the index of its line. Its comment is on that line, or else alone on the one above."""
    return _declarations(source.text)


@lru_cache(maxsize=128)  # layers share their shaders, and several readers ask about each
def _declarations(text: str) -> Sequence[tuple[int, Declaration]]:
    code, lines, found = without_comments(text), text.split("\n"), []
    for match in _DECLARATION.finditer(code):
        index, last = code.count("\n", 0, match.start()), code.count("\n", 0, match.end())
        above = lines[index - 1].strip() if index else ""
        beside = re.search(r";\s*(/[/*].*)", lines[last])
        comment = beside[1].strip() if beside else above if above.startswith("//") else ""
        comment = comment.removesuffix("*/").lstrip("/*").strip()
        names = match[2]
        while (flatter := re.sub(r"\([^()]*\)|\{[^{}]*\}", "", names)) != names:  # commas in initialisers
            names = flatter
        for part in names.split(","):
            name, equals, _ = map(str.strip, part.partition("="))
            name, bracket, _ = map(str.strip, name.partition("["))
            if name.isidentifier():
                kind = "" if bracket or "[" in match[1] else match[1]
                found.append((index, Declaration(name.removeprefix(RENAMED), kind, comment, bool(equals))))
    return found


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
