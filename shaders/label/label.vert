#version 410 core
// A rectangle that faces the camera.

#include "common/frame.glsl"

uniform vec3 u_anchor;
uniform vec4 u_box;  // its middle, from the anchor, and its size
uniform vec3 u_right;
uniform vec3 u_up;

out vec2 v_uv;

const vec2 CORNERS[6] = vec2[](vec2(0, 0), vec2(1, 0), vec2(1, 1), vec2(0, 0), vec2(1, 1), vec2(0, 1));

void main() {
    vec2 corner = CORNERS[gl_VertexID];
    vec2 offset = u_box.xy + (corner - 0.5) * u_box.zw;
    v_uv = vec2(corner.x, 1.0 - corner.y);
    gl_Position = u_view_projection * vec4(u_anchor + u_right * offset.x + u_up * offset.y, 1.0);
}
