#version 410 core
// Gives each boulder, lily pad and flower a cell of the sheet to be painted in.

#include "pool/cover.glsl"

in vec4 in_thing;  // x, y, radius and kind

out vec2 v_place;  // in radii from its centre
flat out vec2 v_thing;  // radius and kind
flat out uint v_seed;

void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    v_place = (corner * 2.0 - 1.0) * CELL_REACH;
    v_thing = in_thing.zw;
    v_seed = uint(gl_InstanceID);
    gl_Position = vec4(cell_uv(gl_InstanceID, corner, in_thing.z) * 2.0 - 1.0, 0.0, 1.0);
}
