import numpy as np
import pytest
from PIL import Image

import tussock
from support.stages import driven, runtime_of
from tussock.layers.painted.atlas_texture import AtlasTexture
from tussock.layers.painted.gust_tweens import GustTweens
from tussock.motion.gusts import GustSchedule, PulseSettings
from tussock.stage.config import CaptureOptions

SIZE = (160, 90)
DAY = 86400.0


@pytest.fixture
def grass():
    with tussock.Stage("grass", SIZE) as stage:
        yield stage


@pytest.mark.parametrize("period", [None, 3.0])
def test_the_tweens_play_the_closed_form_in_any_order(period):
    schedule, tweens = GustSchedule(PulseSettings(), seed=4, period=period), GustTweens(3, 1 / 3)
    times = np.concatenate([np.arange(0, 12, 0.07), DAY + np.arange(0, 4, 0.11), np.arange(6, 0, -0.13)])
    for time in times.tolist():
        expected = [schedule.skew(time, strip / 3) for strip in range(3)]
        assert tweens.skews(schedule, time) == pytest.approx(expected, abs=1e-8)


@pytest.mark.parametrize("start", [0.0, DAY])
def test_the_skew_never_jumps(start):
    schedule, tweens = GustSchedule(PulseSettings(), seed=1), GustTweens(3, 1 / 3)
    skews = np.array([tweens.skews(schedule, start + frame / 60) for frame in range(900)])
    # The steepest pulse is 0.5 sin²(πt), whose slope reaches π/2 and whose curvature π².
    assert np.abs(np.diff(skews, axis=0)).max() * 60 <= np.pi / 2
    assert np.abs(np.diff(skews, 2, axis=0)).max() * 3600 <= 2 * np.pi**2
    assert skews.min() >= 0 and 0.3 < skews.max() <= 0.5


@pytest.mark.gl
def test_the_shader_slides_each_top_edge_and_nothing_else(grass):
    for name in ("shortest", "longest"):
        grass.set(f"wind.pulse.{name}", 0.75)
    grass.set("wind.pulse.variety", 0)
    grass.set("grass.bank", 0)
    for time in (0.6, DAY + 0.6):
        grass.seek(time)
        arrays = grass.probe()["grass"]
        for strip, (rest, moved) in enumerate(
            zip(*(np.split(arrays[k], 3) for k in ("rest", "moved")), strict=True)
        ):
            skew = -0.5 * np.sin(np.pi * (0.6 - 0.25 * strip) / 1.5) ** 2
            expected = rest + np.outer(skew * (rest[:, 1] - rest[:, 1].min()), (1, 0, 0))
            assert moved == pytest.approx(expected, abs=1e-5)
    grass.set("wind.strength", 0)
    arrays = grass.probe()["grass"]
    assert arrays["moved"] == pytest.approx(arrays["rest"], abs=1e-6)


@pytest.mark.gl
def test_a_frame_does_not_depend_on_the_times_and_sizes_before_it(grass):
    grass.seek(2.5)
    first = grass.frame()
    for time, size in ((DAY, (64, 200)), (1.0, (400, 100)), (2.5, SIZE)):
        grass.size = size
        grass.seek(time)
        last = grass.frame()
    assert (first == last).all()
    assert runtime_of(grass).device.bytes_uploaded == 0


@pytest.mark.gl
def test_no_gap_shows_in_any_window_shape_place_or_gale(grass):
    grass.set("render.background", "#ff00ff")
    grass.set("wind.strength", 3)
    for size, pan in (
        (SIZE, 0),
        ((60, 160), 0),
        ((320, 60), 0),
        (SIZE, 9),
        (SIZE, -137),
        (SIZE, 1000),
        ((1, 1), 0),
    ):
        grass.size = size
        grass.set("camera.pan", (pan, 0))
        grass.seek(grass.time + 0.7)
        red, green, blue, _ = np.moveaxis(grass.frame().astype(int), 2, 0)
        assert (np.minimum(red, blue) - green).max() < 80, (size, pan)


@pytest.mark.gl
def test_outlines_leave_out_nothing_that_is_painted(grass, monkeypatch):
    grass.size = (480, 270)
    trimmed = grass.frame().astype(int)
    monkeypatch.setattr(
        AtlasTexture, "skyline", lambda self, region, columns: np.full(columns, region.corners()[1, 1])
    )
    monkeypatch.setattr("tussock.layers.painted.grass._MARGIN", 0.77)
    with tussock.Stage("grass", grass.size) as whole:
        assert np.abs(whole.frame() - trimmed).max() <= 3


@pytest.mark.gl
def test_a_very_wide_window_keeps_sky_and_grass(grass):
    grass.size = (160, 45)
    red, green, blue, _ = np.moveaxis(grass.frame().astype(int), 2, 0)
    assert (blue > green)[:8].mean() > 0.4 and (green > np.maximum(red, blue))[-8:].mean() > 0.9


@pytest.mark.gl
def test_a_loop_closes():
    with driven("grass", SIZE, capture=CaptureOptions(loop=3.0)) as stage:
        frames = [stage.seek(time) or stage.frame().astype(int) for time in (0, 3, 3 - 1e-4, 1)]
    assert (frames[0] == frames[1]).all()
    assert np.abs(frames[0] - frames[2]).mean() < 0.1 < np.abs(frames[0] - frames[3]).mean()


@pytest.mark.gl
def test_another_seed_combines_the_drawings_differently(grass):
    grass.set("wind.strength", 0)
    before = grass.frame()
    grass.set("seed", 7)
    assert (before != grass.frame())[-20:].mean() > 0.5


@pytest.mark.gl
def test_a_rotated_trimmed_straight_alpha_region_on_a_second_page(tmp_path):
    upright = np.random.default_rng(0).integers(256, size=(4, 6, 4), dtype=np.uint8)
    page = np.zeros((16, 8, 4), np.uint8)
    page[3:9, 2:6] = np.rot90(upright)
    Image.fromarray(page).save(tmp_path / "used.png")
    region = "  rotate: true\n  xy: 2, 3\n  size: 6, 4\n  orig: 8, 8\n  offset: 1, 2\n  index: -1\n"
    pages = (
        f"\n{name}.png\nformat: RGBA8888\nfilter: Nearest,Nearest\n{name}\n{region}"
        for name in ("absent", "used")
    )
    (tmp_path / "old.atlas").write_text("".join(pages))
    scene = tmp_path / "scene.toml"
    scene.write_text(
        'camera = { width = 8, center = [4, 4] }\nrender.background = "#000"\n'
        '[[layer]]\nkind = "hills"\natlas = "old.atlas"\npicture = "used"\nwidth = 8\n'
    )
    with tussock.Stage(scene, (8, 8)) as stage:
        expected = np.zeros((8, 8, 3))
        expected[2:6, 1:7] = upright[..., :3] * (upright[..., 3:] / 255)
        assert np.abs(stage.frame()[..., :3] - expected).max() <= 1
        with pytest.raises(tussock.TussockError, match="did you mean 'used'"):
            stage.set("hills.picture", "usde")
        Image.fromarray(page[:4]).save(tmp_path / "used.png")
        assert "lies off its page" in stage.reload()[0]
