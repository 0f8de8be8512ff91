import math

import numpy as np
import pytest

from tussock.gpu.context import headless_context
from tussock.gpu.device import Device
from tussock.gpu.programs import Programs
from tussock.gpu.resources import Resources
from tussock.motion.clock import Clock
from tussock.motion.gusts import GustSchedule, PulseSettings
from tussock.motion.wind import Wind, WindSettings
from tussock.paths import SHADERS

DAY = 24 * 3600.0


def wind_at(time, period=None, **settings):
    return Wind(WindSettings(**settings), Clock(time, period), seed=3)


def test_the_published_values_of_both_winds():
    assert wind_at(1).swing() == pytest.approx((0.57939, 0.05112, 0.27266), abs=1e-5)
    assert wind_at(1).circle() == pytest.approx((-0.07568, 0, -0.06536), abs=1e-5)


def test_everything_turns_and_scales_with_the_one_wind():
    wind = wind_at(1, direction=90, strength=2, gustiness=0)
    assert wind.swing() == pytest.approx((-2 * 0.27266, 2 * 0.05112, 2 * 0.57939), abs=1e-4)
    assert wind.velocity(3, 4) == pytest.approx((0, 2))
    calm = wind_at(1.3, strength=0)
    assert (*calm.swing(), *calm.circle(), *calm.velocity(), calm.skew()) == (0,) * 9


def test_gust_bands_travel_downwind_at_size_times_rate():
    x, z = np.random.default_rng(0).uniform(-50, 50, (2, 500))
    now, later = (wind_at(time, direction=90, gust_size=10, gust_rate=0.4) for time in (2, 3))
    assert later.gust_at(x, z + 4) == pytest.approx(now.gust_at(x, z), abs=1e-8)
    assert 0 <= now.gust_at(x, z).min() < 0.15 < 0.85 < now.gust_at(x, z).max() <= 1


def test_gusts_follow_on_with_random_lengths_and_amplitudes():
    schedule = GustSchedule(PulseSettings(), seed=1)
    gusts = np.array(sorted({gust for time in range(300) for gust in schedule.near(time)}))
    starts, durations, amplitudes = gusts.T
    assert starts[1:] == pytest.approx(starts[:-1] + 2 * durations[:-1])
    assert 0.5 <= durations.min() < 0.55 < 0.95 < durations.max() <= 1
    assert 0.2 <= amplitudes.min() < 0.25 < 0.45 < amplitudes.max() <= 0.5
    for start, duration, amplitude in gusts[:20]:
        assert schedule.skew(start + duration) == pytest.approx(amplitude)
        assert schedule.skew(start + duration * 4 / 3, lag=1 / 3) == pytest.approx(amplitude)


def test_a_time_looks_the_same_whatever_was_looked_up_before():
    travelled = GustSchedule(PulseSettings(), seed=1)
    travelled.skew(DAY)
    assert travelled.skew(5.3, 0.5) == GustSchedule(PulseSettings(), seed=1).skew(5.3, 0.5)


@pytest.mark.parametrize("start", [0.0, DAY])
@pytest.mark.parametrize("period", [None, 0.7, 3.0])
def test_nothing_jumps_now_or_after_a_day(start, period):
    wind, samples = wind_at(0, period), []
    for time in start + np.arange(0, 8, 1 / 240):
        wind.clock.time = time
        samples.append([wind.skew(), wind.skew(2 / 3), wind.gust(1, 2), *wind.swing(), *wind.circle()])
    # The fastest smooth motion here is the gust field in a 0.7 s loop, which bends by 0.004 a sample.
    assert np.abs(np.diff(samples, 2, axis=0)).max() < 5e-3
    assert np.ptp(samples, axis=0)[:3].min() > 0.15


@pytest.mark.parametrize("period", [0.7, 2.0, 11.3])
def test_a_loop_closes_exactly(period):
    first, last = wind_at(0.0, period), wind_at(period, period)
    assert first.uniforms() == last.uniforms()
    assert first.skew(2 / 3) == pytest.approx(last.skew(2 / 3))


@pytest.mark.gl
@pytest.mark.parametrize("time", [0.0, 3.7, DAY])
def test_the_glsl_form_matches(tmp_path, time):
    (tmp_path / "wind.vert").write_text(
        '#include "common/frame.glsl"\nin vec2 in_place;\nout vec3 v_wind;\n'
        "void main() { v_wind = vec3(wind_velocity(in_place), wind_gust(in_place)); gl_Position = vec4(0); }"
    )
    wind = wind_at(time, direction=math.degrees(1), strength=1.7)
    places = np.random.default_rng(0).uniform(-40, 40, (200, 2)).astype(np.float32)
    (tmp_path / "wind.frag").write_text("out vec4 color; void main() { color = vec4(1); }")
    device = Device(headless_context())
    with device.context.current():
        gpu = Resources(device)
        device.use(gpu.target((1, 1)))
        program = Programs(device, [tmp_path, SHADERS]).get(gpu, "wind.vert", "wind.frag")
        geometry = gpu.geometry((gpu.buffer(places), "2f", "in_place"))
        result = program.read_back(geometry, "v_wind", vertices=len(places), **wind.uniforms())
        gpu.release()
    expected = [(*wind.velocity(*place), wind.gust(*place)) for place in places.tolist()]
    assert result == pytest.approx(np.array(expected), abs=2e-4)
