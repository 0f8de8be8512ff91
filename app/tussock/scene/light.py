"""The sun and air that light 3D layers. `shaders/common/lighting.glsl` uses these numbers."""

import math

from tussock.formats.settings import Settings, setting


class LightSettings(Settings):
    time_of_day: float = setting(16.5, "The sun rises at 6 and sets at 18", low=0, high=24, unit="h")
    heading: float = setting(40.0, "Where the sun stands: 0 is +x, 90 is +z", low=-360, high=360, unit="°")
    fog: float = setting(0.0, "Density of the haze", low=0, high=1, unit="1/world unit")
    exposure: float = setting(1.0, "Brightness before the filmic curve", low=0.05, high=8)
    shadows: bool = setting(True, "Whether 3D layers cast shadows")


def sun_direction(light: LightSettings) -> tuple[float, float, float]:
    """The unit vector towards the sun."""
    elevation = math.radians(60) * math.sin(math.pi * (light.time_of_day - 6) / 12)
    heading = math.radians(light.heading)
    level = math.cos(elevation)
    return level * math.cos(heading), math.sin(elevation), level * math.sin(heading)


def light_uniforms(light: LightSettings) -> dict[str, object]:
    """Colours are linear."""
    return {
        "u_sun_direction": sun_direction(light),
        "u_sun_color": (2.6, 2.1, 1.5),
        "u_sky_color": (0.35, 0.48, 0.7),
        "u_horizon_color": (0.8, 0.8, 0.75),
        "u_fog": light.fog,
        "u_exposure": light.exposure,
    }
