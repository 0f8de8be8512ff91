#version 410 core

out vec4 out_color;

void main() {
    out_color = vec4(1.0);
}
