"""Rewriting shaders for llvmpipe, so that it does less work for the same picture."""

import re
from collections.abc import Collection, Mapping
from dataclasses import replace

from tussock.gpu.source import Source

# llvmpipe runs both sides of every `if`. As constants, these uniforms take their other side out.
SWITCHES = ("u_cascaded", "u_unlit")

_MAIN = "void main() {"
_UNIFORM = re.compile(r"uniform (float|vec[234]|mat4) (\w+);")
_STENCIL_EXPORT = "GL_ARB_shader_stencil_export"


def with_constants(source: Source, switches: Mapping[str, bool]) -> Source:
    lines = source.lines
    for name, value in switches.items():
        constant = f"const bool {name} = {str(value).lower()};"
        lines = [line.replace(f"uniform bool {name};", constant) for line in lines]
    return replace(source, lines=lines)


def with_late_depth_test(source: Source) -> Source:
    """For multisampling, where llvmpipe's early test spares no fragment and it shades whole 4x4 blocks.

    With a late test it skips the half of a block that a triangle misses. Writing a stencil value makes the
    test late and changes nothing else, since our targets have no stencil.
    """
    version, *lines = source.lines
    stencil = f"{_MAIN}\n#ifdef {_STENCIL_EXPORT}\ngl_FragStencilRefARB = 0;\n#endif"
    lines = [stencil if line == _MAIN else line for line in lines]
    return replace(source, lines=[f"{version}\n#extension {_STENCIL_EXPORT} : enable", *lines])


def with_flat_uniforms(vertex: Source, fragment: Source, used: Collection[str]) -> tuple[Source, Source]:
    """For Mesa 22, where a fragment shader fetches each number of a uniform once for every pixel in turn.

    Passed on by the vertex shader as a flat varying, it is fetched once for them all.
    """
    kinds = {
        found[2]: found[1] for found in map(_UNIFORM.match, fragment.lines) if found and found[2] in used
    }

    def declared(source: Source, template: str, in_main: str = "") -> Source:
        version, *lines = source.lines
        kept = (line for line in lines if not ((found := _UNIFORM.match(line)) and found[2] in kinds))
        heads = (template.format(name, kind) for name, kind in kinds.items())
        return replace(source, lines=[version, *heads, *(line + in_main * (line == _MAIN) for line in kept)])

    copies = "".join(f"\nflat_{name} = {name};" for name in kinds)
    return (
        declared(vertex, "uniform {1} {0};\nflat out {1} flat_{0};", copies),
        declared(fragment, "flat in {1} flat_{0};\n#define {0} flat_{0}"),
    )
