#version 410 core
// Dear ImGui's triangles, which come in the interface's pixels from the top left.

uniform vec2 u_window;  // real pixels
uniform float u_scale;  // real pixels to one of the interface's

in vec2 in_position;
in vec2 in_uv;
in vec4 in_color;

out vec2 v_uv;
out vec4 v_color;

void main() {
    v_uv = in_uv;
    v_color = in_color;
    gl_Position = vec4((in_position * u_scale / u_window * 2.0 - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
}
