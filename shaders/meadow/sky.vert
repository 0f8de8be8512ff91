#version 410 core
// One triangle on the far plane. Drawn after the solids, it is only shaded where they have left it showing.

uniform vec3 u_ahead;  // the ray through the middle of the picture
uniform vec3 u_right;  // from there to the ray through its right edge
uniform vec3 u_up;

out vec3 v_ray;

void main() {
    vec2 clip = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0;
    v_ray = u_ahead + u_right * clip.x + u_up * clip.y;
    gl_Position = vec4(clip, 1.0, 1.0);
}
