"""Setting a linked program's uniforms from Python values, whatever an edit has done to them."""

import struct
from collections.abc import Mapping
from typing import Any

import moderngl
import numpy as np

from tussock.gpu.source import RENAMED

_UNSET = object()
_PLAIN = frozenset((tuple, float, int, bool))


class Uniforms:
    """Each draw gives every uniform a value, so nothing lingers from another layer or frame."""

    def __init__(self, program: moderngl.Program) -> None:
        members = ((name, program[name]) for name in program)
        self._slots = [
            _Slot(name, member) for name, member in members if isinstance(member, moderngl.Uniform)
        ]
        self._by_name = {slot.name: slot for slot in self._slots}

    def initial_values(self) -> dict[str, Any]:
        """The uniforms that the shader uses, each with its initialiser or zero."""
        return {slot.name: slot.initial for slot in self._slots}

    def half_given(self) -> dict[str, int]:
        """The vectors whose last value had too few numbers, each with how many it takes."""
        sized = ((slot, np.size(slot.last)) for slot in self._slots if type(slot.last) in _PLAIN)
        return {slot.name: slot.dimension for slot, size in sized if size < slot.dimension}

    def apply(self, own: Mapping[str, object], standard: Mapping[str, object]) -> None:
        unit = 0
        for slot in self._slots:
            value: Any = own.get(slot.name)
            if value is None:
                value = standard.get(slot.name)
            if value is slot.last:
                continue
            if type(value) is moderngl.Texture:
                value.use(unit)
                value, unit = unit, unit + 1
                if value is slot.last:
                    continue
            slot.write(value)

    def change(self, values: Mapping[str, object]) -> None:
        """Set some and leave the rest as they are. A texture takes the place of the last one."""
        for name, value in values.items():
            if slot := self._by_name.get(name):
                if type(value) is moderngl.Texture:
                    value.use(slot.last)
                else:
                    slot.write(value)


class _Slot:
    __slots__ = ("_initial_bytes", "_layout", "dimension", "initial", "last", "name", "pack", "send")

    def __init__(self, name: str, uniform: Any) -> None:
        self.name = name.removesuffix("[0]").removeprefix(RENAMED)
        self.initial = uniform.value
        self.dimension: int = uniform.dimension
        self.last: Any = _UNSET
        self.send = uniform.write
        self._initial_bytes: bytes = uniform.read()
        self._layout = struct.Struct(f"{uniform.dimension * uniform.array_length}{uniform.fmt[-1]}")
        self.pack = self._layout.pack

    def write(self, value: Any) -> None:
        kind, last = type(value), self.last
        if kind in _PLAIN:
            self.last = value
            if kind is not type(last) or value != last:
                try:
                    self.send(self.pack(*value) if kind is tuple else self.pack(value))
                except (struct.error, OverflowError):
                    self.send(self.convert(value))
        elif kind is bytes:
            self.last = value
            if kind is not type(last) or value != last:
                self.send(self._fit(value))
        elif value is None:
            self.last = None
            self.send(self._initial_bytes)
        elif hasattr(value, "to_bytes") and not isinstance(value, int):  # PyGLM, in its column-major order
            self.write(value.to_bytes())
        else:  # an array can change in place, so it is sent every time
            self.last = _UNSET
            self.send(self.convert(value))

    def convert(self, value: Any) -> bytes:
        if not isinstance(value, np.ndarray):
            try:
                return self.pack(*value) if isinstance(value, tuple) else self.pack(value)
            except (struct.error, OverflowError):
                pass
        return self._fit(np.asarray(value).astype(self._layout.format[-1]).tobytes())

    def _fit(self, data: bytes) -> bytes:
        """Drivers shrink an array to the part that is used, and a colour may meet a vec3."""
        size = self._layout.size
        return data[:size] + self._initial_bytes[len(data) :]
