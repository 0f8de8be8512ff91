"""Opening a mesh of any format."""

from pathlib import Path

from tussock.errors import TussockError
from tussock.formats.files import PathLike, read_bytes
from tussock.formats.mesh_data import Mesh, checked
from tussock.formats.obj import read_obj
from tussock.formats.ply import read_ply
from tussock.formats.stl import read_stl
from tussock.paths import own_or_built_in

MESH_SUFFIXES = (".glb", ".gltf", ".obj", ".ply", ".stl")


def load_mesh(path: PathLike) -> Mesh:
    """Read a glTF, GLB, OBJ, PLY or STL file as one mesh, in file units with node transforms applied."""
    path = own_or_built_in(path)
    data = read_bytes(path)
    suffix = path.suffix.lower()
    if is_gltf(path) or data.startswith(b"glTF"):
        from tussock.formats.gltf.document import Document  # its schema takes a while to build
        from tussock.formats.gltf.reader import read_gltf

        return read_gltf(Document(data, path))[0]
    if suffix not in MESH_SUFFIXES:
        cause = f"Tussock reads meshes from {', '.join(MESH_SUFFIXES)} files; export this one as glTF"
        raise TussockError(cause, path)
    return checked({".obj": read_obj, ".ply": read_ply, ".stl": read_stl}[suffix](data, path))


def is_gltf(path: Path) -> bool:
    return path.suffix.lower() in (".glb", ".gltf")
