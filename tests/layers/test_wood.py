"""Many copies of a plant: culling, levels of detail and shadow cascades."""

import shutil

import numpy as np
import pytest

from support.stages import runtime_of
from tussock import Stage, TussockError
from tussock.gpu.program import Program
from tussock.layers.plants import plant_renderer
from tussock.paths import SHADERS

pytestmark = pytest.mark.gl

PALM = 'kind = "mesh"\nfile = "builtin:meshes/palm.glb"\n'
FLOOR = '[[layer]]\nkind = "floor"\nradius = 900\ngrid = 0\n'
BEHIND = [[x, 0, 900] for x in range(200)]  # enough to count as many, and never in view
PILLAR = "v -1 0 -1\nv 1 0 -1\nv 1 0 1\nv -1 0 1\nv -1 9 -1\nv 1 9 -1\nv 1 9 1\nv -1 9 1\n"
PILLAR += "f 1 5 6 2\nf 2 6 7 3\nf 3 7 8 4\nf 4 8 5 1\nf 5 8 7 6\n"


def write(folder, layer, copies, more=""):
    (folder / "pillar.obj").write_text(PILLAR)
    places = f"copies = {copies}" if "mesh" in layer else f"at = {[[x, z] for x, _, z in copies]}"
    head = 'format = 2\ncamera.kind = "orbit"\n[[layer]]\nname = "wood"\nheight = 9\n'
    (folder / "wood.toml").write_text(f"{head}{layer}{places}\n{more}")
    return folder / "wood.toml"


def pillars(folder, copies):
    return write(folder, 'kind = "mesh"\nfile = "pillar.obj"\nup = "y"\nmethod = "distance"\n', copies, FLOOR)


def square(side, gap=6):
    return [[gap * (x - side / 2 + 0.5), 0, gap * (z - side / 2 + 0.5)] for x, z in np.ndindex(side, side)]


def test_ten_times_the_trees_are_not_twice_the_triangles(tmp_path, monkeypatch):
    drawn, totals = [], []

    def count(self, uniforms, geometry, state, instances, vertices, first):
        drawn.append(instances * (vertices or 0))

    monkeypatch.setattr(Program, "draw_with", count)
    for side in (32, 100):
        with Stage(write(tmp_path, PALM, square(side)), (640, 360)) as stage:
            stage.frame()
        totals.append(sum(drawn))
        drawn.clear()
    assert totals[0] < totals[1] < 2 * totals[0]


RECEDING = {
    "unweighted": PALM + 'method = "distance"\n',
    "grown": 'kind = "trees"\nspecies = "builtin:plants/beech.toml"\n',
}


@pytest.mark.parametrize("name", [*RECEDING, "aspen", "pine"])
def test_a_tree_keeps_its_bulk_and_never_pops_as_it_recedes(name, tmp_path, request):
    """It is told that it shrinks, but stays one size in the picture, so only its detail changes."""
    if not (layer := RECEDING.get(name)):
        layer = f"kind = 'mesh'\nfile = '{request.getfixturevalue('reference')}/foliage/ez-tree/{name}.glb'\n"
    settings = {
        "wind.strength": 3,
        "light.shadows": False,
        "camera.target": (0, 4.5, 0),
        "camera.distance": 22,
    }
    scene = write(tmp_path, layer, [[0, 0, 0], *BEHIND])
    with Stage(scene, (96, 96), settings=settings, transparent=True) as stage:
        stage.seek(2)
        stage.frame()
        wood = runtime_of(stage).playback.stack.layers["wood"]
        visible = (wood._plant if "mesh" in layer else wood._renderers[1][0])._visible
        measure, shapes = visible._measure, []
        for step, pixels in enumerate(np.geomspace(100, 30, 70)):
            visible._measure = lambda *seen, pixels=pixels: (measure(*seen)[0], np.full(201, pixels))
            stage.set("camera.yaw", 1e-6 * (step + 1))
            shapes.append(stage.frame()[..., 3] > 0)
    areas = np.sum(shapes, axis=(1, 2))
    changes = np.sum(np.diff(shapes, axis=0), axis=(1, 2)) / areas[0]
    assert np.sum(shapes[0] != shapes[-1]) > 0.25 * areas[0]
    assert changes.max() < 2.5 * np.median(changes)  # a pop would be tens of times
    assert areas / areas[0] == pytest.approx(1, abs=0.3)


def test_culling_changes_no_pixel_and_no_probed_vertex(tmp_path):
    settings = {"camera.pitch": 35, "wind.strength": 3, "light.time_of_day": 17}
    found = []
    for batching in ("instanced", "separate"):  # the second draws every copy
        scene = pillars(tmp_path, square(16, 12))
        with Stage(scene, (160, 90), settings=settings | {"wood.batching": batching}) as stage:
            frames = []
            for yaw in (0, 130, 250):
                stage.set("camera.yaw", yaw)
                frames.append(stage.frame().astype(int))
            found.append((np.array(frames), stage.probe()["wood"]["moved"]))
    (culled, moved), (whole, all_moved) = found
    assert (np.abs(culled - whole).max(axis=3) > 8).mean() < 0.002
    assert np.ptp(whole[..., 0]) > 60  # there are shadows, though hardly a pillar is in view
    assert moved == pytest.approx(all_moved, abs=1e-4)


def looking_down(folder, side, **more):
    """At the edge of a pillar's shadow, which runs along z at x = 7."""
    settings = {"light.heading": 90, "wind.strength": 0, "camera.pitch": 89, "camera.distance": 2}
    return Stage(
        pillars(folder, square(side, 12)),
        (200, 200),
        settings=settings | {"camera.target": (7, 0, 2)},
        **more,
    )


def blur(stage):
    """Pixels across the edge."""
    row = stage.frame()[100, :, 0].astype(float)
    share = (row - row.min()) / np.ptp(row)
    return np.sum((share > 0.1) & (share < 0.9))


def test_a_shadow_is_as_sharp_among_ten_thousand_as_among_four(tmp_path):
    with looking_down(tmp_path, 2) as few, looking_down(tmp_path, 100) as many:
        assert blur(many) <= blur(few) + 1 < 8


def test_a_shadow_stays_put_as_the_camera_slides_along_it(tmp_path):
    with looking_down(tmp_path, 30) as stage:
        edges = []
        for step in range(8):
            x = 7 + 0.0137 * step
            stage.set("camera.target", (x, 0, 2))
            rows = stage.frame()[90:110, :, 0].mean(axis=0)
            dark = np.sum((rows.max() - rows) / np.ptp(rows))
            edges.append(stage.to_world((dark, 100))[0])
    assert np.ptp(edges) < 0.002  # a quarter of a texel
    assert edges[0] == pytest.approx(7, abs=0.02)


def test_a_shader_that_samples_the_map_itself_gets_one_map(tmp_path):
    own = tmp_path / "mine" / "plant" / "floor.frag"
    own.parent.mkdir(parents=True)
    text = shutil.copy(SHADERS / "plant" / "floor.frag", own).read_text()
    tap = "texture(u_shadow_map, min((u_shadow_matrix * vec4(place, 1.0)).xyz * 0.5 + 0.5, 0.999))"
    own.write_text(text.replace("sunlit_in(cascade, place, up)", tap).replace("blur *= sqrt(cascade.w);", ""))
    with looking_down(tmp_path, 30, shaders=tmp_path / "mine") as stage:
        row = stage.frame()[100, :, 0].astype(int)
    assert row[-1] - row[0] > 40


def test_probing_more_vertices_than_memory_would_hold_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(plant_renderer, "MAX_PROBED_VERTICES", 100)
    with (
        Stage(pillars(tmp_path, square(5)), (8, 8)) as stage,
        pytest.raises(TussockError, match="fewer copies"),
    ):
        stage.probe()
