#version 410 core
// Fireflies, two instances each: the insect, and its place in the tally at the top of the picture.

#include "cave/tones.glsl"

const float FLIGHT = 0.9;  // seconds from being caught to reaching the tally
const float REACH = 15.0;  // pixels

in vec3 in_firefly;  // where it is, and the seconds since it was caught: below 0 while it is free

uniform int u_count;
uniform vec3 u_crown;  // where the spider is, and 0..1 as they all come to circle it

out vec2 v_offset;
flat out float v_halo;  // radius in pixels; 0 for a full mark in the tally and -1 for an empty one

vec2 tally(int number) {
    int columns = max(1, int(u_view.z) / 4);
    return u_view.xy + u_view.zw * vec2(-1.0, 1.0) + vec2(12 + 7 * (number % columns), -12 - 7 * (number / columns));
}

void main() {
    int number = gl_InstanceID / 2;
    float caught = in_firefly.z, flown = smoothstep(0.12, FLIGHT, caught);
    vec2 middle = tally(number);
    if (gl_InstanceID % 2 == 1) {
        v_halo = caught > FLIGHT ? 0.0 : -1.0;
    } else {
        float pulse = sin(TAU * (loop_phase(0.45) + 0.37 * float(number)));
        v_halo = caught < 0.0 ? 8.5 + 2.5 * pulse : mix(REACH, 0.0, sqrt(min(1.0, caught / FLIGHT)));
        middle = mix(in_firefly.xy, middle, flown) + vec2(0.0, -90.0) * flown * (1.0 - flown);
        float round_ = TAU * (loop_phase(0.3) + float(number) / float(u_count));
        vec2 crown = u_crown.xy + (44.0 + 7.0 * sin(3.0 * round_)) * vec2(cos(round_), sin(round_));
        middle = mix(middle, crown, u_crown.z);
        v_halo = mix(v_halo, 6.0, u_crown.z);
    }
    v_offset = (vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0) * max(v_halo, 3.0);
    gl_Position = u_view_projection * vec4(floor(middle) + 0.5 + v_offset, 0.0, 1.0);
}
