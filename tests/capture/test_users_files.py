"""A file that the user did not name is replaced only if Tussock wrote it."""

import shutil

import pytest
from PIL import Image

from support.meshes import PALM
from tussock import TussockError, spine
from tussock.capture.references import Outcome
from tussock.capture.report import clear_report, write_report
from tussock.paths import ASSETS

CLIP = "--duration", 1, "--fps", 2, "--size", "16x16"
OWN_ATLAS = "a.png\n\tsize: 8, 8\n\tfilter: Nearest, Nearest\nleaf\n\tbounds: 0, 0, 8, 8\n"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "game").mkdir()
    return tmp_path / "game"


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


@pytest.mark.gl
@pytest.mark.parametrize(
    ("name", "text"),
    [("a.json", '{"meta": {"app": "aseprite"}}'), ("a.json", "[1]"), ("a.json", ""), ("a.atlas", OWN_ATLAS)],
)
def test_a_sheet_spares_descriptions_that_it_did_not_write(marker_scene, tussock_command, folder, name, text):
    (folder / name).write_text(text)
    code, _, errors = tussock_command("capture", marker_scene, "-o", folder / "a.png", "--sheet", *CLIP)
    assert (code, contents(folder)) == (2, {name: text.encode()})
    assert f"{name}: this would be replaced" in errors


@pytest.mark.gl
def test_a_sequence_spares_an_artists_frames_unless_a_pattern_names_them(
    marker_scene, tussock_command, folder
):
    Image.new("RGB", (3, 3)).save(folder / "a_0001.png")
    before = contents(folder)
    assert tussock_command("capture", marker_scene, "-o", folder / "a.png", *CLIP)[0] == 2
    assert contents(folder) == before
    assert tussock_command("capture", marker_scene, "-o", folder / "a_%04d.png", *CLIP)[0] == 0
    assert contents(folder)["a_0001.png"] != before["a_0001.png"]


@pytest.mark.gl
@pytest.mark.parametrize("options", [(), ("--sheet",)])
def test_a_capture_replaces_an_earlier_one(marker_scene, tussock_command, folder, options):
    command = "capture", marker_scene, "-o", folder / "ä b.PNG", *CLIP, *options
    assert tussock_command(*command)[0] == 0
    before = contents(folder)
    assert tussock_command(*command, "--size", "32x32")[0] == 0
    assert [name for name, content in contents(folder).items() if content == before[name]] == []


@pytest.mark.gl
@pytest.mark.parametrize("atlas", ["hero.atlas", "art.atlas"])
def test_a_sheets_atlas_never_takes_the_place_of_a_skeletons(marker_scene, tussock_command, folder, atlas):
    for source, name in {
        "sedge.json": "hero-pro.json.txt",
        "sedge.atlas": atlas,
        "sedge.png": "sedge.png",
    }.items():
        shutil.copy(ASSETS / "skeletons" / source, folder / name)
    skeleton, sheet = folder / "hero-pro.json.txt", ("-o", folder / "hero-pro.png", "--sheet", *CLIP)
    before = contents(folder)
    code, _, errors = tussock_command("capture", skeleton, *sheet)
    assert (code, contents(folder)) == (2, before)
    assert "hero-pro.atlas: the scene would take this" in errors
    assert tussock_command("capture", marker_scene, *sheet)[0] == 0
    assert spine.load(skeleton).atlas.page_path(0).name == "sedge.png"


@pytest.mark.parametrize("name", ["index.html", "package.json", "apply_sway.gd"])
def test_an_export_goes_on_round_a_projects_own_page_and_script(tussock_command, folder, name):
    (folder / name).write_text("mine")
    code, output, _ = tussock_command("export", PALM, "-o", folder)
    assert (code, (folder / name).read_text(), (folder / "sway.vert").exists()) == (0, "mine", True)
    assert (f"Kept your own {name}" in output) == (name != "package.json")


@pytest.mark.parametrize("name", ["plant.glb", "sway.vert", "sway.gdshader"])
def test_an_export_stops_at_a_projects_own_plant_or_shader(tussock_command, folder, name):
    shutil.copy(PALM, folder / name)
    code, _, errors = tussock_command("export", PALM, "-o", folder)
    assert (code, contents(folder)) == (2, {name: PALM.read_bytes()})
    assert f"{name}: this would be replaced" in errors


def test_exporting_again_replaces_what_has_not_been_edited(tussock_command, folder):
    command = "export", PALM, "-o", folder
    page, shader = folder / "index.html", folder / "sway.vert"
    tussock_command(*command)
    page.write_bytes(edited := page.read_bytes().replace(b"<title>", b"<title>My "))
    shader.write_bytes(shader.read_bytes().replace(b"\n", b"\r\n"))
    assert tussock_command(*command, "--set", "wind.strength=2.5")[0] == 0
    assert (page.read_bytes(), "WIND_STRENGTH = 2.5;" in shader.read_text()) == (edited, True)
    shader.write_text(shader.read_text().replace("WIND_STRENGTH = 2.5", "WIND_STRENGTH = 2.75"))
    assert (tussock_command(*command)[0], "WIND_STRENGTH = 2.75" in shader.read_text()) == (2, True)


@pytest.mark.parametrize("names", [["frames.json"], ["frame-0.png"], ["index.html", "frames.json"]])
def test_a_report_neither_replaces_nor_clears_other_files(folder, names):
    failure = Outcome("case", "missing", actual=(ASSETS / "skeletons" / "sedge.png").read_bytes())
    for name in names:
        (folder / name).write_text("{}")
    with pytest.raises(TussockError, match="would be replaced"):
        write_report(folder, [failure], "suite", "suite.toml")
    clear_report(folder)
    assert contents(folder) == dict.fromkeys(names, b"{}")


def test_clearing_a_report_leaves_a_page_that_has_taken_its_place(folder):
    write_report(folder, [], "suite", "suite.toml")
    (folder / "index.html").write_text("mine")
    clear_report(folder)
    assert contents(folder) == {"index.html": b"mine"}
