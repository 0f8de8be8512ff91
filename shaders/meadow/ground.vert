#version 410 core
// With PER_VERTEX, for slow renderers, the ground is lit here and not in every pixel.

#include "meadow/ground.glsl"

in vec3 in_position;
in vec3 in_normal;
in float in_lushness;

out vec3 v_position;
out vec3 v_normal;
out float v_lushness;
out vec3 v_color;

void main() {
    v_position = in_position;
    v_normal = in_normal;
    v_lushness = in_lushness;
    v_color = ground_color(in_position, in_normal, in_lushness);
    gl_Position = u_view_projection * vec4(in_position, 1.0);
    gl_Position.z = min(gl_Position.z, 0.99999 * gl_Position.w);  // the horizon may lie past the far plane
}
