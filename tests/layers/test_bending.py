"""The bending methods, read back from the GPU and held to the published formulas written out in numpy."""

import numpy as np
import pytest

from support.meshes import PALM, Gltf, quad, widest_split
from support.stages import driven, runtime_of
from tussock import Stage
from tussock.formats import load_mesh
from tussock.motion.gusts import GustSchedule, PulseSettings
from tussock.motion.wind import Wind
from tussock.paths import SHADERS
from tussock.stage.config import CaptureOptions

pytestmark = pytest.mark.gl
METHODS = ("skew", "uv", "distance", "color")
SIZE = (160, 90)


@pytest.mark.parametrize(
    ("include", "expression", "expected"),
    [
        ("color", "vec4(swinging_wind(0.75, vec3(0.85, 0.075, 0.4)), 0)", (0.57939, 0.05112, 0.27266, 0)),
        ("color", "smooth_triangle(vec4(0, 0.125, 0.25, 0.5))", (0, 0.15625, 0.5, 1)),
        ("color", "detail_waves(fract(DETAIL_FREQUENCIES), 0.0, 0.0).xyxy", (0.94942, 1.36775) * 2),
        ("color", "detail_waves(vec4(0), 1.0, 1.0).xyxy", (0.94942, 1.36775) * 2),
        ("uv", "vec4(circling_wind(4.0, 0.1), 0)", (-0.07568, 0, -0.06536, 0)),
        ("uv", "vec4(bend_uv(vec3(0, 1, 0), 0.5, vec3(0.1, 0, 0), 3.0, 1.0), 0)", (0.15, 1, 0, 0)),
        (
            "distance",
            "vec4(bend_distance(vec3(0, 2, 0), vec2(1, 0), 0.1), bend_curve(0.2))",
            (0.60401, 1.90661, 0, 0.6336),
        ),
        ("distance", "vec4(bend_distance(vec3(0), vec2(1, 0), 0.1), 0)", (0, 0, 0, 0)),
        ("skew", "vec4(bend_skew(vec3(1, 2, 0), vec2(-0.5, 0)), skew_pulse(0.4, 0.8))", (0, 2, 0, 0.5)),
    ],
)
def test_each_include_stands_alone_and_gives_the_check_values(
    call_glsl, tmp_path, include, expression, expected
):
    text = (SHADERS / "lib" / f"bend_{include}.glsl").read_text("utf-8")
    assert "#include" not in text
    (shader := tmp_path / "check.glsl").write_text(
        f"{text}\nvec4 check() {{ return {expression}; }}", "utf-8"
    )
    assert call_glsl(shader, "check") == pytest.approx(expected, abs=2e-5)


@pytest.fixture(scope="module")
def bending(tmp_path_factory):
    """A palm for each method, in that method's own wind."""
    layers = (
        f'[[layer]]\nname = "{method}"\nkind = "mesh"\nfile = "builtin:meshes/palm.glb"\n'
        f'method = "{method}"\nposition = [{2.2 * index - 3.3}, 0, 0]\nheight = 3.55\n'
        "sway = { trunk = 0.16, branch = 0.05 }\n"
        for index, method in enumerate(METHODS)
    )
    (scene := tmp_path_factory.mktemp("palms") / "palms.toml").write_text("format = 2\n" + "".join(layers))
    with Stage(scene, (8, 8), seed=1) as stage:
        yield stage


@pytest.fixture
def stage(bending):
    bending.seek(0)
    bending.step()  # forgets any edits that an earlier test made after this
    return bending


def wave(x, frequency):
    triangle = np.abs(2 * ((2 * (frequency * x % 1) - 1 + 0.5) % 1) - 1)
    return triangle**2 * (3 - 2 * triangle)


def at_old_distance(pushed, before):
    return (
        pushed * (np.linalg.norm(before, axis=1) / np.maximum(np.linalg.norm(pushed, axis=1), 1e-12))[:, None]
    )


def expected_positions(method, stage, time):
    """For a wind of strength 1 along +x. Only the gust field and the gust schedule are the product's."""
    mesh, sway = (
        load_mesh(PALM),
        {key: stage.get(f"{method}.sway.{key}") for key in ("trunk", "branch", "leaf")},
    )
    foot, height = np.array(stage.get(f"{method}.position")), stage.get(f"{method}.height")
    p = np.float64(mesh.positions / mesh.positions[:, 1].max())
    y, along = np.maximum(p[:, 1:2], 0), np.array([1.0, 0, 0])
    wind = Wind(runtime_of(stage).playback.scene.settings.wind)
    wind.clock.time = time
    speed = wind.velocity(foot[0], foot[2])[0]
    push = sway["trunk"] * (np.array([0.85, 0.075, 0.4]) * np.sin(0.75 * time) + 0.6 * speed * along)
    lag = 1 - abs(1 - foot @ (0.618, 1, 0.414) % 2)
    if method == "skew":
        p = p + y * along * 3 * sway["trunk"] * GustSchedule(PulseSettings(), 1).skew(time - lag)
    elif method == "uv":
        v = 1 - mesh.uvs[:, 1:]
        root = v[p[:, 1] <= 0.03].max()
        angle = 4 * time - 1.5 * np.pi * lag
        circle = 0.1 * np.array([np.sin(angle), 0, np.cos(angle)])
        p = p + circle * 10 * sway["trunk"] * ((v - root) / (v.max() - root)).clip(0) ** 2
    elif method == "distance":
        p = at_old_distance(p + ((1 + y) ** 4 - (1 + y) ** 2) / 12 * push * (1, 0, 1), p)
    else:
        branch, leaf, trunk, phase = mesh.colors.T[..., None]
        delay = lag + phase
        own = time + p.sum(axis=1, keepdims=True) * (delay + 1)
        flutter, bob = (
            wave(own, 1.975) + wave(own, 0.793),
            wave(time + delay, 0.375) + wave(time + delay, 0.193),
        )
        way = 2 * np.abs(2 * ((3 * p[:, [1, 2, 0]] + 2 * p[:, [2, 0, 1]]) % 1) - 1) - 1
        p = p + speed * (
            (flutter - 1) * leaf * sway["leaf"] * way + (bob - 1) * branch * sway["branch"] * (0.5, 1, 0)
        )
        p = at_old_distance(p + trunk * push, p)
    return foot + height * p


@pytest.mark.parametrize("time", [1.0, 6.3, 86401.2])
def test_each_method_matches_numpy_and_keeps_its_roots(stage, time):
    stage.seek(time)
    for method, arrays in stage.probe().items():
        rest, moved = arrays["rest"], arrays["moved"]
        np.testing.assert_allclose(moved, expected_positions(method, stage, time), atol=2e-5, err_msg=method)
        assert np.abs(moved - rest).max() > 0.003, method
        assert np.abs(moved - rest)[rest[:, 1] < rest[:, 1].min() + 1e-3].max() < 1e-4, method
        assert widest_split(rest, moved) == 0, method


def test_calm_is_the_rest_pose(stage):
    stage.set("wind.strength", 0)
    stage.seek(1.0)
    found = stage.probe()
    assert list(found) == list(METHODS)
    for arrays in found.values():
        np.testing.assert_allclose(arrays["moved"], arrays["rest"], atol=1e-6)


def test_normals_follow_the_bend(stage):
    stage.set("wind.strength", 2.5)
    stage.set("color.sway.leaf", 0)
    stage.set("color.sway.branch", 0)
    stage.seek(2.6)
    mesh = load_mesh(PALM)
    trunk = mesh.triangles[(mesh.uvs[mesh.triangles, 0] < 0.25).all(axis=1)]

    def face_normals(points):
        normals = np.cross(*np.diff(points[trunk], axis=1).transpose(1, 0, 2))
        return normals / np.linalg.norm(normals, axis=1, keepdims=True)

    for method, arrays in stage.probe().items():
        true_turn = face_normals(arrays["moved"]) - face_normals(arrays["rest"])
        normals = arrays["normals"] / np.linalg.norm(arrays["normals"], axis=1, keepdims=True)
        turn = (normals - mesh.normals)[trunk].mean(axis=1)
        assert np.linalg.norm(turn - true_turn) < 0.5 * np.linalg.norm(true_turn), method


def test_normals_follow_a_bobbing_branch(tmp_path):
    points, triangles = quad((0, 30, 0), (0, 0, 10), (20, 5, 0))
    facing = np.cross(*np.diff(points[:3], axis=0))
    normals = np.tile(facing / np.linalg.norm(facing), (4, 1))
    paint = np.float32([(x / 20, 0, 0, 1) for x in points[:, 0]])
    path = Gltf(points, triangles, NORMAL=normals, COLOR_0=paint).save(tmp_path / "frond.gltf")
    settings = {
        "colors": "wind",
        "red": "branch",
        "green": "phase",
        "pivot": "0,0,0",
        "yaw": 70,
        "method": "color",
    }
    settings |= {"sway.branch": 0.06, "sway.leaf": 0, "sway.trunk": 0}
    with Stage(path, (8, 8), settings={f"subject.{key}": value for key, value in settings.items()}) as stage:
        found = stage.probe()["subject"]
    before, after, shown = (
        vector / np.linalg.norm(vector)
        for vector in (
            *(np.cross(*np.diff(found[key][:3], axis=0)) for key in ("rest", "moved")),
            found["normals"][1],
        )
    )
    assert np.linalg.norm(shown - after) < 0.1 * np.linalg.norm(after - before)


def test_shadows_move_and_weights_show_as_colour():
    frames = []
    with Stage("bending", SIZE) as stage:
        for time in (1.3, 3.9):
            stage.seek(time)
            frames.append(stage.frame()[..., :3].astype(int))
        stage.set("render.debug", True)
        crowns, weights = (
            each[32:44].reshape(-1, 3) for each in (frames[1], stage.frame()[..., :3].astype(int))
        )
    sand_right_of_the_trunks = np.s_[61:66, 146:]
    assert np.abs(frames[0] - frames[1])[sand_right_of_the_trunks].max() > 30
    magenta = [
        ((red > green + 60) & (blue > green + 30)).mean() for red, green, blue in (crowns.T, weights.T)
    ]
    assert magenta[0] == 0 and magenta[1] > 0.03


def test_a_loop_closes():
    with driven("bending", (16, 9), capture=CaptureOptions(loop=3.0)) as stage:
        start = stage.probe()
        stage.seek(3.0)
        for method, arrays in stage.probe().items():
            np.testing.assert_allclose(arrays["moved"], start[method]["moved"], atol=1e-6)


@pytest.mark.parametrize("method", ["distance", "color"])
def test_separate_instanced_and_merged_draws_agree(method):
    with Stage("batching", (16, 9), settings={"ours.variety": 1, "ours.method": method}) as stage:
        stage.seek(2.2)
        found = stage.probe()
        ours, naive = found["ours"], found["naive"]
        for batching in ("separate", "instanced"):
            stage.set("ours.batching", batching)
            for key in ("rest", "moved"):
                np.testing.assert_allclose(stage.probe()["ours"][key], ours[key], atol=5e-6)
    roots = np.tile(load_mesh(PALM).positions[:, 1] < 1e-3, 5)
    assert np.abs(ours["moved"] - ours["rest"])[roots].max() < 1e-4
    assert np.abs(naive["moved"] - naive["rest"])[roots].max() > 0.15


@pytest.mark.parametrize(("name", "value"), [("subject.sway.trunk", 0.4), ("wind.pulse.amplitude", 0.6)])
def test_an_edit_shows_while_time_stands_still(name, value):
    def moved(stage):
        stage.seek(0.7)
        return stage.probe()["subject"]["moved"]

    method = {"subject.method": "skew"}
    with (
        Stage(PALM, SIZE, settings=method) as edited,
        Stage(PALM, SIZE, settings={**method, name: value}) as new,
    ):
        before = moved(edited)
        edited.set(name, value)
        assert np.array_equal(moved(edited), moved(new))
        assert not np.array_equal(before, moved(new))
