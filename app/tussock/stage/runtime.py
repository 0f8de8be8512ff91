"""One opened scene with all that runs it, and keeping that in step with its files."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import nullcontext
from pathlib import Path

from tussock.errors import TussockError, unknown_name
from tussock.formats.files import Watch
from tussock.formats.toml_file import load_toml
from tussock.gpu.context import Context, HostContext, headless_context, headless_driver_loading
from tussock.gpu.device import Device
from tussock.gpu.host_target import HostTarget
from tussock.gpu.layer_gpu import Gpu
from tussock.gpu.programs import Programs
from tussock.gpu.source import problems_in
from tussock.motion.clock import Clock
from tussock.motion.wind import Wind
from tussock.paths import SHADERS
from tussock.scene.camera import Matrices
from tussock.scene.input import InputLog
from tussock.scene.layer import LayerContext
from tussock.scene.scene import POST, Scene
from tussock.stage.compositor import Picture
from tussock.stage.config import StageConfig
from tussock.stage.feeds import Feeds
from tussock.stage.layer_stack import LayerStack
from tussock.stage.own_layers import source_files
from tussock.stage.playback import REPLAY_ON_RELOAD_SECONDS, Edit, Playback
from tussock.stage.reading import FrameReader, PendingFrame
from tussock.stage.renderer import Renderer
from tussock.stage.targets import open_scene

_RESTARTING = ("seed", "tick_rate")  # the log means nothing under another value of these
_WINDOW_OPENING = 0.5  # s, within which a window has found its size


class Runtime:
    def __init__(self, context: Context | None, config: StageConfig) -> None:
        """With no `context`, it takes the headless one."""
        self.config = config
        self.drafts: dict[Path, str] = {}  # unsaved texts that stand in for files, by absolute path
        self._scene_watch = Watch(self.drafts)
        try:
            with nullcontext() if context else headless_driver_loading(), self._scene_watch.recording():
                scene = open_scene(config.path, config.kinds)
            self.context = context = context or headless_context()
            self._open(scene)
        except BaseException:
            if context:
                context.leave()
            raise

    def _open(self, scene: Scene) -> None:
        config = self.config
        self.device = Device(self.context)
        self.reader = FrameReader(self.context)
        self._failed = Watch()
        self._errors: Sequence[TussockError] = ()
        self._as_written = scene
        # Values for layers that have left the file, each with the scene that last had its layer.
        self._set_aside: dict[str, tuple[object, Scene]] = {}
        self._reloads = 0
        self.settings, inputs, edits = _opening(scene, config)
        scene = scene.with_values(self.settings)
        if config.capture.only and config.capture.only not in scene.layers:
            raise TussockError(unknown_name("layer", config.capture.only, scene.layers))
        # A scene's own `shaders` folder overrides built-in files, as `--shaders` does.
        folders = [config.shaders, scene.file.path.parent / "shaders"]
        for file in (file for kind in config.kinds.values() for file in source_files(kind)):
            folders += [file.parent / "shaders", file.parent]
        searched = [folder for folder in dict.fromkeys(folders) if folder and folder.is_dir()]
        self.programs = Programs(self.device, [*searched, SHADERS])
        self._mount(scene, inputs, edits, config.size)

    def edit(self, name: str, value: object) -> None:
        playback, sources = self.playback, self._errors and self.sources
        value = playback.scene.interpret(name, value)
        if name in _RESTARTING:
            self._remount(playback.base.with_values({name: value}))
            self.settings[name] = value
        else:
            edited = playback.scene.with_values({name: value})
            playback.stack.check_uniform(edited, name)
            self._follow_palette(edited)
            playback.edit(name, value)
        if sources and sources != self.sources:
            self._errors = ()  # the broken file may be out of use now; if not, the next reload says so again

    @property
    def revision(self) -> int:
        """Grows whenever a reload may have changed the picture."""
        return self._reloads + self.programs.compilations

    @property
    def notes(self) -> list[str]:
        return [note for layer in self.playback.stack.layers.values() for note in layer.notes]

    @property
    def sources(self) -> set[Path]:
        """The files that the scene, its palette and its layers were read from, or looked for in."""
        stack = self.playback.stack
        watches = [self._scene_watch, self._palette_watch, *stack.watches.values()]
        watches += [each.watch for each in stack.feeds.values()]
        return {path for watch in watches for path in watch.stamps}

    def settle(self) -> None:
        """Keep the live edits so far as settings, so that rewinding does not undo someone's tuning."""
        for name, value in self.playback.edited_values().items():
            self.settings.pop(name, None)
            self.settings[name] = value
        self.playback.settle()

    def restart(self) -> None:
        self.settle()
        self.playback.restart()

    def resize(self, size: tuple[int, int]) -> None:
        if size != self.renderer.size:
            self.renderer.size = size
            self.playback.resized()

    def render(self, *, small: bool = False, text_waits: bool = False) -> Picture:
        """Draw the present frame. The context must be current."""
        self._follow_palette(self.playback.scene)  # a seek may have crossed an edit of it
        return self.renderer.render(self.playback, small=small, text_waits=text_waits)

    def start_frame(self) -> PendingFrame:
        """Draw the present frame and start to read it. The context must be current."""
        return self.reader.start(self.render(small=True), self.renderer.size)

    def draw_over(self, host: HostTarget, camera: Matrices | None, depth: bool) -> None:
        self._follow_palette(self.playback.scene)
        self.renderer.draw_over(self.playback, host, camera, depth)

    def _draw_feedback(self, playback: Playback, ticking: Sequence[Feeds]) -> None:
        self._follow_palette(playback.scene)
        with self.context.current():
            self.renderer.draw_feedback(playback, ticking)

    def _exact_until(self) -> float:
        """Replaying feedback takes a pass for every tick, which someone who is watching cannot wait for."""
        if self.config.interactive and self.context.is_software:
            return _WINDOW_OPENING
        is_watched = self.config.interactive or isinstance(self.context, HostContext)
        return REPLAY_ON_RELOAD_SECONDS if is_watched else math.inf

    def _follow_palette(self, scene: Scene, *, afresh: bool = False) -> None:
        """Have the palette pass ready for `scene`."""
        wanted = scene.settings.palette, scene.settings.render.target
        if afresh or wanted != self._palette_for:
            watch = Watch(self.drafts)
            try:
                with watch.recording():
                    self.renderer.palette.prepare(scene.settings)
            except TussockError as error:
                raise (error if error.file else scene.error(error.cause, "palette")) from None
            self._palette_for: object = wanted
            self._palette_watch = watch

    def reload(self) -> list[TussockError]:
        """Reload changed files. Returns what is wrong with them, until they are fixed."""
        compilations, shader_errors = self.programs.compilations, self.programs.reload()
        # A scene may have been refused for a uniform that a shader has declared since.
        if not self._errors or self._failed.changed() or compilations != self.programs.compilations:
            self._reload_files()
        return [*self._errors, *shader_errors]

    def release(self) -> None:
        with self.context.current():
            self.playback.stack.release()
            self.renderer.release()
            self.reader.release()
        self.playback.snapshots.drop_after(0)  # they are large, and cycles keep this alive for a while
        self.context.leave()

    def _reload_files(self) -> None:
        self._errors = ()
        stack = self.playback.stack
        stale = [name for name, watch in stack.watches.items() if watch.changed()]
        stale += stack.stale_feeds(self.programs.replaced)
        scene_changed, palette_changed = self._scene_watch.changed(), self._palette_watch.changed()
        if not (stale or scene_changed or palette_changed):
            self.programs.replaced.clear()
            return
        self._failed = Watch(self.drafts, sees_all=True)
        for path in self.sources:
            self._failed.add(path)
        try:
            with self._failed.recording():
                if stale or scene_changed or stack.with_feedback:
                    self._reopen(stale)
                self._follow_palette(self.playback.scene, afresh=palette_changed)
            self._reloads += 1
            self.programs.replaced.clear()
        except Exception as error:
            self._errors = problems_in(error, self.config.path)

    def _reopen(self, stale: Sequence[str]) -> None:
        watch = Watch(self.drafts)
        with watch.recording():
            written = open_scene(self.config.path, self.config.kinds)
            settings, set_aside = self._settings_upon(written)
            scene = written.with_values({POST: settings[POST]} if POST in settings else {})
            # Values for the layers of an earlier `render.post` have nothing to belong to.
            owners = {*scene.layers, *type(scene.settings).model_fields}
            settings = {name: value for name, value in settings.items() if name.partition(".")[0] in owners}
            scene = scene.with_values(settings)
        self._follow_palette(scene)
        if any(
            getattr(scene.settings, key) != getattr(self.playback.base.settings, key) for key in _RESTARTING
        ):
            self._remount(scene)
        else:
            self.playback.rebase(scene, stale, may_replay=not self.drafts)  # a draft follows the mouse
        self._scene_watch, self._as_written = watch, written
        self.settings, self._set_aside = settings, set_aside

    def _settings_upon(self, written: Scene) -> tuple[dict[str, object], dict[str, tuple[object, Scene]]]:
        """The settings to keep and those to set aside. A value changed in the file wins over them.

        A half-written file may lack its last layers, whose values must still be there when they come back.
        """

        def is_gone(name: str, before: Scene) -> bool:
            return (owner := name.partition(".")[0]) in before.layers and owner not in written.layers

        edited = self.playback.edited_values().items()
        values = [*self.settings.items(), *(item for item in edited if is_gone(item[0], self._as_written))]
        asked = self._set_aside | {name: (value, self._as_written) for name, value in values}
        return (
            {
                name: value
                for name, (value, before) in asked.items()
                if written.agrees_with(before, name) and not is_gone(name, before)
            },
            {name: (value, before) for name, (value, before) in asked.items() if is_gone(name, before)},
        )

    def _remount(self, scene: Scene) -> None:
        """Start again with the edits so far, and go to the same time unless that means a long simulation."""
        playback, renderer = self.playback, self.renderer
        edits = [Edit(0, 0.0, name, value) for name, value in playback.edited_values().items()]
        self._mount(scene, InputLog(), edits, renderer.size)
        self.renderer.quality, self.renderer.held_bounds = renderer.quality, renderer.held_bounds
        with self.context.current():
            playback.stack.release()
            renderer.release()
        self.playback.seek(playback.time if self.playback.is_near(playback.time) else 0.0)

    def _mount(self, scene: Scene, inputs: InputLog, edits: Sequence[Edit], size: tuple[int, int]) -> None:
        settings, period = scene.settings, self.config.capture.loop
        rate = max(1, round(settings.tick_rate * period)) / period if period else settings.tick_rate
        clock = Clock(period=period)
        wind = Wind(settings.wind, clock, settings.seed)
        layer_context = LayerContext(lambda: Gpu(self.programs), settings, clock, wind, rate, inputs)
        capture = self.config.capture
        layer_context.transparent, layer_context.followed = (
            capture.transparent,
            capture.only if capture.follow else None,
        )
        stack = LayerStack(
            layer_context, self.context, self.config.kinds, self.drafts, strict=not self.config.interactive
        )
        before = dict(vars(self))
        with self.context.current():
            self.renderer: Renderer = Renderer(layer_context, size, self.config.capture)
            try:
                self._follow_palette(scene, afresh=True)
                self.playback: Playback = Playback(
                    stack, scene, edits, self._draw_feedback, self._exact_until()
                )
            except BaseException:
                stack.release()
                self.renderer.release()
                vars(self).update(before)
                raise


def _opening(scene: Scene, config: StageConfig) -> tuple[dict[str, object], InputLog, list[Edit]]:
    """The settings, input and edits to start with. Settings that were asked for win over a replay's."""
    asked = _interpreted(scene, config.settings, config.folder)
    if config.replay is None:
        return asked, InputLog(), []
    from tussock.stage.replay import read_replay

    file = load_toml(config.replay)
    replay, folder = read_replay(file, config.path), file.path.parent
    edits = []
    place: tuple[str | int, ...] = ("settings",)
    try:
        recorded = _interpreted(scene, replay.opening(), folder)
        scene = scene.with_values(recorded)
        for index, edit in enumerate(replay.edit):
            place = ("edit", index)
            if edit.name in _RESTARTING:
                raise TussockError(f"{edit.name} cannot change during a replay; put it in `settings`")
            value = scene.interpret(edit.name, edit.value, folder)
            scene = scene.with_values({edit.name: value})
            time = edit.tick / scene.settings.tick_rate if edit.time is None else edit.time
            edits.append(Edit(edit.tick, time, edit.name, value))
    except TussockError as error:
        raise file.error(error.cause, *place) from None
    return recorded | asked, replay.inputs(), edits


def _interpreted(scene: Scene, settings: Mapping[str, object], folder: Path) -> dict[str, object]:
    values: dict[str, object] = {}
    for name, value in sorted(_dotted(settings), key=lambda item: item[0] != POST):
        if POST in values or any(name.startswith(f"{earlier}.") for earlier in values):  # part of a new one
            scene = scene.with_values(values)
        values[name] = scene.interpret(name, value, folder)
    return values


def _dotted(settings: Mapping[str, object], prefix: str = "") -> Iterator[tuple[str, object]]:
    """TOML reads an unquoted `wind.strength` as a table within a table. Both spellings mean the same."""
    for name, value in settings.items():
        if isinstance(value, Mapping) and "." not in name:
            yield from _dotted(value, f"{prefix}{name}.")
        else:
            yield f"{prefix}{name}", value
