#version 410 core
// The least that a program can draw: the benchmark's baseline for starting up.

void main() {
    gl_Position = vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) - 0.5, 0.0, 1.0);
}
