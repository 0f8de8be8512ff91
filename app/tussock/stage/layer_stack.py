"""The layers of a scene, kept in step with its settings and its files."""

import logging
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from tussock.errors import TussockError, unknown_name
from tussock.formats.files import Watch
from tussock.gpu.context import Context
from tussock.gpu.program import Program
from tussock.layers.basic.fullscreen import Fullscreen
from tussock.layers.kinds import Kinds, layer_class
from tussock.paths import is_built_in
from tussock.scene.fields import Setting, differ_only_live
from tussock.scene.layer import Layer, LayerContext
from tussock.scene.scene import SUBJECT, Scene
from tussock.scene.tweens import SceneTweens, TweenSettings
from tussock.scene.uniforms import Fitting, fit_uniforms, fitted, own_uniforms, uniform_types, unknown_uniform
from tussock.scene.world import World
from tussock.stage.feeds import Feeds, mark_kept

_log = logging.getLogger(__name__)
_FEEDS = ".textures"  # after a stale layer's name: only its `Feeds` are


class LayerStack:
    def __init__(
        self,
        layer_context: LayerContext,
        gl: Context,
        kinds: Kinds,
        drafts: Mapping[Path, str],
        *,
        strict: bool,
    ) -> None:
        self.layer_context = layer_context
        self.layers: dict[str, Layer[Any]] = {}
        self.simulated: list[Layer[Any]] = []
        self.watches: dict[str, Watch] = {}
        self.feeds: dict[str, Feeds] = {}  # for the layers that need any
        self.with_feedback: list[Feeds] = []
        self.gl = gl
        self._kinds = kinds
        self._drafts = drafts
        self._publishers: list[Layer[Any]] = []
        self.scene: Scene | None = None
        self.tweens: SceneTweens
        self.uniforms = Fitting({}, {}, {}, set())
        self._shown: Scene  # with its uniforms fitted, and its tweens at the values and the time below
        self._tweened: Mapping[str, object] = {}
        self._tweened_at: float | None = None
        self._said: dict[str, int] = {}
        self._strict = strict  # a misspelt uniform is an error, not a warning
        self._declared: set[str] = set()  # a reload may take a uniform out of its shader for a while
        self._checked: set[str] = set()  # likewise, it may add a sampler to one of these layers
        self._unfed: set[str] = set()

    def take(self, scene: Scene, stale: Collection[str] = ()) -> set[str]:
        """Follow `scene`, building the layers that cannot carry on. Returns their names.

        If any fails to build, nothing changes.
        """
        old = self.scene
        if old is None or not differ_only_live(old.settings, scene.settings):
            stale = scene.layers
        wanted = [
            name
            for name, settings in scene.layers.items()
            if name in stale or not (old and differ_only_live(old.layers.get(name), settings))
        ]
        self._share(scene)
        built: dict[str, Layer[Any]] = {}
        watches = {name: Watch(self._drafts) for name in wanted}
        fed: dict[str, Feeds] = {}
        try:
            for name in wanted:
                with watches[name].recording():
                    self._build(scene, name, built)
            for name, settings in scene.layers.items():
                if old and name not in built and settings != old.layers[name]:
                    with _blaming(scene, name):
                        self.layers[name].check(settings)
            self._check_camera(scene)
            layers = {name: built.get(name) or self.layers[name] for name in scene.layers}
            for name, layer in layers.items():
                loses_layer = name in self.feeds and not layers.keys() >= {*self.feeds[name].layers_read()}
                if name in built or name + _FEEDS in stale or loses_layer:
                    self._feed(scene, layer, fed)
            uniforms = fit_uniforms(scene, layers)
            if old is None:  # later, a value may date from when its uniform had another type
                _refuse_uniforms(scene, uniforms.misfits)
            if self._strict:
                unknown = uniforms.unknown.items()
                _refuse_uniforms(scene, {name: why for name, why in unknown if name not in self._declared})
            shown = scene.with_unchecked(uniforms.values)
            tweens = self._tweens_of(shown, layers)
        except BaseException:
            self._release(built.values(), fed.values())
            self._share(self._shown if old else scene)
            raise
        self._release(
            [layer for layer in self.layers.values() if layer not in layers.values()],
            [each for name, each in self.feeds.items() if name in fed],
        )
        feeds = (fed.get(name) or self.feeds.get(name) for name in layers)
        self._set_feeds({each.layer.name: each for each in feeds if each and each.is_needed})
        self.layers, self.scene, self.tweens, self.uniforms = layers, scene, tweens, uniforms
        self._declared |= uniforms.declared
        self.watches = {name: watches.get(name) or self.watches[name] for name in layers}
        ticking = any(layer.simulated for layer in layers.values())
        self.simulated = [layer for layer in layers.values() if layer.simulated or (ticking and layer.reacts)]
        self._publishers = [layer for layer in layers.values() if type(layer).publish is not Layer.publish]
        self._shown, self._tweened, self._tweened_at = shown, {}, None
        self._hand_out(shown)
        self._tell_user()
        return set(wanted)

    def stale_feeds(self, replaced: Collection[Program]) -> list[str]:
        """For `take`, after the programs `replaced` have reloaded. Feedback may depend on any of them."""
        stale = {name for name, each in self.feeds.items() if each.watch.changed()}
        stale |= {each.layer.name for each in self.with_feedback if replaced}
        for name, layer in self.layers.items():
            if any(program in replaced for program in layer.programs) and (
                name in self.feeds or self._needs_feeds(layer)
            ):
                stale.add(name)
        return [name + _FEEDS for name in sorted(stale)]

    def check_samplers(self, drawn: Collection[Layer[Any]]) -> None:
        """Name those that nothing feeds. Only its draws show which ones a layer feeds itself."""
        for each in self.feeds.values():
            if not each.is_checked and (each.layer in drawn or isinstance(each.layer, Fullscreen)):
                for problem, may_be_meant in each.unfed():
                    if self._strict and not may_be_meant and each.layer.name not in self._checked:
                        raise problem
                    if problem.cause not in self._unfed:
                        self._unfed.add(problem.cause)
                        _log.warning(str(problem))
                each.is_checked = True
                self._checked.add(each.layer.name)

    def set_time(self, time: float) -> None:
        """Move the clock, and with it every tweened setting."""
        self.layer_context.clock.time = time
        if self._shown.settings.tween and time != self._tweened_at:
            before, self._tweened, self._tweened_at = self._tweened, self.tweens.values(), time
            changes = {name: value for name, value in self._tweened.items() if value != before.get(name)}
            self._shown = self._shown.with_unchecked(changes)
            self._hand_out(self._shown)

    def value(self, scene: Scene, name: str) -> Any:
        """A setting before any tween of it. A uniform that the scene gives no value has its shader's."""
        value, (owner, _, uniform) = scene.setting(name).value, name.partition(".uniforms.")
        if not uniform or owner not in self.layers:
            return value
        uniform, _, part = uniform.partition(".")
        whole: Any = self.uniforms.values.get(f"{owner}.uniforms.{uniform}")
        if whole is None:
            layer = self.layers[owner]
            if uniform not in (types := uniform_types(layer)):
                raise TussockError(unknown_uniform(owner, uniform, types))
            whole = {own.name: own.initial for own in own_uniforms(layer, doubtful=True)}.get(uniform)
        return value if part else whole

    def check_uniform(self, scene: Scene, name: str) -> None:
        """Refuse an edit that has given a uniform a value which its type cannot take."""
        owner = name.partition(".")[0]
        if owner in self.layers and name.startswith(f"{owner}.uniforms"):
            for misfit, cause in fit_uniforms(scene, {owner: self.layers[owner]}).misfits.items():
                if f"{misfit}.".startswith(f"{name}.") or name.startswith(f"{misfit}."):
                    raise TussockError(cause)

    def publish(self) -> None:
        world = World()
        for layer in self._publishers:
            layer.publish(world)
        self.layer_context.world = world

    def release(self) -> None:
        self._release(self.layers.values())
        self.layers, self.simulated, self._publishers = {}, [], []
        self._set_feeds({})

    def _build(self, scene: Scene, name: str, built: dict[str, Layer[Any]]) -> None:
        settings = scene.layers[name]
        with self.gl.current(), _blaming(scene, name):
            built[name] = layer = layer_class(settings.kind, self._kinds)(settings, self.layer_context)
            layer.setup()

    def _feed(self, scene: Scene, layer: Layer[Any], fed: dict[str, Feeds]) -> None:
        old, watch = self.feeds.get(layer.name), Watch(self._drafts)
        with self.gl.current(), watch.recording(), _blaming(scene, layer.name):
            fed[layer.name] = Feeds(layer, old if old and old.layer is layer else None, watch)
            fed[layer.name].setup()

    def _needs_feeds(self, layer: Layer[Any]) -> bool:
        trial: dict[str, Feeds] = {}
        try:
            self._feed(self._shown, layer, trial)
            return trial[layer.name].is_needed
        except TussockError:
            return True  # `take` will report it
        finally:
            self._release((), trial.values())

    def _set_feeds(self, feeds: dict[str, Feeds]) -> None:
        mark_kept(feeds)
        self.feeds, self.with_feedback = feeds, [each for each in feeds.values() if each.state]

    def _tell_user(self) -> None:
        """Log the layers' notes and warnings, each once for as long as it holds."""
        said, self._said = self._said, {}
        for layer in self.layers.values():
            self._said |= dict.fromkeys(layer.notes, logging.INFO)
        self._said |= dict.fromkeys(self.uniforms.unknown.values(), logging.WARNING)
        self._said |= dict.fromkeys(self.uniforms.misfits.values(), logging.WARNING)
        for message, level in self._said.items():
            if message not in said:
                _log.log(level, message)

    def _tweens_of(self, scene: Scene, layers: Mapping[str, Layer[Any]]) -> SceneTweens:
        def find(name: str) -> Setting:
            """A uniform that the scene gives no value starts from its shader's."""
            found, (owner, _, uniform) = scene.setting(name), name.partition(".uniforms.")
            if found.value is None and uniform:
                initial = {own.name: own.initial for own in own_uniforms(layers[owner])}
                return replace(found, value=initial.get(uniform))
            return found

        for index, tween in enumerate(scene.settings.tween):
            try:
                if not scene.setting(tween.target).live:
                    raise TussockError(f"{tween.target} cannot be tweened: changing it rebuilds its layer")
                _check_tweened_uniform(scene, tween, layers, opening=self.scene is None)
            except TussockError as error:
                raise scene.error(error.cause, f"tween.{index}.target") from None
        try:
            return SceneTweens(scene.settings.tween, find, self.layer_context.clock)
        except TussockError as error:
            raise scene.error(
                error.cause, ".".join(map(str, ("tween", *getattr(error, "key_path", ()))))
            ) from None

    @staticmethod
    def _check_camera(scene: Scene) -> None:
        camera = scene.settings.camera
        for key, layer in (("frame", camera.frame), ("follow", camera.follow.partition(".")[0])):
            if layer and layer not in scene.layers:
                raise scene.error(unknown_name("layer", layer, scene.layers), f"camera.{key}")

    def _share(self, scene: Scene) -> None:
        self.layer_context.scene, self.layer_context.layer_names = scene.settings, scene.layers.keys()
        self.layer_context.wind.settings = scene.settings.wind

    def _hand_out(self, scene: Scene) -> None:
        self._share(scene)
        for name, layer in self.layers.items():
            layer.settings = scene.layers[name]

    def _release(self, layers: Collection[Layer[Any]], feeds: Collection[Feeds] = ()) -> None:
        if layers or feeds:
            with self.gl.current():
                for each in feeds:
                    each.release()
                for layer in layers:
                    layer.gpu.release()


def _refuse_uniforms(scene: Scene, causes: Mapping[str, str]) -> None:
    """Point at the line that gives the first its value, or tweens it, unless the value was typed."""
    for name, cause in causes.items():
        owner, table, uniform = name.split(".", 2)
        if uniform not in (given := scene.tables[owner].get(table, {})):
            targets = [f"{tween.target}." for tween in scene.settings.tween]
            index = next(index for index, target in enumerate(targets) if target.startswith(f"{name}."))
            raise scene.error(cause, f"tween.{index}.target")
        written = scene.file.data["layer"][list(scene.layers).index(owner)].get(table, {})
        raise scene.error(cause, name) if written.get(uniform) == given[uniform] else TussockError(cause)


def _check_tweened_uniform(
    scene: Scene, tween: TweenSettings, layers: Mapping[str, Layer[Any]], *, opening: bool
) -> None:
    """With no value in the scene, nothing else holds the tween against the uniform's name and type."""
    owner, _, uniform = tween.target.partition(".uniforms.")
    if not (uniform and owner in layers and scene.setting(tween.target).value is None):
        return
    types = uniform_types(layers[owner])
    if tween.start is None and uniform not in types:
        raise TussockError(unknown_uniform(owner, uniform, types))
    if tween.start is not None and opening:
        try:
            fitted(tween.start, types.get(uniform, ""))
        except ValueError as error:
            raise TussockError(f"{tween.target}: {error}") from None


@contextmanager
def _blaming(scene: Scene, name: str) -> Iterator[None]:
    """Give a place to a layer's errors that have none: the file that was opened, or the layer's table."""
    try:
        yield
    except TussockError as error:
        if error.file is not None:
            raise
        if name == SUBJECT and is_built_in(scene.file.path):
            table = scene.tables[name]
            raise TussockError(error.cause, table.get("file") or table.get("fragment_shader")) from None
        place = ".".join(map(str, (name, *getattr(error, "key_path", ()))))
        raise scene.error(f"{name}: {error.cause}", place) from None
