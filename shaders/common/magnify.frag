#version 410 core
// Enlarges a low-resolution picture by a whole factor, so that every pixel stays square and sharp.

uniform sampler2D u_picture;
uniform int u_factor;

out vec4 out_color;

void main() {
    out_color = texelFetch(u_picture, ivec2(gl_FragCoord.xy / float(u_factor)), 0);
}
