"""Layers join a model to its shaders. The kind `foo` is the class `LAYER` in the module `foo`."""

import importlib
import pkgutil
from functools import cache
from typing import Any

from tussock.errors import TussockError, unknown_name
from tussock.scene.layer import Layer

__all__: list[str] = []


@cache
def kinds() -> list[str]:
    return [module.name for module in pkgutil.iter_modules(__path__) if not module.ispkg]


def layer_class(kind: str) -> type[Layer[Any]]:
    """Import one kind only, so that a scene pays for nothing that it does not show."""
    if kind not in kinds():
        raise TussockError(unknown_name("kind of layer", kind, kinds()))
    found: type[Layer[Any]] = importlib.import_module(f"{__name__}.{kind}").LAYER
    return found
