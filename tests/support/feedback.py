"""Running a vertex shader's text on its own, outside any Stage."""

import moderngl
import numpy as np

from tussock.gpu.context import headless_context


def run_vertex_shader(text, varying, width, attributes=None, uniforms=None):
    """The output `varying`, of `width` numbers, for each row of `attributes`, or once if there are none."""
    context, attributes = headless_context(), attributes or {}
    count = len(next(iter(attributes.values()), [0]))
    with context.current():
        gl = context.gl
        program = gl.program(text, varyings=[varying])
        context.resting_target.use()
        for name, value in (uniforms or {}).items():
            if program.get(name, None):
                program[name].write(np.asarray(value, "f4").tobytes())
        inputs = [
            (gl.buffer(np.asarray(rows, "f4").tobytes()), f"{rows.shape[1]}f", name)
            for name, rows in attributes.items()
        ]
        array = gl.vertex_array(program, inputs, skip_errors=True)
        results = gl.buffer(reserve=4 * count * width)
        array.transform(results, moderngl.POINTS, count)
        found = np.frombuffer(results.read(), "f4").reshape(count, -1)
        for thing in (array, results, program, *(buffer for buffer, *_ in inputs)):
            thing.release()
    return found
