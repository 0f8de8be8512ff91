#version 410 core
// Enlarges a low-resolution picture by a whole factor, so that every pixel stays square and sharp.

uniform sampler2D u_picture;  // unfiltered

in vec2 v_uv;

out vec4 out_color;

void main() {
    out_color = texture(u_picture, v_uv);  // a software renderer does this much faster than a texelFetch
}
