import ast
import subprocess
import sys

from tussock.paths import PACKAGE, SHADERS

FLOORS = [
    {"errors", "lazy", "paths", "formats", "motion", "gpu"},
    {"plants", "creatures", "spine"},
    {"scene"},
    {"layers"},
    {"stage"},
    {"capture"},
    {"window", "bench"},
    {"cli", "pytest_plugin", "__main__", "__init__"},
]
FLOOR_OF = {part: floor for floor, parts in enumerate(FLOORS) for part in parts}
WITHOUT_OPENGL = ("motion", "plants", "creatures", "spine", "formats")


def imports():
    for path in PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            names = (
                [alias.name for alias in node.names] if isinstance(node, ast.Import | ast.ImportFrom) else []
            )
            for name in [node.module] if isinstance(node, ast.ImportFrom) else names:
                yield path.relative_to(PACKAGE), name.split(".")


def test_imports_run_downwards():
    upwards = [
        (str(path), name)
        for path, name in imports()
        if name[0] == "tussock"
        and name[1:]
        and FLOOR_OF[name[1]] > FLOOR_OF[path.parts[0].removesuffix(".py")]
    ]
    assert upwards == []


def test_the_models_import_no_opengl():
    opengl = [
        str(path)
        for path, name in imports()
        if path.parts[0] in WITHOUT_OPENGL
        and (name[0].startswith("moderngl") or name[:2] == ["tussock", "gpu"])
    ]
    assert opengl == []


def test_exports_are_lazy_and_all_exist():
    script = """
import sys, tussock, tussock.motion
tussock.motion.Tween, tussock.formats.load_palette
assert not {"moderngl", "numba"} & sys.modules.keys()
for package in (tussock.motion, tussock.formats, tussock.spine):
    [getattr(package, name) for name in package.__all__]
assert "moderngl" not in sys.modules
[getattr(tussock, name) for name in tussock.__all__]
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_shaders_are_plain_410_core():
    for path in SHADERS.rglob("*.*"):
        text = path.read_text("utf-8")
        assert "#extension" not in text, path
        assert path.suffix not in (".vert", ".frag") or "#version 410 core\n" in text, path
