"""Drawing a mesh's materials, under whichever vertex shader moves it."""

from dataclasses import dataclass
from typing import Any

import moderngl
import numpy as np
from PIL import Image

from tussock.formats.mesh_data import Floats, Material, Mesh, Texture, unit
from tussock.gpu.program import Program
from tussock.gpu.resources import Attributes
from tussock.gpu.state import SOLID
from tussock.plants.topology import face_areas
from tussock.scene.layer import Layer

_LARGE_CARD = 1024  # texels a side; blending two mipmaps of one is slow on a software renderer
_MATT = 0.75  # anything rougher has no highlight worth its cost
_FLAT_ENOUGH = 0.85  # the mean cosine between vertex and face normals, below which an artist has rounded them


@dataclass(frozen=True)
class _Run:
    """The triangles of one material."""

    first: int  # in indices
    count: int
    color: Program
    shadow: Program
    uniforms: dict[str, object]


class Surfaces:
    """One draw call for each material. The vertex shader includes `plant/surface.glsl`."""

    def __init__(
        self,
        layer: Layer[Any],
        mesh: Mesh,
        weights: Floats,
        vertex_shader: str,
        *more_attributes: Attributes,
        fragment_shader: str = "plant/surface.frag",
        **defines: Any,
    ) -> None:
        self._layer = layer
        self._vertex_count = count = len(mesh.positions)
        self._textures: dict[object, moderngl.Texture] = {}
        normals = np.zeros((count, 3), np.float32) if mesh.normals is None else mesh.normals
        colors = np.ones((count, 4), np.float32) if mesh.colors is None else mesh.colors
        vertices = np.hstack([mesh.positions, normals, _drawn_uvs(mesh), colors, weights], dtype=np.float32)
        names = ("in_position", "in_normal", "in_uv", "in_color", "in_weights")
        ids = mesh.triangle_materials()
        self._geometry = layer.gpu.geometry(
            (layer.gpu.buffer(vertices), "3f 3f 2f 4f 4f", *names),
            *more_attributes,
            indices=mesh.triangles[np.argsort(ids, kind="stable")],
        )
        sizes = np.bincount(ids, minlength=len(mesh.materials))
        corner_normals = normals[mesh.triangles].mean(axis=1)
        agreement = np.sum(unit(corner_normals) * unit(face_areas(mesh.positions, mesh.triangles)), axis=1)
        flatness = np.bincount(ids, np.abs(agreement), len(sizes)) / np.maximum(sizes, 1)
        own_vertex_shader = str(layer.settings.vertex_shader or vertex_shader)
        self._runs = []
        for material, size, end, flat in zip(mesh.materials, sizes, np.cumsum(sizes), flatness, strict=True):
            is_textured, is_cut = material.texture is not None, material.has_holes
            if not size or (material.color[3] < material.cutoff):
                continue
            flags: dict[str, Any] = {"TEXTURED": is_textured, "CUTOUT": is_cut, **defines}
            color = layer.program(vertex_shader, fragment_shader, GLOSSY=material.roughness < _MATT, **flags)
            flags["TEXTURED"] = False
            shadow = layer.program(own_vertex_shader, "plant/shadow.frag", replaceable=False, **flags)
            uniforms = self._uniforms(material)
            uniforms["u_rounded"] = material.translucency is not None or (
                is_cut and bool(flat < _FLAT_ENOUGH)
            )
            self._runs.append(_Run(3 * int(end - size), 3 * int(size), color, shadow, uniforms))
        self._reader = (
            self._runs[0].color if self._runs else layer.program(vertex_shader, fragment_shader, **defines)
        )

    def draw(self, uniforms: dict[str, object], instances: int = 1, *, shadow: bool = False) -> None:
        for run in self._runs:
            (run.shadow if shadow else run.color).draw(
                self._geometry,
                SOLID,
                instances=instances,
                vertices=run.count,
                first=run.first,
                **(run.uniforms | uniforms),
            )

    def read_back(self, varying: str, uniforms: dict[str, Any], instances: int = 1) -> Floats:
        return self._reader.read_back(
            self._geometry, varying, vertices=self._vertex_count, instances=instances, **uniforms
        )

    def _uniforms(self, material: Material) -> dict[str, object]:
        uniforms: dict[str, object] = {
            "u_color": material.color,
            "u_cutoff": material.cutoff,
            "u_emissive": material.emissive,
            "u_roughness": material.roughness,
            "u_translucency": (0.0, 1.0) if material.translucency is None else (material.translucency, 0.0),
            "u_unlit": material.unlit,
        }
        if texture := material.texture:
            key = (id(texture.pixels), texture.wrap, texture.nearest, material.has_holes)
            if key not in self._textures:
                self._textures[key] = self._upload(texture, is_cut=material.has_holes)
            # A mirrored texture is uploaded with its reflection beside it, and so is twice the size.
            across, down = (0.5 if wrap == "mirror" else 1.0 for wrap in texture.wrap)
            uniforms["u_texture"] = self._textures[key]
            uniforms["u_uv_across"] = tuple(across * value for value in texture.transform[:3])
            uniforms["u_uv_down"] = tuple(down * value for value in texture.transform[3:])
        return uniforms

    def _upload(self, texture: Texture, *, is_cut: bool) -> moderngl.Texture:
        pixels = texture.pixels
        for axis, wrap in zip((1, 0), texture.wrap, strict=True):
            if wrap == "mirror":
                pixels = np.concatenate([pixels, np.flip(pixels, axis)], axis)
        image = Image.fromarray(pixels)
        image = image.convert("RGBa") if is_cut else image.convert("RGB").convert("RGBA")
        limit = self._layer.around.device.context.max_size
        if max(image.size) > limit:
            image = image.resize((min(image.width, limit), min(image.height, limit)), Image.Resampling.BOX)
        texels = np.frombuffer(image.tobytes(), np.uint8).reshape(image.height, image.width, 4)
        uploaded = self._layer.gpu.texture(texels, smooth=not texture.nearest, mipmaps=not texture.nearest)
        if is_cut and not texture.nearest and min(image.size) >= _LARGE_CARD:
            # Leaf cards lie many deep, and their ragged edges hide the change from one mipmap to the next.
            uploaded.filter = (moderngl.LINEAR_MIPMAP_NEAREST, moderngl.LINEAR)
        uploaded.repeat_x, uploaded.repeat_y = (wrap != "clamp" for wrap in texture.wrap)
        return uploaded


def _drawn_uvs(mesh: Mesh) -> Floats:
    """For each vertex, the set of coordinates that its material's texture uses."""
    first = mesh.image_uvs()
    uvs = np.zeros((len(mesh.positions), 2), np.float32) if first is None else first.copy()
    for index, material in enumerate(mesh.materials):
        if material.texture and material.texture.uv_set:
            other = mesh.image_uvs(material.texture.uv_set)
            if other is not None:
                used = mesh.triangles[mesh.triangle_materials() == index]
                uvs[used] = other[used]
    return uvs
