"""Kinds of layer from a user's own Python."""

import shutil
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from tussock import Stage, TussockError

pytestmark = pytest.mark.gl

LAYERS = """from tussock.layers import COVER, Layer, LayerSettings, setting

class WashSettings(LayerSettings):
    red: float = setting(0.2, "How red", low=0, high=1, live=True)

class Wash(Layer[WashSettings]):
    Settings = WashSettings

    def setup(self):
        self.paint = self.program("common/fullscreen.vert", "wash.frag")
        self.cover = self.gpu.geometry(vertices=3)

    def draw(self, frame):
        self.paint.draw(self.cover, COVER, u_red=self.settings.red)

LAYERS = {"wash": Wash}
"""
SHADER = '#include "common/output.glsl"\nuniform float u_red;\nvoid main() { emit(vec4(u_red, 0, 0, 1)); }'
TWEEN = '[[tween]]\ntarget = "wash.red"\nto = 1\nduration = 2\nease = "linear"\n'
STATE = "simulated = True\n    def snapshot(self): return"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (tmp_path / "code").mkdir()
    (tmp_path / "code/mine.py").write_text(LAYERS)
    (tmp_path / "code/wash.frag").write_text(SHADER)
    (tmp_path / "scene.toml").write_text('[[layer]]\nkind = "wash"\n')
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_its_settings_are_checked_and_tweened_and_its_shader_reloads(folder):
    (folder / "scene.toml").write_text('[[layer]]\nkind = "wash"\n' + TWEEN)
    with Stage("scene.toml", (4, 4), layers="code/mine.py") as stage:
        stage.seek(1)
        assert stage.frame()[0, 0].tolist() == [153, 0, 0, 255]
        (folder / "code/wash.frag").write_text(SHADER.replace("u_red, 0, 0", "0, u_red, 0"))
        assert stage.reload() == []
        assert stage.frame()[0, 0].tolist() == [0, 153, 0, 255]
        with pytest.raises(TussockError, match="less than or equal to 1"):
            stage.set("wash.red", 2)
    with pytest.raises(TussockError, match=r"scene.toml:2: no kind of layer called 'wash'.*--layers"):
        Stage("scene.toml")


def test_commands_take_it(folder, tussock_command):
    own = "--layers", "code/mine.py"
    assert "wash.red = 0.2" in tussock_command("settings", "scene.toml", *own)[1]
    assert tussock_command("capture", "scene.toml", "-o", "a.png", "--set", "wash.red=1", *own)[0] == 0
    assert np.asarray(Image.open("a.png"))[0, 0, :3].tolist() == [255, 0, 0]
    (folder / "suite.toml").write_text('[[case]]\nname = "a"\ntarget = "scene.toml"\nsize = [4, 4]')
    assert [tussock_command("check", *more)[0] for more in (["--update", *own], own, [])] == [0, 0, 2]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("class Wash(", "clas Wash(", "mine.py:6: SyntaxError"),
        ("import COVER", "import CUVER", "mine.py:1: ImportError"),
        ("high=1", "top=1", "mine.py:4: TypeError"),
        ("vertices=3", "corners=3", "mine.py:11: TypeError"),
        ("settings.red", "settings.rde", "mine.py:14: AttributeError"),
        ("draw(self, frame)", "draw(self)", "mine.py:13: TypeError"),
        ('"wash.frag"', '"wsah.frag"', "mine.py:10: no shader called"),
        ("setting(0.2", "setting(7.0", r"mine.py:4: .*less than or equal"),
        (": Wash}", ": WashSettings}", "mine.py:16: 'wash': a kind is a name and a subclass of Layer"),
        ("u_red=", "u_redd=", "mine.py:13: the shader has no uniform called 'u_redd'; did you mean 'u_red'"),
        ("u_red=self.settings.red", "u_red=()", "mine.py:13: the uniform u_red was given too few"),
        ("vertices=3", "(self.gpu.buffer([0.0] * 8), '3f', 'in_a')", "mine.py:11: .*not whole rows of '3f'"),
        ("vertices=3", "(self.gpu.buffer([0.0] * 6), 'vec2', 'in_a')", "mine.py:11: the layout 'vec2' needs"),
        ("vertices=3", "(self.gpu.buffer([0] * 6), '2f', 'in_a')", "mine.py:11: .*holds integers"),
        ("def draw", "def tick", "mine.py:13: Wash.tick would never run"),
        ("def draw(self, frame):", f"{STATE} {{'n': 0}}\n    def other():", "mine.py:14: .*numpy arrays"),
        ("LAYERS =", "KINDS =", "mine.py:1: this file needs a dictionary"),
    ],
)
def test_a_mistake_gets_its_file_and_line(folder, old, new, message):
    (folder / "code/mine.py").write_text(LAYERS.replace(old, new))
    with (
        pytest.raises(TussockError, match=message),
        Stage("scene.toml", (4, 4), layers="code/mine.py") as stage,
    ):
        stage.frame()


@pytest.mark.parametrize("corners", ["[[-1, -1], [3, -1], [-1, 3.0]]", "np.array([-1, -1, 3, -1, -1, 3.0])"])
def test_a_buffer_takes_a_list_or_numpys_own_floats(folder, corners):
    text = LAYERS.replace("vertices=3", f"(self.gpu.buffer({corners}), '2f', 'in_a')")
    (folder / "code/mine.py").write_text("import numpy as np\n" + text.replace("common/fullscreen", "wash"))
    (folder / "code/wash.vert").write_text("in vec2 in_a;\nvoid main() { gl_Position = vec4(in_a, 0, 1); }")
    with Stage("scene.toml", (4, 4), layers="code/mine.py") as stage:
        assert (stage.frame() == [51, 0, 0, 255]).all()


def test_each_file_has_its_own_neighbours_and_may_defer_its_annotations(folder):
    for name, red in (("one", 0.2), ("two", 0.4)):
        shutil.copytree(folder / "code", folder / name)
        (folder / name / "wash_tone.py").write_text(f"RED = {red}")
        text = "from __future__ import annotations\nfrom wash_tone import RED\nfrom typing import Literal\n"
        text += LAYERS.replace(
            "red: float = setting(0.2", "way: Literal['a'] = 'a'\n    red: float = setting(RED"
        )
        (folder / name / "mine.py").write_text(text)
        with Stage("scene.toml", (4, 4), layers=f"{name}/mine.py") as stage:
            assert stage.frame()[0, 0, 0] == round(255 * red)


def test_a_file_that_it_leaves_open_is_flushed_when_the_command_ends(tmp_path):
    (tmp_path / "layers.py").write_text(f'log = open("log.txt", "w")\nlog.write("kept")\n{LAYERS}')
    command = [sys.executable, "-m", "tussock", "settings", "grass", "--layers", "layers.py"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    assert (tmp_path / "log.txt").read_text() == "kept"
