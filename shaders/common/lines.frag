#version 410 core
// A debug line or ring with a soft edge one pixel wide.

uniform vec4 u_color;   // straight alpha
uniform float u_width;  // pixels

in vec2 v_place;
flat in vec2 v_shape;

out vec4 out_color;

void main() {
    float from_segment = length(v_place - vec2(clamp(v_place.x, 0.0, v_shape.x), 0.0));
    float coverage = clamp(0.5 * u_width + 0.5 - abs(from_segment - v_shape.y), 0.0, 1.0);
    out_color = vec4(u_color.rgb, 1.0) * u_color.a * coverage;
}
