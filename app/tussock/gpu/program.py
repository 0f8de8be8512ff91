"""A shader program that can be replaced while it is in use."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import moderngl
import numpy as np
from numpy.typing import NDArray

from tussock.errors import TussockError, unknown_name
from tussock.formats.files import Watch
from tussock.gpu.device import Device
from tussock.gpu.linking import link
from tussock.gpu.raw import release
from tussock.gpu.resources import Geometry
from tussock.gpu.source import ShaderError, Source, load_source
from tussock.gpu.specialising import SWITCHES, with_constants, with_flat_uniforms, with_late_depth_test
from tussock.gpu.state import PAINT, State
from tussock.gpu.uniforms import Uniforms
from tussock.gpu.varyings import check_varyings


@dataclass(frozen=True)
class Recipe:
    vertex: str | Path
    fragment: str | Path
    defines: tuple[tuple[str, object], ...] = ()
    common: Path | None = None  # put in front of the fragment shader

    def load(self, folders: Sequence[Path]) -> tuple[Source, Source]:
        defines = dict(self.defines)
        vertex = load_source(self.vertex, folders, defines)
        fragment = load_source(self.fragment, folders, defines, self.common)
        if vertex.is_own or fragment.is_own:
            from tussock.gpu.dialects import translate

            translate(vertex)
            translate(fragment, vertex)
        return vertex, fragment


class Build:
    """One compilation of a recipe. With a `varying` it only runs the vertex stage, to read that back."""

    def __init__(
        self,
        gl: moderngl.Context,
        vertex: Source,
        fragment: Source,
        varying: str | None = None,
        *,
        variant: object = None,
    ) -> None:
        self.vertex, self.fragment = vertex, fragment
        self.variant = variant  # what it is specialised for, from a build that has passed its checks
        try:
            if varying:
                self.program = link(gl, vertex.text, varyings=(varying,))
            else:
                self.program = link(gl, vertex.text, fragment.text)
        except moderngl.Error as error:
            from tussock.gpu.driver_log import trace

            raise ShaderError(trace(str(error), vertex, None if varying else fragment)) from None
        try:
            if not (varying or variant):
                check_varyings(gl, vertex, fragment)
            self.uniforms = Uniforms(self.program)
        except BaseException:
            release(self.program)
            raise
        members = ((name, self.program[name]) for name in self.program if not name.startswith("gl_"))
        self._attributes = [name for name, member in members if isinstance(member, moderngl.Attribute)]
        # moderngl does not report a varying's size, so it is read from the declaration.
        declared = varying and re.search(rf"out(?<=\bout)\s+(?:float|vec(\d))\s+{varying}\b", vertex.text)
        self.components = int(declared[1] or 1) if declared else 4
        self.is_own = vertex.is_own or fragment.is_own  # the user's, in part
        self.switches = [name for name in SWITCHES if self.program.get(name, None)]
        # llvmpipe takes a centroid from the samples that have passed the depth test.
        self.may_test_late = not re.search("^centroid", fragment.text, re.MULTILINE)

    def check_attributes(self, given: Collection[str]) -> None:
        """An attribute that no buffer feeds would read as zero."""
        for name in self._attributes:
            if name not in given:
                cause = f"the layer has {unknown_name('attribute', name, given)}"
                raise TussockError(cause, *self.vertex.place_of(name.partition("[")[0]))


class Program:
    def __init__(self, device: Device, recipe: Recipe, build: Build, watch: Watch) -> None:
        self.recipe = recipe
        self.build = build
        self.watch = watch
        self.given: set[str] | None = None  # the uniforms that draws, if any, have passed by keyword
        self.fed: set[frozenset[str]] = set()  # the attributes of each geometry that it has drawn
        self._device = device
        self._readers: dict[str, Build] = {}
        self._specialised: dict[object, Build] = {}
        self._last = build  # the one that drew

    def draw(
        self,
        geometry: Geometry,
        state: State = PAINT,
        /,
        *,
        instances: int = 1,
        vertices: int | None = None,
        first: int = 0,
        **uniforms: object,
    ) -> None:
        """Draw with these uniforms and the standard ones. A texture is a value like any other."""
        self.draw_with(uniforms, geometry, state, instances, vertices, first)

    def draw_with(
        self,
        uniforms: dict[str, object],
        geometry: Geometry,
        state: State,
        instances: int = 1,
        vertices: int | None = None,
        first: int = 0,
    ) -> None:
        """As `draw`, for uniforms that are in a dictionary already: as keywords they are copied thrice."""
        count = geometry.vertices if vertices is None else vertices
        if not (instances and count):
            return
        device, build = self._device, self.build
        if geometry.names not in self.fed:
            build.check_attributes(geometry.names)
            self.fed.add(geometry.names)
        device.set_state(state)
        if self.given is None:
            self.given = set()
        self.given.update(uniforms)
        if device.is_llvmpipe:
            build = self._specialise(
                uniforms, late=state.depth_test and device.is_multisampled and build.may_test_late
            )
        self._last = build
        build.uniforms.apply(uniforms | device.textures if device.textures else uniforms, device.uniforms)
        geometry.array_for((self, build.variant), build.program).render(
            geometry.mode, count, first, instances
        )
        device.count_draw(abs(count) * instances)

    def draw_again(self, geometry: Geometry, /, *, instances: int, vertices: int, **changed: object) -> None:
        """Straight after a `draw` that drew something: the same, but for these values. It costs far less."""
        build, device = self._last, self._device
        build.uniforms.change(changed | device.textures if device.textures else changed)
        geometry.array_for((self, build.variant), build.program).render(geometry.mode, vertices, 0, instances)
        device.count_draw(vertices * instances)

    def read_back(
        self, geometry: Geometry, varying: str, /, *, vertices: int, instances: int = 1, **uniforms: object
    ) -> NDArray[np.float32]:
        """Run the real vertex shader over each vertex in buffer order, and return a float output of it.

        The result is (instances * vertices, components). Indices are ignored.
        """
        gl = self._device.gl
        if varying not in self._readers:
            self._readers[varying] = Build(gl, self.build.vertex, self.build.fragment, varying)
        reader = self._readers[varying]
        reader.check_attributes(geometry.names)
        shape = (instances * vertices, reader.components)
        if not shape[0]:
            return np.zeros(shape, np.float32)
        results = gl.buffer(reserve=4 * shape[0] * shape[1])
        try:
            reader.uniforms.apply(uniforms | self._device.textures, self._device.uniforms)
            array = geometry.array_for((self, varying), reader.program, indexed=False)
            array.transform(results, moderngl.POINTS, vertices, instances=instances)
            results.read_into(found := np.empty(shape, np.float32))
            return found
        finally:
            release(results)

    def replace(self, build: Build) -> None:
        self.release()
        self.build = build

    def release(self) -> None:
        for build in (self.build, *self._readers.values(), *self._specialised.values()):
            release(build.program)
        self._readers.clear()
        self._specialised.clear()

    def _specialise(self, uniforms: Mapping[str, object], *, late: bool) -> Build:
        build, standard = self.build, self._device.uniforms
        if build.fragment.is_foreign or not (late or build.switches):
            return build
        switches = {name: bool(uniforms.get(name, standard.get(name))) for name in build.switches}
        variant = late, *switches.values()
        if variant not in self._specialised:
            vertex, fragment = (with_constants(each, switches) for each in (build.vertex, build.fragment))
            if self._device.has_slow_uniforms and not build.is_own:
                vertex, fragment = with_flat_uniforms(vertex, fragment, set(build.program))
            fragment = with_late_depth_test(fragment) if late else fragment
            self._specialised[variant] = Build(self._device.gl, vertex, fragment, variant=variant)
        return self._specialised[variant]
