"""Users' own kinds of layer: reading them from a Python file, and placing their mistakes in it."""

import atexit
import functools
import gc
import inspect
import os
import re
import sys
import traceback
import types
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from tussock.errors import TussockError
from tussock.formats.files import PathLike, read_text
from tussock.layers.kinds import Kinds
from tussock.paths import is_built_in
from tussock.scene.fields import check_conditions
from tussock.scene.layer import Layer
from tussock.scene.settings import LayerSettings
from tussock.stage.hook_checks import check_result

_EXAMPLE = '{"blob": Blob}'
# The modules that the last file imported from beside it; the next may have its own.
_neighbours: list[str] = []


def own_kinds(given: Kinds | PathLike | None) -> Kinds:
    """From a table of classes, or from the `LAYERS` of a Python file."""
    if isinstance(given, str | os.PathLike):
        return _read(Path(os.path.abspath(given)))
    if not isinstance(given, Mapping | None):
        raise TussockError(f"layers must be a file or a dictionary like {_EXAMPLE}, not {given!r:.60}")
    return {kind: _guarded(kind, layer) for kind, layer in (given or {}).items()}


def source_files(layer: type) -> list[Path]:
    """The user's files that a class of layer is written in."""
    members = (member for base in layer.__mro__ for member in vars(base).values())
    names = (inspect.unwrap(member).__code__.co_filename for member in members if inspect.isfunction(member))
    files = (Path(os.path.abspath(name)) for name in dict.fromkeys(names) if os.path.isfile(name))
    return [file for file in files if not is_built_in(file) and file.name != "typing.py"]


def _read(path: Path) -> Kinds:
    text = read_text(path)
    try:
        names = _run(text, path)
    except (Exception, SystemExit) as error:
        raise _placed(error, [path]) from error
    line = _line_of("LAYERS", text)
    if not (isinstance(names.get("LAYERS"), Mapping) and names["LAYERS"]):
        raise TussockError(f"this file needs a dictionary of its kinds, like LAYERS = {_EXAMPLE}", path, line)
    try:
        return own_kinds(names["LAYERS"])
    except TussockError as error:
        if setting := re.match(r"\w+\.(\w+)", error.cause):
            line = _line_of(rf"\s*(def )?{setting[1]}\b", text)
        raise TussockError(error.cause, path, line) from None


def _run(text: str, path: Path) -> dict[str, Any]:
    """As a script runs, with its folder first on the path."""
    atexit.unregister(gc.freeze)  # the command line's quick exit would not flush files that it leaves open
    while _neighbours:
        sys.modules.pop(_neighbours.pop(), None)
    folder, known = str(path.parent), set(sys.modules)
    sys.path[:] = [folder, *(entry for entry in sys.path if entry != folder)]
    # It stays listed, since pydantic and dataclasses look annotations up by module.
    module = types.ModuleType(f"tussock_layers_{path.stem}")
    sys.modules[module.__name__] = module
    module.__file__ = str(path)
    try:
        exec(compile(text, path, "exec"), vars(module))
    finally:
        files = ((new, getattr(sys.modules[new], "__file__", None)) for new in sys.modules.keys() - known)
        _neighbours.extend(new for new, file in files if file and Path(file).parent == path.parent)
    return vars(module)


def _line_of(start: str, text: str) -> int:
    return next((number for number, code in enumerate(text.split("\n"), 1) if re.match(start, code)), 1)


def _guarded(kind: object, layer: Any) -> type[Layer[Any]]:
    """A subclass whose hooks report any exception at the user's own line."""
    if not (isinstance(kind, str) and isinstance(layer, type) and issubclass(layer, Layer)):
        raise TussockError(f"{kind!r}: a kind is a name and a subclass of Layer, like {_EXAMPLE}")
    if not (isinstance(layer.Settings, type) and issubclass(layer.Settings, LayerSettings)):
        raise TussockError(f"{layer.__name__}.Settings must be a subclass of LayerSettings")
    if layer.tick is not Layer.tick and not layer.simulated:
        raise TussockError(f"{layer.__name__}.tick would never run; give the class `simulated = True`")
    files = source_files(layer)
    hooks = {
        name: _placing_errors(getattr(layer, name), files)
        for name, default in vars(Layer).items()
        if inspect.isfunction(default) and getattr(layer, name) is not default
    }
    _check_defaults(layer.Settings)
    check_conditions(layer.Settings)
    return type(layer.__name__, (layer,), hooks)


def _check_defaults(model: type[LayerSettings]) -> None:
    """Otherwise the first scene to leave a setting out would get the blame."""
    try:
        model.model_validate({})
    except ValidationError as failure:
        for problem in (problem for problem in failure.errors() if problem["type"] != "missing"):
            name = ".".join(map(str, problem["loc"]))
            raise TussockError(f"{model.__name__}.{name}: its default is wrong: {problem['msg']}") from None
    except Exception as error:
        raise TussockError(f"{model.__name__}: {str(error).splitlines()[0]}") from error


def _placing_errors(hook: Callable[..., Any], files: Collection[Path]) -> Callable[..., Any]:
    @functools.wraps(hook)
    def guarded(layer: Layer[Any], *arguments: Any, **keywords: Any) -> Any:
        try:
            return check_result(hook, layer, hook(layer, *arguments, **keywords), *arguments)
        except (Exception, SystemExit) as error:
            if isinstance(error, TussockError) and (error.file or hook.__name__ == "check"):
                raise  # a fault of a file or a setting, which the Stage places
            raise _placed(error, files, getattr(hook, "__code__", None)) from error

    return guarded


def _placed(error: BaseException, files: Collection[Path], entry: Any = None) -> TussockError:
    if isinstance(error, SyntaxError):
        return TussockError(f"SyntaxError: {error.msg}", error.filename, error.lineno)
    folders = {file.parent for file in files}
    steps = [(step.filename, step.lineno) for step in traceback.extract_tb(error.__traceback__)]
    own = [step for step in steps if Path(os.path.abspath(step[0])).parent in folders]
    place = own[-1] if own else (entry.co_filename, entry.co_firstlineno) if entry else (*files, 1)
    cause = error.cause if isinstance(error, TussockError) else f"{type(error).__name__}: {error}"
    return TussockError(cause, *place)
