#version 410 core
// Averages each square of a supersampled picture. Colours are premultiplied, so edges gain no fringe.

uniform sampler2D u_picture;
uniform int u_factor;

out vec4 out_color;

void main() {
    ivec2 corner = ivec2(gl_FragCoord.xy) * u_factor;
    vec4 sum = vec4(0.0);
    for (int y = 0; y < u_factor; y++) {
        for (int x = 0; x < u_factor; x++) {
            sum += texelFetch(u_picture, corner + ivec2(x, y), 0);
        }
    }
    out_color = sum / float(u_factor * u_factor);
}
