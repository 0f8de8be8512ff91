"""Drawing a mesh's materials, under whichever vertex shader moves it."""

from dataclasses import dataclass, replace
from typing import Any

import moderngl
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from tussock.arrays import F32
from tussock.formats.mesh_data import OPACITY, TANGENT, Material, Mesh, Texture, unit
from tussock.gpu.program import Program
from tussock.gpu.resources import Attributes
from tussock.gpu.state import PAINT, SOLID
from tussock.layers.plants.depth_order import DepthOrder
from tussock.layers.plants.shadow_shader import SHADOW_SHADER, SURFACE_SHADER, ShadowShader
from tussock.plants.detail import Detail, whole
from tussock.plants.topology import face_areas
from tussock.scene.layer import Layer

_LARGE_CARD = 1024  # texels a side; blending two mipmaps of one is slow on a software renderer
_SMALLEST_MIPMAP = 16  # texels a side, in a wood: smaller ones fall under the cutoff, and far trees go bald
_MATT = 0.75  # anything rougher has no highlight worth its cost
_FLAT_ENOUGH = 0.85  # the mean cosine between vertex and face normals, below which an artist has rounded them
_COARSE = 0.2  # radians between the normals at the ends of all a face's edges; a tube has one straight edge
_SLENDER = 4.0  # a face's longest edge over its shortest; past it, it is part of a curved tube
_LOW_POLY = 4000  # triangles; with more, the facets are too small to be worth the cost
_NOTICEABLE = 0.1  # of a material's area
_CLOSED = 0.95  # the share of edges that have a face on each side
_SOLID_PASS, _BLENDED_PASS, _SHADOW_PASS = range(3)  # as in plant/surface.frag
_CULLED = SOLID._replace(cull=True)


@dataclass(frozen=True)
class _Run:
    """The triangles of one material."""

    spans: list[tuple[int, int]]  # at each level of detail, the first index and the count
    color: Program
    shadow: ShadowShader
    uniforms: dict[str, object]
    is_culled: bool
    is_outline: bool  # a hull turned inside out, whose near side must not shade what is in it

    @property
    def blends(self) -> bool:
        """A shader of the user's own may know nothing of blending. It draws everything solid."""
        return "u_pass" in self.color.build.uniforms.initial_values()


class Surfaces:
    """One draw call for each material. The vertex shader includes `plant/surface.glsl`.

    With a `detail`, `more_attributes` are for its vertices.
    """

    def __init__(
        self,
        layer: Layer[Any],
        mesh: Mesh,
        weights: F32,
        vertex_shader: str,
        *more_attributes: Attributes,
        fragment_shader: str = SURFACE_SHADER,
        detail: Detail | None = None,
        **defines: Any,
    ) -> None:
        self._layer = layer
        self._vertex_count = count = len(mesh.positions)
        self._textures: dict[object, moderngl.Texture] = {}
        normals = np.zeros((count, 3), np.float32) if mesh.normals is None else mesh.normals
        colors = np.ones((count, 4), np.float32) if mesh.colors is None else mesh.colors
        detail = detail or whole(mesh)
        self._is_wood = len(detail.levels) > 1
        own, uvs = detail.sources, _drawn_uvs(mesh, 0)
        vertices = np.hstack(
            [detail.positions, normals[own], uvs[detail.uvs_from], colors[own], weights[detail.moves_as]],
            dtype=np.float32,
        )
        names = ("in_position", "in_normal", "in_uv", "in_color", "in_weights")
        attributes = [(layer.gpu.buffer(vertices), "3f 3f 2f 4f 4f", *names), *more_attributes]
        if len(detail.levels) > 1:
            defines["DETAIL"] = True
            attributes.append(_steps(layer, detail, uvs, weights))
        if (opacity := mesh.attributes.get(OPACITY)) is not None:
            attributes.append((layer.gpu.buffer(opacity[own].astype(np.float32)), "1f", "in_opacity"))
        if any(material.maps for material in mesh.materials):
            attributes.append((layer.gpu.buffer(_drawn_uvs(mesh, 1)[own]), "2f", "in_other_uv"))
        if (tangents := mesh.attributes.get(TANGENT)) is not None:
            attributes.append((layer.gpu.buffer(tangents[own].astype(np.float32)), "4f", "in_tangent"))
        groups = mesh.material_faces()
        ids = mesh.triangle_materials()
        levels = [
            replace(
                mesh, positions=detail.positions, triangles=level.triangles, material_ids=ids[level.faces]
            )
            for level in detail.levels
        ]
        parts = [level.material_faces() for level in levels]
        indices = [level.triangles[np.concatenate(each)] for level, each in zip(levels, parts, strict=True)]
        self._geometry = layer.gpu.geometry(*attributes, indices=np.concatenate(indices))
        counts = 3 * np.array([[len(faces) for faces in each] for each in parts])
        spans = np.dstack([counts.cumsum().reshape(counts.shape) - counts, counts])
        areas = face_areas(mesh.positions, mesh.triangles)
        agreement = np.abs(np.sum(unit(normals[mesh.triangles].mean(axis=1)) * unit(areas), axis=1))
        own_vertex_shader = str(layer.settings.vertex_shader or vertex_shader)
        self._runs, self._blended, blended_ids = [], [], []
        for index, (material, faces) in enumerate(zip(mesh.materials, groups, strict=True)):
            if not len(faces) or material.color[3] < material.cutoff:
                continue
            flags: dict[str, Any] = {"CUTOUT": material.has_holes, **defines}
            is_faded = (
                opacity is not None and material.cutoff > 0 and opacity[mesh.triangles[faces]].min() < 1
            )
            shadow = layer.program(
                own_vertex_shader, SHADOW_SHADER, replaceable=False, VERTEX_ALPHA=bool(is_faded), **flags
            )
            # A vertex shader of the user's own may not hand on vertex alpha, or what maps need.
            is_faded = bool(is_faded) and "v_opacity" in shadow.build.vertex.text
            flags |= {"TEXTURED": material.texture is not None, "GLOSSY": material.roughness < _MATT}
            flags["COARSE_SOLID"] = not material.has_holes and _is_coarse_solid(mesh, faces, areas[faces])
            if material.maps and "v_uv_sets" in shadow.build.vertex.text:
                flags |= {"MAPS": True, **{f"{name.upper()}_MAP": True for name in material.maps}}
                flags["TANGENTS"] = bool(material.normal_map) and tangents is not None
            color = layer.program(
                vertex_shader, fragment_shader, BLENDED=material.blend, VERTEX_ALPHA=is_faded, **flags
            )
            uniforms = self._uniforms(material, has_alpha=material.has_holes or material.blend or is_faded)
            uniforms["u_rounded"] = material.translucency is not None or (
                material.has_holes and bool(agreement[faces].mean() < _FLAT_ENOUGH)
            )
            run = _Run(
                spans[:, index].tolist(),
                color,
                ShadowShader(color, shadow, fragment_shader, is_faded=is_faded or material.blend),
                uniforms,
                is_culled=not material.double_sided,
                is_outline=not material.double_sided and _is_inside_out(mesh, faces, areas[faces]),
            )
            self._runs.append(run)
            if material.blend:
                self._blended.append(run)
                blended_ids.append(index)
        self.is_translucent = bool(blended_ids)
        self._orders = [
            DepthOrder(layer.gpu, level, [each[index] for index in blended_ids], attributes)
            for level, each in zip(levels, parts, strict=True)
            if blended_ids
        ]
        self._reader = (
            self._runs[0].color if self._runs else layer.program(vertex_shader, fragment_shader, **defines)
        )

    def reads(self, name: str) -> bool:
        """Whether the vertex shader, which may be the user's, has this attribute or built-in input."""
        return self._reader.build.program.get(name, None) is not None

    def draw(
        self, uniforms: dict[str, object], instances: int = 1, *, shadow: bool = False, level: int = 0
    ) -> None:
        """All that is solid, or the shadow of everything."""
        for run in self._runs:
            is_culled = run.is_outline if shadow else run.is_culled
            first, count = run.spans[level]
            given = run.uniforms | uniforms
            given["u_pass"] = _SHADOW_PASS if shadow else _SOLID_PASS
            (run.shadow.program if shadow else run.color).draw_with(
                given, self._geometry, _CULLED if is_culled else SOLID, instances, count, first
            )

    def draw_translucent(
        self, uniforms: dict[str, object], forward: tuple[float, ...], instances: int = 1, level: int = 0
    ) -> None:
        """The rest, over what is behind it. `forward` is the line of sight, in the mesh's space."""
        if not self._orders:
            return
        for group, first, count in self._orders[level].sort(forward):
            if (run := self._blended[group]).blends:
                run.color.draw(
                    self._orders[level].geometry,
                    PAINT._replace(cull=run.is_culled),
                    instances=instances,
                    vertices=count,
                    first=first,
                    u_pass=_BLENDED_PASS,
                    **(run.uniforms | uniforms),
                )

    def read_back(self, varying: str, uniforms: dict[str, Any], instances: int = 1) -> F32:
        return self._reader.read_back(
            self._geometry, varying, vertices=self._vertex_count, instances=instances, **uniforms
        )

    def _uniforms(self, material: Material, *, has_alpha: bool) -> dict[str, object]:
        uniforms: dict[str, object] = {
            "u_color": material.color,
            "u_cutoff": material.cutoff,
            "u_emissive": material.emissive,
            "u_roughness": material.roughness,
            "u_translucency": (0.0, 1.0) if material.translucency is None else (material.translucency, 0.0),
            "u_unlit": material.unlit,
        }
        if texture := material.texture:
            uniforms["u_texture"] = self._texture(texture, has_alpha=has_alpha)
            uniforms["u_uv_across"], uniforms["u_uv_down"] = map(tuple, _transform(texture).tolist())
        for name, texture in material.maps.items():
            uniforms[f"u_{name}_map"] = self._texture(texture, has_alpha=False)
            uniforms[f"u_{name}_transform"] = tuple(_transform(texture).T.ravel().tolist())
        if material.maps:
            maps = (material.normal_map, material.occlusion_map, material.roughness_map)
            uniforms["u_map_sets"] = tuple(
                material.uv_sets.index(each.uv_set) if each else 0 for each in maps
            )
            uniforms["u_normal_scale"] = material.normal_scale
            uniforms["u_occlusion_strength"] = material.occlusion_strength
        return uniforms

    def _texture(self, texture: Texture, *, has_alpha: bool) -> moderngl.Texture:
        key = (id(texture.pixels), texture.wrap, texture.nearest, has_alpha)
        if key not in self._textures:
            self._textures[key] = self._upload(texture, has_alpha=has_alpha)
        return self._textures[key]

    def _upload(self, texture: Texture, *, has_alpha: bool) -> moderngl.Texture:
        pixels = texture.pixels
        for axis, wrap in zip((1, 0), texture.wrap, strict=True):
            if wrap == "mirror":
                pixels = np.concatenate([pixels, np.flip(pixels, axis)], axis)
        image = Image.fromarray(pixels)
        image = image.convert("RGBa") if has_alpha else image.convert("RGB").convert("RGBA")
        limit = self._layer.gpu.max_size
        if max(image.size) > limit:
            image = image.resize((min(image.width, limit), min(image.height, limit)), Image.Resampling.BOX)
        texels = np.frombuffer(image.tobytes(), np.uint8).reshape(image.height, image.width, 4)
        uploaded = self._layer.gpu.texture(texels, smooth=not texture.nearest, mipmaps=not texture.nearest)
        if has_alpha and not texture.nearest and self._is_wood:
            uploaded.build_mipmaps(0, max(min(image.size) // _SMALLEST_MIPMAP, 1).bit_length() - 1)
        if has_alpha and not texture.nearest and min(image.size) >= _LARGE_CARD:
            # Leaf cards lie many deep, and their ragged edges hide the change from one mipmap to the next.
            uploaded.filter = (moderngl.LINEAR_MIPMAP_NEAREST, moderngl.LINEAR)
        uploaded.repeat_x, uploaded.repeat_y = (wrap != "clamp" for wrap in texture.wrap)
        return uploaded


def _steps(layer: Layer[Any], detail: Detail, uvs: F32, weights: F32) -> Attributes:
    """What `plant/detail.glsl` reads."""
    steps = (
        detail.next_positions - detail.positions,
        detail.vanishes[:, None],
        uvs[detail.next_uvs_from] - uvs[detail.uvs_from],
        weights[detail.next_moves_as] - weights[detail.moves_as],
    )
    buffer = layer.gpu.buffer(np.hstack(steps, dtype=np.float32))
    return buffer, "4f 2f 4f", "in_position_step", "in_uv_step", "in_weights_step"


def _is_inside_out(mesh: Mesh, faces: NDArray[np.intp], areas: NDArray[np.float64]) -> bool:
    """Whether some triangles face into the volume that they enclose."""
    corners = mesh.positions[mesh.triangles[faces, 0]]
    volume = np.sum((corners - corners.mean(axis=0)) * areas) / 3
    return bool(volume < -1e-3 * np.linalg.norm(areas, axis=1).sum() ** 1.5)


def _is_coarse_solid(mesh: Mesh, faces: NDArray[np.intp], areas: NDArray[np.float64]) -> bool:
    """Whether some triangles make closed, low-poly balls that are shaded smoothly."""
    if mesh.normals is None or len(faces) > _LOW_POLY:
        return False
    triangles = mesh.triangles[faces]
    normals = mesh.normals[triangles]
    sizes = np.linalg.norm(areas, axis=1)
    is_coarse = np.linalg.norm(normals - np.roll(normals, 1, axis=1), axis=2).min(axis=1) > _COARSE
    corners = mesh.positions[triangles]
    lengths = np.linalg.norm(corners - np.roll(corners, 1, axis=1), axis=2)
    is_coarse &= lengths.max(axis=1) < _SLENDER * lengths.min(axis=1)
    if sizes[is_coarse].sum() <= _NOTICEABLE * sizes.sum():
        return False
    places = np.rint(mesh.positions / (1e-5 * np.ptp(mesh.positions, axis=0).max() + 1e-30))
    starts = (places @ (1.0, np.pi, np.e))[triangles]  # one number for each place, whatever seams there are
    ends = np.roll(starts, 1, axis=1)
    return bool(np.isin(starts + np.sqrt(2) * ends, ends + np.sqrt(2) * starts).mean() > _CLOSED)


def _transform(texture: Texture) -> NDArray[np.float64]:
    """(2, 3). A mirrored texture is uploaded with its reflection beside it, and so is twice the size."""
    shares = [[0.5 if wrap == "mirror" else 1.0] for wrap in texture.wrap]
    return np.asarray(np.reshape(texture.transform, (2, 3)) * shares)


def _drawn_uvs(mesh: Mesh, which: int) -> F32:
    """For each vertex, the first or the second set of coordinates that its material uses."""
    first = mesh.image_uvs()
    uvs = np.zeros((len(mesh.positions), 2), np.float32) if first is None else first.astype(np.float32)
    for material, faces in zip(mesh.materials, mesh.material_faces(), strict=True):
        for uv_set in material.uv_sets[which : which + 1]:
            if uv_set and (other := mesh.image_uvs(uv_set)) is not None:
                used = mesh.triangles[faces]
                uvs[used] = other[used]
    return uvs
