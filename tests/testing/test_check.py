import html
import json
import re
import shlex
import shutil

import numpy as np
import pytest
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from support.browser import page_after_scripts
from tussock.testing.compare import Tolerance, compare
from tussock.testing.references import References, family_of
from tussock.testing.report import write_report

SUITE = """format = 1

[[case]]
name = "start"
target = "scene.toml"
size = [64, 36]

[[case]]
name = "later"
target = "scene.toml"
size = [64, 36]
time = 2
settings.marker.color = "#fff"
"""
MESA, APPLE = "llvmpipe (LLVM 15.0.6, 256 bits)", "Apple M2"


@pytest.fixture
def check(marker_scene, tussock_command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "suite.toml").write_text(SUITE)
    return lambda *options: tussock_command("check", *options)


@pytest.fixture
def noise():
    pixels = np.random.default_rng(0).integers(90, 200, (360, 640, 4), dtype=np.uint8)
    pixels[..., 3] = 255
    return pixels


def edit(path, old, new):
    path.write_text(path.read_text().replace(old, new))


def test_the_default_tolerance_sees_a_faint_darkening_and_a_small_patch(noise):
    darker, patched, drifted = noise.copy(), noise.copy(), noise.copy()
    darker[..., :3] = noise[..., :3] * 0.97
    patched[50:62, 50:62] = 255, 0, 255, 255
    drifted[..., :3] += 2
    results = [compare(noise, other, Tolerance()).passed for other in (darker, patched, drifted, noise[1:])]
    assert results == [False, False, True, False]


def test_another_family_of_renderer_is_compared_loosely_and_says_so(noise, tmp_path):
    References(tmp_path, "refs", MESA).judge("a", noise, Tolerance(), update=True)
    shifted, broken = np.roll(noise, 1, axis=1), noise.copy()
    broken[:100, :100, :3] = 0
    on_mesa, on_apple = (References(tmp_path, "refs", renderer) for renderer in ("llvmpipe (LLVM 19)", APPLE))
    assert on_mesa.judge("a", shifted, Tolerance()).status == "different"
    assert f"another version of the driver: {MESA}" in on_mesa.judge("a", shifted, Tolerance()).note
    assert on_apple.judge("a", shifted, Tolerance()).status == "passed"
    assert "looser" in on_apple.judge("a", shifted, Tolerance()).note
    on_another_cpu = References(tmp_path, "refs", "llvmpipe (LLVM 15.0.6, 128 bits)")
    assert "looser" in on_another_cpu.judge("a", shifted, Tolerance()).note
    assert on_apple.judge("a", broken, Tolerance()).status == "different"
    assert (
        References(tmp_path, "refs", APPLE, per_renderer=True).judge("a", noise, Tolerance()).status
        == "missing"
    )


def test_a_stored_reference_with_no_alpha_still_tests_its_colours(noise, tmp_path):
    clear, references = noise[:8, :8] * np.uint8([1, 1, 1, 0]), References(tmp_path, ".", MESA)
    Image.fromarray(clear).save(tmp_path / "a.png")
    assert [references.judge("a", now, Tolerance()).failed for now in (clear, clear // 2)] == [False, True]


def test_families():
    renderers = [
        "NVIDIA GeForce RTX 3060/PCIe/SSE2",
        "AMD Radeon Pro 560",
        "Mesa Intel(R) UHD 620",
        "V3D 4.2",
    ]
    assert list(map(family_of, renderers)) == ["nvidia", "amd", "intel", "v3d-4-2"]


@pytest.mark.gl
def test_from_missing_references_to_an_accepted_change(check, tmp_path):
    code, output, _ = check()
    assert (code, "2 missing" in output, "--accept tussock-report" in output) == (1, True, True)
    assert check("--update")[0] == check()[0] == 0
    assert not (tmp_path / "tussock-report").exists()
    start, later = tmp_path / "references/start.png", tmp_path / "references/later.png"
    assert Image.open(later).getpixel((40, 18)) == (255, 255, 255)
    assert Image.open(later).info["Renderer"] in output

    untouched = start.stat().st_mtime_ns
    edit(tmp_path / "suite.toml", "time = 2", "time = 3")
    assert check("--report", "elsewhere")[0] == 1
    edit(tmp_path / "shaders/tint.glsl", "return", "cannot render")
    assert check("--accept", "elsewhere")[0] == 0
    assert Image.open(later).getpixel((46, 18)) == (255, 255, 255)
    code, _, errors = check("--update")
    assert (code, "tint.glsl:3" in errors) == (2, True)

    edit(tmp_path / "shaders/tint.glsl", "cannot render", "return")
    edit(tmp_path / "suite.toml", '"later"', '"renamed"')
    code, output, _ = check("--update")
    assert (code, "1 passed, 1 updated, 1 stale" in output) == (0, True)
    assert (start.stat().st_mtime_ns, later.exists()) == (untouched, True)


@pytest.mark.gl
def test_a_case_has_its_own_tolerance(check, tmp_path):
    check("--update")
    edit(tmp_path / "suite.toml", '"#fff"', '"#f0f0f0"')
    assert check()[0] == 1
    edit(tmp_path / "suite.toml", "time = 2", "time = 2\ntolerance.level = 15")
    assert check()[0] == 0


@pytest.mark.gl
@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"start"', '"../start"', "suite.toml:4: .*names a file"),
        ("format = 1", 'references = "../out"', "suite.toml:1: .*leads outside"),
        ('"later"', '"Start"', "suite.toml:9: two cases"),
        ("time = 2", "tmie = 2", "suite.toml:12: .*did you mean 'time'"),
        ("marker.color", "marker.colour", "suite.toml:13: .*did you mean 'marker.color'"),
    ],
)
def test_a_bad_suite_is_refused_at_its_line(check, tmp_path, old, new, message):
    edit(tmp_path / "suite.toml", old, new)
    code, _, errors = check("--update")
    assert code == 2
    assert re.search(message, errors)


@pytest.mark.gl
def test_a_report_cannot_direct_a_write_outside_the_suites_folder(check, tmp_path):
    check()
    manifest = tmp_path / "tussock-report/frames.json"
    edit(manifest, "references/later.png", "../escaped.png")
    code, _, errors = check("--accept", manifest.parent)
    assert (code, "leads outside" in errors) == (2, True)
    assert not (tmp_path / "references").exists()


def test_the_report_works_offline_in_a_browser(noise, tmp_path):
    references = References(tmp_path, "refs", MESA)
    references.judge("a", noise[:40, :60], Tolerance(), update=True)
    name = '<img src=x onerror="document.title=1">&$cases'
    failure = references.judge("a", noise[40:80, :60], Tolerance())
    failure = type(failure)(**vars(failure) | {"name": name, "note": name})
    page = write_report(tmp_path / "report", [failure], "suite", name)
    assert not re.search(r"""(src|href)=["'](?!data:)|url\(|@import""", page.read_text())

    page.write_text(
        page.read_text()
        + """<script>onload = () => {
        const find = (selector) => document.querySelector(selector);
        const seen = {name: find(".case b").textContent, title: document.title};
        seen.widths = [...document.images].map((image) => image.naturalWidth);
        find("button[data-view=wipe]").click();
        find("input").value = 25;
        find("input").dispatchEvent(new Event("input"));
        seen.clip = getComputedStyle(find(".actual div")).clipPath;
        seen.stacked = find(".actual img").x === find(".expected img").x;
        find("button[data-view=flicker]").click();
        seen.animation = getComputedStyle(find(".actual")).animationName;
        document.body.textContent = JSON.stringify(seen);
        }</script>"""
    )
    body = re.search(r"<body>(.*)</body>", page_after_scripts(page, tmp_path / "profile"), re.DOTALL)
    assert json.loads(html.unescape(body[1])) == {
        "name": name,
        "title": f"Image tests: {name}",
        "widths": [60, 60, 60],
        "clip": "inset(0px 0px 0px 25%)",
        "stacked": True,
        "animation": "flicker",
    }


@pytest.mark.gl
def test_pictures_that_differ_keep_their_exit_code_when_no_report_can_be_written(check, tmp_path):
    (tmp_path / "tussock-report").write_text("in the way")
    code, _, errors = check()
    assert code == 1
    assert "No report" in errors


@pytest.mark.gl
def test_an_accent_names_the_same_reference_however_it_is_encoded(check, tmp_path):
    suite = tmp_path / "suite.toml"
    suite.write_text(suite.read_text().replace('"start"', '"de\u0301but"'), "utf-8")
    assert check("--update")[0] == 0
    assert (tmp_path / "references" / "d\u00e9but.png").exists()


def pictures(folder):
    return {
        file: file.read_bytes() for file in folder.rglob("*.png") if "report" not in str(file.parent.name)
    }


@pytest.mark.gl
@pytest.mark.parametrize("is_ours", [False, True])
def test_no_reference_replaces_art_that_a_later_case_reads(check, tmp_path, is_ours):
    check("--update")
    if not is_ours:
        Image.new("RGB", (4, 4), "teal").save(tmp_path / "references/start.png")
    edit(tmp_path / "scene.toml", "width = 16", "width = 8")
    sprite = '[[case]]\nname = "z"\ntarget = "references/start.png"\nsize = [8, 8]\n'
    (tmp_path / "suite.toml").write_text(SUITE + sprite)
    art = (tmp_path / "references/start.png").read_bytes()
    assert check()[0] == 1
    for options in (("--accept", "tussock-report"), ("--update",)):
        code, _, errors = check(*options)
        assert (code, "start.png: the run reads this file" in errors) == (2, True)
    assert (tmp_path / "references/start.png").read_bytes() == art


def test_only_a_reference_of_ours_is_updated(noise, tmp_path):
    references, label = References(tmp_path, ".", MESA), PngInfo()
    label.add_text("Renderer", MESA)
    Image.fromarray(noise[:8, :8]).save(tmp_path / "art.png")
    Image.fromarray(noise[:8, :8]).save(tmp_path / "first_release.png", pnginfo=label)
    names = "art", "first_release"
    outcomes = [references.judge(name, noise[:9, :9], Tolerance(), update=True) for name in names]
    assert [outcome.status for outcome in outcomes] == ["error", "updated"]
    assert [Image.open(tmp_path / f"{name}.png").width for name in names] == [8, 9]


@pytest.mark.gl
@pytest.mark.parametrize("more", ["", "transparent = true\n"])
def test_a_blank_frame_replaces_no_reference_that_shows_something(check, tmp_path, more):
    edit(tmp_path / "suite.toml", "size =", more + "size =")
    check("--update")
    before = pictures(tmp_path)
    edit(tmp_path / "shaders/tint.glsl", "return color", "return 0.0 * color")
    assert check()[0] == 1
    for options in (("--accept", "tussock-report"), ("--update",)):
        code, _, errors = check(*options)
        assert (code, "blank" in errors, pictures(tmp_path)) == (2, True, before)
    shutil.rmtree(tmp_path / "references")
    assert check("--update")[0] == 0


@pytest.mark.gl
def test_an_old_report_does_not_replace_newer_references(check, tmp_path):
    check("--report", "old-report")
    assert check("--accept", "old-report")[0] == check("--accept", "old-report")[0] == 0
    edit(tmp_path / "suite.toml", "time = 2", "time = 3")
    check("--update")
    before = pictures(tmp_path)
    code, _, errors = check("--accept", "old-report")
    assert (code, "later.png: this has changed since" in errors, pictures(tmp_path)) == (2, True, before)


@pytest.mark.gl
def test_a_report_is_accepted_for_its_own_suite_or_a_copy_and_no_other(check, tmp_path, tmp_path_factory):
    other = shutil.copytree(tmp_path, tmp_path_factory.mktemp("copy") / "it's").rename(tmp_path / "it's")
    shutil.copy(tmp_path / "suite.toml", tmp_path / "second.toml")
    check(other, "--report", "out/report")
    assert check("--accept", "out/report")[0] == check("second.toml", "--accept", "out/report")[0] == 2
    assert pictures(tmp_path) == {}
    advice = re.search("<code>(.*?)</code>", (tmp_path / "out/report/index.html").read_text())[1]
    assert check(*shlex.split(html.unescape(advice))[2:])[0] == 0
    assert {file.parent for file in pictures(tmp_path)} == {other / "references"}

    shutil.copytree(tmp_path / "out/report", tmp_path / "tussock-report")  # as if downloaded from CI
    edit(tmp_path / "side.txt", "2", "3")
    assert check("--accept", "tussock-report")[0] == 2
    edit(tmp_path / "side.txt", "3", "2")
    (tmp_path / "suite.toml").write_bytes(SUITE.replace("\n", "\r\n").encode())
    assert check("--accept", "tussock-report")[0] == check()[0] == 0
