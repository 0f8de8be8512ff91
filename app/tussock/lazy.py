"""Package exports that are imported on first use, so that nobody pays for OpenGL or numba unasked."""

import gc
import importlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

_MANY_OBJECTS = 10_000


def lazy_exports(package: str, homes: Mapping[str, str]) -> Callable[[str], Any]:
    """Make a module `__getattr__`. `homes` maps a name to its module; a subpackage is its own home."""

    def find(name: str) -> Any:
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        with collection_paused():
            module = importlib.import_module(homes[name])
        return module if homes[name] == f"{package}.{name}" else getattr(module, name)

    return find


@contextmanager
def collection_paused() -> Iterator[None]:
    """For a block that makes many lasting objects, which Python would search for garbage over and over."""
    if not gc.isenabled():
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        # This makes them all old at once, without looking at any. Counting frozen ones does look.
        if gc.get_count()[0] > _MANY_OBJECTS and not gc.get_freeze_count():
            gc.freeze()
            gc.unfreeze()
        gc.enable()
