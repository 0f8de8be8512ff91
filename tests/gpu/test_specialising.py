import numpy as np
import pytest

from support.stages import runtime_of
from tussock import Stage
from tussock.gpu.program import Build, Recipe
from tussock.gpu.raw import release
from tussock.gpu.specialising import with_flat_uniforms
from tussock.paths import SHADERS

pytestmark = pytest.mark.gl


def test_specialised_shaders_draw_what_the_plain_ones_do():
    with Stage("builtin:meshes/palm.glb", (160, 90)) as stage:
        runtime = runtime_of(stage)
        if not runtime.device.is_llvmpipe:
            pytest.skip("only llvmpipe's shaders are specialised")
        specialised = stage.frame().astype(int)
        assert any(program._specialised for program in runtime.programs.loaded.values())
        runtime.device.is_llvmpipe = False
        assert np.abs(stage.frame() - specialised).max() <= 1


def test_the_surface_with_every_map_has_room_for_its_uniforms_as_varyings():
    flags = "MAPS NORMAL_MAP OCCLUSION_MAP ROUGHNESS_MAP TANGENTS TEXTURED COARSE_SOLID VERTEX_ALPHA CUTOUT"
    defines = ("SWAY", "sway_color"), *((flag, 1) for flag in flags.split())
    vertex, fragment = Recipe("plant/plant.vert", "plant/surface.frag", defines).load([SHADERS])
    with Stage("builtin:meshes/palm.glb", (16, 9)) as stage, runtime_of(stage).context.current():
        context = runtime_of(stage).context
        if not runtime_of(stage).device.is_llvmpipe:
            pytest.skip("only llvmpipe is given uniforms as varyings")
        plain = Build(context.gl, vertex, fragment).program
        flat = Build(context.gl, *with_flat_uniforms(vertex, fragment, set(plain))).program
        assert set(flat) == set(plain)
        release(plain), release(flat)
