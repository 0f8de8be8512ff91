"""A point that finds its own way round a level. It draws nothing: a rig's head follows it."""

import numpy as np

from tussock.creatures.cave.roamer import Roamer
from tussock.formats.settings import Vec2, setting
from tussock.layers.parts.level import ground_of
from tussock.layers.parts.lines import Lines
from tussock.scene.layer import Arrays, Frame, Layer, Tick
from tussock.scene.settings import LayerSettings
from tussock.scene.world import World


class RoamerSettings(LayerSettings):
    start: Vec2 = setting((0.0, 0.0), "It starts in the open space nearest to this", unit="px")
    speed: float = setting(75.0, "How fast it flies", low=0, high=600, unit="px/s", live=True)
    curious_about: str = setting("spider", "A named point that it keeps coming back to", live=True)


class RoamerLayer(Layer[RoamerSettings]):
    Settings = RoamerSettings
    simulated = True

    def setup(self) -> None:
        self._roamer = Roamer(ground_of(self), self.settings.start, int(self.random().integers(2**32)))
        self._lines = Lines(self)

    def tick(self, tick: Tick) -> None:
        self._roamer.step(self.settings.speed * tick.dt, tick.world.points.get(self.settings.curious_about))

    def snapshot(self) -> Arrays:
        return {"state": self._roamer.state}

    def publish(self, world: World) -> None:
        world.points[self.name] = self._roamer.place

    def draw_overlay(self, frame: Frame) -> None:
        self._lines.dots(self._roamer.route()[::8], (1.0, 0.4, 0.3, 1.0), 3.0)

    def probe(self, frame: Frame) -> Arrays:
        return {"position": np.array(self._roamer.place), "route": self._roamer.route().copy()}


LAYER = RoamerLayer
