"""A field of grass, drawn blade by blade.

`probe()` gives the root, middle and tip of the first 16 blades of each tile in view. `rest` is the same
shader with no wind. Creatures part the grass as the pointer does.
"""

from collections.abc import Mapping
from functools import lru_cache

from tussock.formats.settings import Color, setting
from tussock.layers.landscape.field_renderer import FieldRenderer, Layout, ribbon
from tussock.plants.field import Thinning
from tussock.scene.layer import Arrays, Frame, Layer
from tussock.scene.settings import LayerSettings

MAX_BLADES = 20_000_000  #: Blades of grass

_FULL_DENSITY = 520.0  # blades a square metre at the eye, when there are a million in view
_FEWEST = 7500  # what a greater count falls to at a quality of 0
_LEAST_REACH = 32.0  # metres; quality cuts it no shorter
_USUAL_HEIGHT = 0.62  # metres
_SIMPLIFY_AT = ((0.0, 7.0), (3.4, 15.0), (7.0, 30.0))  # metres, at a quality of 0 and of 1
_TIP = 14
_SHAPES = [ribbon(rungs, _TIP) for rungs in (range(7), (0, 1, 3, 5), (0, 3), (0,))]
_PROBED = (0, 6, _TIP)  # root, middle and tip


class BladesSettings(LayerSettings):
    count: int = setting(
        1_000_000,
        "About how many blades a wide view holds; fewer are wider",
        low=0,
        high=MAX_BLADES,
        live=True,
    )
    reach: float = setting(110.0, "How far off blades are still drawn", low=4, high=200, unit="m", live=True)
    height: float = setting(
        _USUAL_HEIGHT, "The length of a usual blade", low=0.02, high=3, unit="m", live=True
    )
    width: float = setting(0.021, "Its width at the root", low=0.001, high=0.2, unit="m", live=True)
    clump_size: float = setting(0.8, "The distance between tussocks", low=0.2, high=4, unit="m", live=True)
    clumping: float = setting(0.7, "0 is an even lawn, 1 is all tussocks", low=0, high=1, live=True)
    lean: float = setting(
        0.74, "How far the strongest gust of a breeze tilts it", low=0, high=2, unit="rad", live=True
    )
    flutter_rate: float = setting(1.3, "How fast tips bob", low=0, high=10, unit="Hz", live=True)
    root_color: Color = setting("#24502a", "The colour at the root", live=True)
    tip_color: Color = setting("#729e3c", "The colour at the tip", live=True)
    dry_color: Color = setting("#b8a558", "The colour of tips in dry patches", live=True)
    bending: bool = setting(True, "Off compiles the wind out of the shader, to measure what it costs")


class Blades(Layer[BladesSettings]):
    Settings = BladesSettings
    solid = True

    def setup(self) -> None:
        self._renderer = FieldRenderer(self, "meadow/blades", _SHAPES)

    def draw(self, frame: Frame) -> None:
        self._renderer.draw(frame, self._layout(frame), u_whole=frame.view.is_flat, **self._uniforms())

    def probe(self, frame: Frame) -> Arrays:
        return self._renderer.probe(frame, self._layout(frame), _PROBED, u_whole=True, **self._uniforms())

    def counts(self) -> Mapping[str, int]:
        return {"blades": self._renderer.plan.blades}

    def _layout(self, frame: Frame) -> Layout:
        settings = self.settings
        return _layout(
            settings.count, settings.reach, settings.height, frame.quality, self._renderer.altitude(frame)
        )

    def _uniforms(self) -> dict[str, object]:
        settings = self.settings
        return {
            "u_blade_size": (settings.width, settings.height),
            "u_full_density": _FULL_DENSITY,
            "u_clumps": (settings.clump_size, settings.clumping),
            "u_lean": settings.lean,
            "u_flutter_phase": self.phase("flutter_rate"),
            "u_root_color": settings.root_color[:3],
            "u_tip_color": settings.tip_color[:3],
            "u_dry_color": settings.dry_color[:3],
        }


@lru_cache(maxsize=8)
def _layout(count: int, reach: float, height: float, quality: float, altitude: float) -> Layout:
    drawn = count**quality * min(count, _FEWEST) ** (1 - quality)
    # More blades mostly carry the same thick grass further out, since the nearest already fill the picture.
    density = _FULL_DENSITY * (drawn / 1e6) ** 0.33
    reach = max(reach * (0.42 + 0.58 * quality), min(reach, _LEAST_REACH))
    thinning = Thinning.holding(drawn, density, reach, altitude)
    size = min(height / _USUAL_HEIGHT, 1.0)  # shorter blades are as small in the picture from nearer
    simplify_at = tuple(min(size * most, least + (most - least) * quality) for least, most in _SIMPLIFY_AT)
    return Layout(thinning, simplify_at, (1.1 + 0.9 * quality) * height + 0.3)


LAYER = Blades
