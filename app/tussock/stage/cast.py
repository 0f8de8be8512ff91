"""The layers of a scene, kept in step with its settings and its files."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from tussock.errors import TussockError, unknown_name
from tussock.formats.files import Watch
from tussock.layers import layer_class
from tussock.scene.fields import differ_only_live
from tussock.scene.layer import Layer, Surroundings
from tussock.scene.scene import Scene
from tussock.scene.tweens import SceneTweens
from tussock.scene.world import World


class Cast:
    def __init__(self, around: Surroundings, drafts: Mapping[Path, str]) -> None:
        self.around = around
        self.layers: dict[str, Layer[Any]] = {}
        self.simulated: list[Layer[Any]] = []
        self.watches: dict[str, Watch] = {}
        self._drafts = drafts
        self._publishers: list[Layer[Any]] = []
        self._scene: Scene | None = None
        self.tweens = SceneTweens((), str, around.clock)

    def take(self, scene: Scene, stale: Collection[str] = ()) -> set[str]:
        """Follow `scene`, building the layers that cannot carry on. Returns their names.

        If any fails to build, nothing changes.
        """
        old = self._scene
        if old is None or not differ_only_live(old.settings, scene.settings):
            stale = scene.layers
        wanted = [
            name
            for name, settings in scene.layers.items()
            if name in stale or not (old and differ_only_live(old.layers.get(name), settings))
        ]
        tweens = self._tweens_of(scene)
        self._share(scene)
        built: dict[str, Layer[Any]] = {}
        watches = {name: Watch(self._drafts) for name in wanted}
        try:
            for name in wanted:
                with watches[name].recording():
                    self._build(scene, name, built)
            self._check_camera(scene)
        except BaseException:
            self._release(built.values())
            self._share(old or scene)
            raise
        layers = {name: built.get(name) or self.layers[name] for name in scene.layers}
        self._release([layer for layer in self.layers.values() if layer not in layers.values()])
        self.layers, self._scene, self.tweens = layers, scene, tweens
        self.watches = {name: watches.get(name) or self.watches[name] for name in layers}
        self.simulated = [layer for layer in layers.values() if layer.simulated]
        self._publishers = [layer for layer in layers.values() if type(layer).publish is not Layer.publish]
        self._hand_out(scene)
        return set(wanted)

    def set_time(self, time: float) -> None:
        """Move the clock, and with it every tweened setting."""
        self.around.clock.time = time
        if self._scene and self._scene.settings.tween:
            self._hand_out(self._scene.with_unchecked(self.tweens.values()))

    def publish(self) -> None:
        world = World()
        for layer in self._publishers:
            layer.publish(world)
        self.around.world = world

    def release(self) -> None:
        self._release(self.layers.values())
        self.layers, self.simulated, self._publishers = {}, [], []

    def _build(self, scene: Scene, name: str, built: dict[str, Layer[Any]]) -> None:
        settings = scene.layers[name]
        with self.around.device.context.current():
            built[name] = layer = layer_class(settings.kind)(settings, self.around)
            try:
                layer.setup()
            except TussockError as error:
                if error.file is not None:
                    raise
                own_file = getattr(settings, "file", None)
                if scene.file.path.parent.name == "templates" and own_file:
                    raise TussockError(error.cause, own_file) from None
                raise scene.error(f"{name}: {error.cause}", name) from None

    def _tweens_of(self, scene: Scene) -> SceneTweens:
        for index, tween in enumerate(scene.settings.tween):
            try:
                if not scene.setting(tween.target).live:
                    raise TussockError(f"{tween.target} cannot be tweened: changing it rebuilds its layer")
            except TussockError as error:
                raise scene.error(error.cause, f"tween.{index}.target") from None
        try:
            return SceneTweens(
                scene.settings.tween, lambda name: scene.setting(name).value, self.around.clock
            )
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
        self.around.scene = scene.settings
        self.around.wind.settings = scene.settings.wind

    def _hand_out(self, scene: Scene) -> None:
        self._share(scene)
        for name, layer in self.layers.items():
            layer.settings = scene.layers[name]

    def _release(self, layers: Collection[Layer[Any]]) -> None:
        if layers:
            with self.around.device.context.current():
                for layer in layers:
                    layer.gpu.release()
