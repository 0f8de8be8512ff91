"""Setting a linked program's uniforms from Python values, whatever an edit has done to them."""

import struct
from collections.abc import Mapping
from typing import Any

import moderngl
import numpy as np

_UNSET = object()
_IMMUTABLE = (tuple, float, int, bytes)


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

    def apply(self, own: Mapping[str, object], standard: Mapping[str, object]) -> None:
        unit = 0
        for slot in self._slots:
            value = own.get(slot.name)
            if value is None:
                value = standard.get(slot.name)
            if value is slot.last:
                continue
            if isinstance(value, moderngl.Texture):
                value.use(unit)
                value, unit = unit, unit + 1
            slot.write(value)

    def change(self, values: Mapping[str, object]) -> None:
        """Set some numbers and leave the rest as they are."""
        for name, value in values.items():
            if slot := self._by_name.get(name):
                slot.write(value)


class _Slot:
    __slots__ = ("_initial_bytes", "_layout", "_numbers", "_uniform", "initial", "last", "name")

    def __init__(self, name: str, uniform: Any) -> None:
        self.name = name.removesuffix("[0]")
        self.initial = uniform.value
        self.last: object = _UNSET
        self._uniform = uniform
        self._initial_bytes: bytes = uniform.read()
        self._numbers: int = uniform.dimension * uniform.array_length
        self._layout = struct.Struct(f"{self._numbers}{uniform.fmt[-1]}")

    def write(self, value: Any) -> None:
        if isinstance(value, _IMMUTABLE):
            if type(value) is not type(self.last) or value != self.last:
                self._uniform.write(self._pack(value))
            self.last = value
            return
        # Arrays and matrices can change in place, so they are sent every time.
        self.last = None if value is None else _UNSET
        if value is None:
            self._uniform.write(self._initial_bytes)
        elif hasattr(value, "to_bytes"):  # PyGLM, in its own column-major order
            self._uniform.write(self._fit(value.to_bytes()))
        else:
            self._uniform.write(self._convert(value))

    def _pack(self, value: float | tuple[Any, ...] | bytes) -> bytes:
        if isinstance(value, bytes):
            return self._fit(value)
        try:
            return self._layout.pack(*value) if isinstance(value, tuple) else self._layout.pack(value)
        except (struct.error, OverflowError):
            return self._convert(value)

    def _convert(self, value: Any) -> bytes:
        return self._fit(np.asarray(value).astype(self._layout.format[-1]).tobytes())

    def _fit(self, data: bytes) -> bytes:
        """Drivers shrink an array to the part that is used, and a colour may meet a vec3."""
        size = self._layout.size
        return data[:size] + self._initial_bytes[len(data) :]
