"""The Stage: the one way that a scene is run, whoever is watching."""

import math
import numbers
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Self

import moderngl
import numpy as np
from numpy.typing import ArrayLike, NDArray
from pyglm import glm

from tussock.errors import TussockError
from tussock.formats.files import PathLike
from tussock.gpu.context import HostContext
from tussock.gpu.host_target import HostTarget, Viewport
from tussock.gpu.raw import is_released
from tussock.layers.kinds import Kinds
from tussock.scene.camera import Matrices
from tussock.scene.input import checked_input
from tussock.stage.config import DEFAULT_SIZE, CaptureOptions, StageConfig, checked_size
from tussock.stage.runtime import Runtime
from tussock.stage.targets import DEFAULT_SCENE

MAX_TIME = 1e8  #: Time, in seconds: about three years


class Stage:
    """Runs a built-in scene, a scene file, a rig, a map, a mesh, a sprite, a Spine export or a shader.

    A frame depends on the scene, the seed, the logged input and edits, and the time; never on the wall
    clock or on which frames were drawn. `settings` are named as for `--set`, `shaders` is a folder searched
    before the built-in shaders, `palette` is a name or a file, and `replay` is a recording to play.

    With a `context` it lives in that moderngl context, and can `draw` into its framebuffers. `transparent`
    leaves out the background and backdrops, and `only` all layers but one. `layers` adds kinds of layer.
    """

    def __init__(
        self,
        target: PathLike = DEFAULT_SCENE,
        size: tuple[int, int] = DEFAULT_SIZE,
        seed: int | None = None,
        settings: Mapping[str, object] | None = None,
        shaders: PathLike | None = None,
        *,
        palette: PathLike | None = None,
        replay: PathLike | None = None,
        context: moderngl.Context | None = None,
        transparent: bool = False,
        only: str | None = None,
        layers: Kinds | PathLike | None = None,
    ) -> None:
        capture = CaptureOptions(only=only, transparent=transparent)
        config = StageConfig(
            target,
            size,
            seed,
            settings,
            shaders,
            palette=palette,
            replay=replay,
            layers=layers,
            capture=capture,
        )
        self._open: Runtime | None = Runtime(None if context is None else HostContext(context), config)

    @property
    def _runtime(self) -> Runtime:
        if self._open is None:
            raise TussockError("this Stage is closed")
        return self._open

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    def time(self) -> float:
        """Seconds from the start."""
        return self._runtime.playback.time

    @property
    def size(self) -> tuple[int, int]:
        """Width and height in pixels. It can be changed at any time."""
        return self._runtime.renderer.size

    @size.setter
    def size(self, size: tuple[int, int]) -> None:
        self._runtime.resize(checked_size(size))

    def seek(self, time: float) -> None:
        """Go to a time in seconds, forwards or backwards, playing any input and edits logged on the way."""
        if not (isinstance(time, numbers.Real) and 0 <= float(time) <= MAX_TIME):
            raise TussockError(f"the time must be from 0 to {MAX_TIME:,.0f} seconds, not {time!r}")
        self._runtime.playback.seek(float(time))

    def step(
        self,
        keys: Iterable[str] | None = (),
        pointer: Sequence[float] | None = None,
        *,
        axes: Sequence[float] = (0, 0),
        hover: bool = False,
    ) -> None:
        """Run one tick. After a rewind, this drops what was logged later.

        `keys` are the actions held: left, right, up, down, run and jump. `pointer` is in world units: (x, y)
        under a flat camera, and (x, z) on the ground under an orbiting one. `axes` is a stick, each -1..1.
        With `hover` the pointer's button is up, which only a shader's `iMouse` notices.
        """
        self._runtime.playback.step(checked_input(() if keys is None else keys, axes, pointer, hover))

    def get(self, name: str) -> Any:
        """A setting's value, named as for `--set`, before any tween of it."""
        playback = self._runtime.playback
        return playback.stack.value(playback.scene, name)

    def set(self, name: str, value: object) -> None:
        """Change a setting from now on. The edit is logged, so seeking to an earlier time undoes it.

        A new `seed` or `tick_rate` starts the run again, with no input logged. The value may be a Python or
        numpy number, a list, tuple or array, a dict for a table, a path, the text that `--set` takes, or None
        for the default.
        """
        self._runtime.edit(name, value)

    def frame(self) -> NDArray[np.uint8]:
        """The picture: uint8 (height, width, 4), top row first, with straight alpha."""
        runtime = self._runtime
        with runtime.context.current():
            return runtime.start_frame()()

    def draw(
        self,
        framebuffer: moderngl.Framebuffer,
        *,
        viewport: Sequence[int] | None = None,
        depth: bool = False,
        view: ArrayLike | glm.mat4x4 | None = None,
        projection: ArrayLike | glm.mat4x4 | None = None,
    ) -> None:
        """Draw over what is in a framebuffer of the Stage's `context`, and leave OpenGL's state as it was.

        The picture is rendered at `size`, and stretched to fill the framebuffer or else `viewport`: (x, y,
        width, height) from the bottom left. With `depth`, it is hidden by what the depth buffer holds, where
        1 is far, and adds its solids to that. `view` and `projection` replace the scene's camera, and may
        mirror; each is a `glm.mat4` or a 4x4 array of rows.
        """
        runtime = self._runtime
        if not isinstance(runtime.context, HostContext):
            raise TussockError("to draw into your own framebuffer, open the Stage with context=ctx")
        if not (isinstance(framebuffer, moderngl.Framebuffer) and framebuffer.ctx is runtime.context.gl):
            raise TussockError("draw needs a moderngl framebuffer of the context that the Stage was given")
        if is_released(framebuffer):
            raise TussockError("this framebuffer has been released")
        if (view is None) != (projection is None):
            raise TussockError("give both view and projection, or neither")
        # moderngl never learns that a window was resized.
        whole = (0, 0, *(framebuffer.size if framebuffer.glo else self.size))
        camera, mirror = (
            (None, (1.0, 1.0)) if view is None else _unmirrored(_matrix(view), _matrix(projection))
        )
        host = HostTarget(framebuffer, _checked_viewport(whole if viewport is None else viewport), mirror)
        with runtime.context.current():
            runtime.draw_over(host, camera, depth)

    @property
    def view_projection(self) -> glm.mat4x4:
        """The scene's camera now: world to clip space."""
        return self._runtime.renderer.view(self._runtime.playback).matrix()

    def to_world(self, pixel: Sequence[float]) -> tuple[float, float] | None:
        """The `pointer` for a pixel counted from the top left. Under an orbiting camera, None is the sky."""
        return self._runtime.renderer.view(self._runtime.playback).to_world((pixel[0], pixel[1]))

    def to_pixel(self, point: Sequence[float]) -> tuple[float, float]:
        """Where a point (x, y) or (x, y, z) of the world is, in pixels from the top left."""
        return self._runtime.renderer.view(self._runtime.playback).to_pixel(point)

    def probe(self) -> dict[str, dict[str, NDArray[Any]]]:
        """The motion as numbers: {layer name: {array name: array}}."""
        runtime = self._runtime
        with runtime.context.current():
            return runtime.renderer.probe(runtime.playback)

    def reload(self) -> list[str]:
        """Reload changed files now. Returns the errors, each "file:line: message", until they are fixed.

        A broken file changes nothing: the last good shaders, scene and assets stay. The clock, the given
        settings and edits are kept, except any whose value has changed in the file. In the first 10 s it
        shows just what a new Stage would; later, simulations carry on from where they are.
        """
        runtime = self._runtime
        errors = runtime.reload()
        return [f"{error.file or runtime.config.path}:{error.line or 1}: {error.cause}" for error in errors]

    def save_replay(self, path: PathLike) -> None:
        """Write the input and edits so far to a file that `replay=` and `--replay` play back.

        An existing file is replaced only if it is a replay, and not the one being played.
        """
        from tussock.stage.replay import save_replay

        runtime = self._runtime
        reads = {*runtime.sources, *filter(None, [runtime.config.replay])}
        save_replay(path, runtime.config.path, runtime.playback, runtime.settings, reads)

    def close(self) -> None:
        """Release everything that it holds in OpenGL. Closing twice is harmless."""
        if self._open:
            self._open.release()
            self._open = None


def _checked_viewport(viewport: Sequence[int]) -> Viewport:
    if not (np.shape(viewport) == (4,) and all(isinstance(number, numbers.Integral) for number in viewport)):
        raise TussockError(f"the viewport must be x, y, width and height in pixels, not {viewport!r}")
    return int(viewport[0]), int(viewport[1]), *checked_size(viewport[2:])


def _unmirrored(view: glm.mat4x4, projection: glm.mat4x4) -> tuple[Matrices, tuple[float, float]]:
    """A camera under which faces keep their winding, and how to mirror its picture to get the host's."""
    if glm.determinant(view) < 0:
        flip = glm.scale(glm.vec3(1, -1, 1) if projection[1][1] < 0 else glm.vec3(-1, 1, 1))
        view, projection = flip * view, projection * flip
    x, y = math.copysign(1, projection[0][0]), math.copysign(1, projection[1][1])
    return (view, glm.scale(glm.vec3(x, y, 1)) * projection), (x, y)


def _matrix(given: Any) -> glm.mat4x4:
    if isinstance(given, glm.mat4x4 | glm.dmat4x4):
        matrix = glm.mat4x4(given)
    elif np.shape(given) == (4, 4):
        matrix = glm.mat4x4(*np.asarray(given, float).T.ravel().tolist())
    else:
        raise TussockError(f"a matrix must be a glm.mat4 or a 4x4 array of rows, not {given!r:.60}")
    if not abs(glm.determinant(glm.dmat4x4(matrix))) > 0:
        raise TussockError("a camera's matrix must be finite and have an inverse")
    return matrix
