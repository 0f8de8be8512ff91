import numpy as np
import pytest

from tussock import Stage
from tussock.gpu.context import headless_context
from tussock.gpu.device import Device
from tussock.gpu.resources import Resources

pytestmark = pytest.mark.gl


@pytest.mark.parametrize(
    ("value", "expected"), [("in_c", [3, 7]), ("in_a.y + in_d", [11, 15]), ("float(gl_VertexID)", [0, 1])]
)
def test_attributes_that_a_shader_does_not_use_are_skipped_with_no_gl_error(value, expected):
    context = headless_context()
    source = f"""#version 410 core
        in vec2 in_a; in vec4 in_b; in float in_c; in float in_d; out float v;
        void main() {{ v = {value}; }}"""
    with context.current():
        gpu, _ = Resources(Device(context)), context.gl.error
        gpu.target((1, 1)).use()
        geometry = gpu.geometry(
            (gpu.buffer(np.arange(8, dtype="f4")), "2f 4f1 f", "in_a", "in_b", "in_c"),
            (gpu.buffer(np.float32([0, 10])), "4x 1f/i", "in_d"),
        )
        results = gpu.buffer(np.zeros(2, "f4"))
        geometry.array_for(None, gpu.own(context.gl.program(source, varyings=["v"]))).transform(results)
        assert (np.frombuffer(results.read(), "f4").tolist(), context.gl.error) == (expected, "GL_NO_ERROR")
        gpu.release()


def test_a_closed_stage_leaves_no_gl_error_for_the_next(marker_scene):
    context = headless_context()
    for _ in range(2):
        with context.current():
            _ = context.gl.error
        with Stage(marker_scene, (8, 8)) as stage:
            stage.frame()
    with context.current():
        assert context.gl.error == "GL_NO_ERROR"
