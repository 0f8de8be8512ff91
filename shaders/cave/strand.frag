#version 410 core
// Cuts a stem, and its leaves, seed head or bulb, out of the ribbon.

#include "cave/tones.glsl"
#include "common/output.glsl"

const int LEAVES = 1, SEEDS = 2, BULB = 3;

uniform sampler2D u_sun;

in vec2 v_world;
in vec2 v_ribbon;
flat in vec4 v_strand;
flat in vec3 v_drift;

void main() {
    float size = v_strand.x, along = v_ribbon.x, across = v_ribbon.y, from_tip = size - along;
    int tone = int(v_strand.z), ornament = int(v_strand.w);
    bool drawn = abs(across) <= max(0.52, 0.5 * v_strand.y * from_tip / size);
    if (ornament == LEAVES) {  // pointed ovals that slant towards the tip, on alternate sides
        float leaf = along / 11.0 + (across > 0.0 ? 0.5 : 0.0) - 0.07 * abs(across) + size;
        drawn = drawn || abs(fract(leaf) - 0.5) < 0.21 * sqrt(max(0.0, 1.0 - pow(abs(abs(across) - 2.2) / 2.0, 2.0)));
    } else if (ornament == SEEDS) {
        drawn = drawn || abs(across) < 1.5 - abs(from_tip - 4.0) * 0.3;
    } else if (ornament == BULB) {
        vec2 bulb = vec2(from_tip - 2.0, across);
        if (length(bulb) < 1.9) {
            drawn = true;
            tone = ACCENT + (length(bulb - vec2(-0.4, 0.4)) < 0.9 ? 6 : 4);
        }
    }
    if (!drawn) discard;
    // Tips catch the light, and roots stay in their neighbours' shade.
    bool catches = tone >= LEAF && along > min(0.35 * size, 8.0);
    if (catches && sunlight(level_texel(u_sun, v_world).r, v_world, v_drift) > 0.42) tone = in_the_sun(tone);
    emit_index(tone);
}
