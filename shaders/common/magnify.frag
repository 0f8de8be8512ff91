#version 410 core
// Enlarges a low-resolution picture by a whole factor, so that every pixel stays square and sharp.

uniform sampler2D u_picture;
uniform int u_factor;

out vec4 out_color;

void main() {
    // The picture is unfiltered, so this is a texelFetch, but a software renderer does it faster.
    out_color = texture(u_picture, gl_FragCoord.xy * (1.0 / vec2(u_factor * textureSize(u_picture, 0))));
}
