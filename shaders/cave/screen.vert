#version 410 core
// One triangle over the whole picture, with what every pixel of it would otherwise work out again.

#include "cave/tones.glsl"

out vec2 v_world;
flat out vec3 v_drift;

void main() {
    vec2 clip = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0;
    v_world = u_view.xy + clip * u_view.zw;
    v_drift = ray_drift();
    gl_Position = vec4(clip, 0.0, 1.0);
}
