#version 410 core
// The rock that collides, its thickness, and the wall that clings behind it.

#include "cave/tones.glsl"
#include "common/output.glsl"
#include "lib/hash.glsl"

const int SLABS = 3;
const float SLAB_SHRINK = 0.017;  // each copy behind the rock is this much nearer the middle of the picture
const float ROCK_NEARER = 4.0;    // the rock lies this far before the layer's depth, and the rest at it
const int WET = 4;

// r: the tone, or CLEAR; g: 0 in air, and in rock 1 + its facing, plus WET where it is slick; b: sun.
uniform sampler2D u_map;

in vec2 v_world;
flat in vec3 v_drift;

// Glints that run down slick rock, so that it looks as treacherous as it is.
bool trickles(ivec2 pixel) {
    vec4 column = random4(uint(pixel.x));
    float run = fract(float(pixel.y) / (40.0 + 50.0 * column.x) + column.y + v_drift.z * floor(4.0 + 6.0 * column.z));
    return run < 0.2 * column.w;
}

void main() {
    ivec4 here = level_texel(u_map, v_world);
    int tone = here.r, sun = here.b;
    bool wet = here.g > WET;
    if (here.g == 0) {
        // The rock repeated at each depth behind itself shows its sides as bands, in perspective.
        for (int slab = SLABS; slab >= 1; slab--) {
            vec2 place = v_world + floor((v_world - u_view.xy) * SLAB_SHRINK * float(slab) + 0.5);
            ivec4 behind = level_texel(u_map, place);
            if (behind.g != 0 && (here.r == CLEAR || depth_of(here.r) > 2 * slab + 1)) {
                tone = (behind.g % WET - 1) * DEPTHS + 2 * slab + 1;
                wet = behind.g > WET;
            }
        }
        if (tone == CLEAR) discard;
    }
    ivec2 pixel = ivec2(floor(v_world));
    if (sunlight(sun, v_world, v_drift) + 0.07 * dither(pixel) > 0.42) tone = in_the_sun(tone);
    if (wet && trickles(pixel)) tone = TOP + 22;
    gl_FragDepth = plane_depth(here.g != 0 ? ROCK_NEARER : 0.0);
    emit_index(tone);
}
