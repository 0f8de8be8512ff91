#version 410 core
// A rectangle of the window. Draw it as a strip of four vertices with no buffers.

uniform vec2 u_window;  // pixels
uniform vec4 u_box;     // left, top, width and height, in pixels from the top left

out vec2 v_uv;  // from the bottom left

void main() {
    v_uv = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    vec2 pixel = u_box.xy + vec2(v_uv.x, 1.0 - v_uv.y) * u_box.zw;
    gl_Position = vec4((pixel / u_window * 2.0 - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
}
