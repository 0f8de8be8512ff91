#version 410 core
// With NEAR, the square of floor that takes shadows and hides roots. Without, a triangle behind everything.

#include "common/frame.glsl"

uniform float u_radius;

void main() {
#ifdef NEAR
    vec2 corner = vec2(gl_VertexID >> 1, gl_VertexID & 1) * 2.0 - 1.0;
    gl_Position = u_view_projection * vec4(vec3(corner.x, 0.0, corner.y) * 1.6 * u_radius, 1.0);
#else
    gl_Position = vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0, 0.99999, 1.0);
#endif
}
