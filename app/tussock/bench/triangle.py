"""The baseline for starting up: it imports the libraries that `grass` needs, and draws one triangle.

It is run by its path, and imports nothing of Tussock. Its arguments are the folder of its shaders, and then
the modules to import.
"""

import importlib
import sys
from pathlib import Path
from typing import Any

import moderngl

if __name__ == "__main__":
    for library in sys.argv[2:]:
        importlib.import_module(library)
    backend: dict[str, Any] = {"backend": "egl"} if sys.platform == "linux" else {}
    gl = moderngl.create_context(require=410, standalone=True, **backend)
    target = gl.simple_framebuffer((1280, 720))
    target.use()
    target.clear()
    vertex, fragment = (Path(sys.argv[1], f"triangle.{stage}").read_text() for stage in ("vert", "frag"))
    gl.vertex_array(gl.program(vertex, fragment), []).render(vertices=3)
    target.read(components=4)
