import random
from pathlib import Path

import pytest
from PIL import Image

from support.workbench import edit, write_bench_files
from tussock import Stage
from tussock.gpu.source import Source
from tussock.paths import SHADERS
from tussock.scene.uniforms import declarations, describe, own_uniforms, unknown_uniforms
from tussock.stage.stage import production_of


def declared(text):
    return [found for _, found in declarations(Source(Path(), text.split("\n")))]


@pytest.mark.parametrize(
    ("comment", "expected"),
    [
        ("// 0..2 How bright", (0, 2, "How bright")),
        ("// How bright, -1.5 to .5", (-1.5, 0.5, "How bright")),
        ("/* [1e-2, 10] */", (0.01, 10, "")),
        ("// range: 5 .. 1", (1, 5, "")),
        ("// How bright", (0, 6, "How bright")),
        ("// 3..3", (0, 6, "3..3")),
        ("", (0, 6, "")),
    ],
)
def test_a_range_comes_from_the_comment(comment, expected):
    (found,) = declared(f"uniform float u_x = 3.0;  {comment}")
    uniform = describe(found, 3.0)
    assert (uniform.low, uniform.high, uniform.about) == expected


def test_declarations_as_people_write_them():
    text = "// 0..4\nuniform highp vec2 u_a = vec2(sin(1.0), PI), u_b;\n"
    text += "// uniform float u_no;\nuniform int u_c[3];"
    assert declared(text) == [("u_a", "vec2", "0..4", True), ("u_b", "vec2", "0..4", False)]


def test_damaged_declarations_never_raise():
    rng = random.Random(1)
    for _ in range(500):
        letters = list("uniform vec3 u_tint = vec3(1.0, 0.5, 0.2), u_b; // -1e3..2.5 a colour")
        for _ in range(3):
            letters[rng.randrange(len(letters))] = rng.choice(["", "(", ",", ".", "9e999", ";", "=", "\n"])
        for found in declared("".join(letters)):
            uniform = describe(found, (1.0, float("nan"), 0.0))
            assert uniform.low < uniform.high < float("inf")


@pytest.mark.gl
def test_only_what_the_user_adds_to_a_layers_shader_is_theirs(tmp_path):
    from tussock.paths import SHADERS

    (tmp_path / "mine.vert").write_text((SHADERS / "scenery/motes.vert").read_text())
    edit(tmp_path / "mine.vert", "void main() {", "uniform float u_lift;\nvoid theirs() {")
    with (tmp_path / "mine.vert").open("a") as file:
        file.write("void main() { theirs(); gl_Position.y += u_lift; }\n")
    layer = 'kind = "motes"\nvertex_shader = "mine.vert"\nuniforms = { u_lfit = 1 }'
    (tmp_path / "scene.toml").write_text(f"[[layer]]\n{layer}\n")
    with Stage(tmp_path, (16, 9)) as stage:
        stage.frame()
        motes = production_of(stage).playback.cast.layers["motes"]
        assert [uniform.name for uniform in own_uniforms(motes)] == ["u_lift"]
        assert "did you mean 'u_lift'" in unknown_uniforms(motes)[0]


@pytest.mark.gl
@pytest.mark.parametrize(("blend", "red"), [("over", 102), ("multiply", 51), ("screen", 179)])
def test_a_full_screen_layer_blends_and_its_uniform_is_tweened(tmp_path, blend, red):
    scene = write_bench_files(tmp_path)
    tween = 'target = "glow.uniforms.u_glow"\nfrom = 0\nto = 0.8\nduration = 2\nease = "linear"'
    scene.write_text(f'{scene.read_text()}blend = "{blend}"\n[[tween]]\n{tween}\n')
    with Stage(scene, (16, 9), settings={"render.background": "#808080"}) as stage:
        stage.seek(1.0)
        assert stage.frame()[4, 8, 0] == pytest.approx(red, abs=1)


def test_the_manual_lists_every_standard_uniform():
    root = Path(__file__).resolve().parents[2]
    names = [found.name for found in declared((root / "shaders/common/frame.glsl").read_text())]
    manual = (root / "docs/shaders.md").read_text("utf-8")
    assert len(names) > 10
    assert [name for name in names if f"`{name}`" not in manual] == []


@pytest.mark.gl
def test_a_copy_of_a_built_in_shader_offers_only_what_was_added(tmp_path):
    Image.new("RGBA", (8, 8), "green").save(tmp_path / "fern.png")
    text = (SHADERS / "plant/surface.frag").read_text()
    added = "uniform float u_cut;\nvoid main() {\n    if (u_cut > gl_FragCoord.x) discard;"
    (tmp_path / "plant").mkdir()
    (tmp_path / "plant/surface.frag").write_text(text.replace("void main() {", added))
    with Stage(tmp_path / "fern.png", (8, 8), shaders=tmp_path) as stage:
        stage.frame()
        layer = production_of(stage).playback.cast.layers["subject"]
        assert [uniform.name for uniform in own_uniforms(layer)] == ["u_cut"]
