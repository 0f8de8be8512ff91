import sys
from pathlib import Path
from typing import Annotated

import typer

from tussock.cli.options import Sets, stage_arguments
from tussock.errors import TussockError

_CONVENTIONS = "gpu-gems, cryengine, sbox, unity-tree, unity-mobile, godot"


def command(
    mesh: Annotated[Path, typer.Argument(metavar="MESH", help="A glTF, GLB, OBJ, PLY or STL file.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE.glb", help="The file to write.")],
    convention: Annotated[
        str,
        typer.Option(
            metavar="NAME",
            help=f"For vertex colours: {_CONVENTIONS}; or four meanings, like trunk,1-leaf,none,phase.",
        ),
    ] = "default",
    attribute: Annotated[
        str,
        typer.Option(
            metavar="NAME",
            help="Where to write them, if not in spare UVs. COLOR_0 replaces any surface colours.",
        ),
    ] = "",
    fresh: Annotated[
        bool, typer.Option("--fresh", help="Derive all the weights, even if it has paint.")
    ] = False,
    sets: Sets = None,
) -> None:
    """Write a mesh's wind weights into a GLB, for a shader of your own.

    The GLB records its convention, so Tussock opens it again with the same weights.

    External buffers and images move into it. OBJ, PLY and STL are turned to y up.
    """
    from tussock.formats.mesh import MESH_SUFFIXES
    from tussock.formats.writing import noting_reads, write_file
    from tussock.paths import own_or_built_in
    from tussock.plants.paint import paint, parse_convention
    from tussock.plants.reading import Reading
    from tussock.scene.scene import SUBJECT
    from tussock.stage.targets import open_scene

    if output.suffix.lower() != ".glb":
        raise TussockError("the painted file is a GLB, so its name must end in .glb", output)
    if mesh.suffix.lower() not in MESH_SUFFIXES:
        raise TussockError(f"only a mesh can be painted ({', '.join(MESH_SUFFIXES)})", mesh)
    mesh = own_or_built_in(mesh)
    asked = stage_arguments(None, None, sets, None, None, None)["settings"]
    with noting_reads() as reads:
        scene = open_scene(mesh.absolute())
        scene = scene.with_values({name: scene.interpret(name, value) for name, value in asked.items()})
        reading = scene.layers[SUBJECT]
        assert isinstance(reading, Reading)
        painted = paint(mesh, reading, parse_convention(convention), attribute, fresh=fresh)
    write_file(output, painted.glb, reads)
    print(*(f"{mesh.name}: {note}." for note in painted.notes), f"Wrote {output}", sep="\n")
    for warning in painted.warnings:
        print(f"warning: {warning}", file=sys.stderr)
