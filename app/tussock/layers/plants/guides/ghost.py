"""A pale copy of a plant at rest."""

from typing import Any

import numpy as np
from PIL import Image

from tussock.arrays import F32
from tussock.formats.mesh_data import Mesh
from tussock.gpu.state import PAINT
from tussock.scene.camera import View
from tussock.scene.layer import Layer

_COLOR = (1.0, 1.0, 1.0, 0.36)
_LARGEST_CUTOUT = 512  # texels a side


class Ghost:
    """`rest` is the world's places for the first vertices of `mesh`. Triangles of any others are left out."""

    def __init__(self, layer: Layer[Any], mesh: Mesh, rest: F32) -> None:
        gpu, uvs = layer.gpu, mesh.placed_uvs()
        vertices = np.hstack([rest, rest[:, :2] if uvs is None else uvs[: len(rest)]], dtype=np.float32)
        attributes = gpu.buffer(vertices), "3f 2f", "in_position", "in_uv"
        self._ground, self._width = float(rest[:, 1].min()), float(np.ptp(rest[:, ::2], axis=0).max())
        self._parts = []
        for material, faces in zip(mesh.materials, mesh.material_faces(), strict=True):
            triangles, alpha = mesh.triangles[faces], None
            if material.texture and uvs is not None and (material.has_holes or material.blend):
                image = Image.fromarray(material.texture.pixels[..., 3])
                image.thumbnail((_LARGEST_CUTOUT, _LARGEST_CUTOUT))
                alpha = gpu.texture(np.asarray(image), mipmaps=True, repeat=True)
            geometry = gpu.geometry(attributes, indices=triangles[triangles[:, 0] < len(rest)])
            program = gpu.program("guides/ghost.vert", "guides/ghost.frag", CUTOUT=alpha is not None)
            self._parts.append((program, geometry, alpha))

    def draw(self, view: View) -> None:
        for program, geometry, alpha in self._parts:
            program.draw(
                geometry,
                PAINT,
                u_alpha=alpha,
                u_color=_COLOR,
                u_forward=view.forward.to_tuple(),
                u_ground=self._ground,
                u_behind=self._width,
            )
