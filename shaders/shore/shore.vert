#version 410 core
// Half of the ground plane: the dry sand, or with SEA all that the water can reach.

#include "common/frame.glsl"

uniform float u_line;

out vec3 v_position;

const float REACH = 3000.0;   // metres, which is as good as the horizon
const float HIGH_TIDE = 2.6;  // metres up the beach

void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
#ifdef SEA
    corner.y -= 1.0;
#endif
    v_position = vec3((2.0 * corner.x - 1.0) * REACH, 0.0, u_line + HIGH_TIDE + corner.y * REACH);
    gl_Position = u_view_projection * vec4(v_position, 1.0);
}
