#version 410 core
// A bright core in a halo. An indexed picture cannot blend, so the halo thins out by dithering.

#include "cave/tones.glsl"
#include "common/output.glsl"

in vec2 v_offset;
flat in float v_halo;

void main() {
    vec2 pixel = round(v_offset);
    float away = length(pixel), fade = away / max(v_halo, 1.0);
    if (v_halo <= 0.0) {
        if (away > 2.3) discard;
        emit_index(away > 1.5 ? SPIDER : v_halo < 0.0 ? SPIDER + 1 : away < 0.5 ? GLOW + 6 : GLOW + 4);
    } else if (away < 2.3) {
        emit_index(GLOW + (away < 1.1 ? 7 : away < 1.5 ? 5 : 3));
    } else {
        if (0.8 * (1.0 - fade) * (1.0 - fade) + 0.02 < dither(ivec2(pixel) + 64) || fade > 1.0) discard;
        emit_index(GLOW + (fade < 0.5 ? 3 : 2));
    }
}
