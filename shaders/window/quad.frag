#version 410 core
// Shows a premultiplied picture. It does nothing else, so that a software renderer can treat it as a copy.

uniform sampler2D u_picture;

in vec2 v_uv;
out vec4 out_color;

void main() {
    out_color = texture(u_picture, v_uv);
}
