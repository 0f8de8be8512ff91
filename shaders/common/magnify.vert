#version 410 core
// One triangle that covers the target, for magnify.frag.

uniform vec2 u_share;  // of the picture that the target shows: under 1 if it ends within a big pixel

out vec2 v_uv;

void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
    v_uv = corner * u_share;
    gl_Position = vec4(corner * 2.0 - 1.0, 1.0, 1.0);
}
