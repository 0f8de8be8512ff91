#version 410 core
// The three planes of scenery behind the rock, in one pass, with the sunbeams that fall across them.

#include "cave/tones.glsl"
#include "common/output.glsl"

const ivec2 PLANE = ivec2(1024, 512);  // pixels in one plane; it repeats
const int SKY = 3;
const float PLANE_GAP = 10.0;  // the planes lie this far apart, with the last at the layer's own depth

uniform sampler2D u_scenery;  // kinds side by side, and their planes from the bottom up
uniform sampler2D u_map;      // r: sun; g: the kind of scenery; b: the height of its middle, in 32s of pixels
uniform vec3 u_parallax;

in vec2 v_world;
flat in vec3 v_drift;

int scenery(int plane, int kind, float middle) {
    vec2 eye = u_view.xy - vec2(0.0, middle);
    ivec2 texel = ivec2(floor(v_world - u_view.xy) + floor(eye * u_parallax[plane])) + ivec2(0, PLANE.y / 2);
    if (kind == SKY) texel.y = clamp(texel.y, 0, PLANE.y - 1);
    return level_texel(u_scenery, vec2((texel & (PLANE - 1)) + PLANE * ivec2(kind, plane))).r;
}

void main() {
    ivec4 area = level_texel(u_map, v_world);
    float middle = 32.0 * float(area.b);
    int near = scenery(0, area.g, middle), mid = scenery(1, area.g, middle), far = scenery(2, area.g, middle);
    int tone = near != CLEAR ? near : mid != CLEAR ? mid : far;
    gl_FragDepth = plane_depth(PLANE_GAP * (near != CLEAR ? 2.0 : mid != CLEAR ? 1.0 : 0.0));

    // The sun comes from in front as well as above, so its patches jump sideways wherever the depth does.
    vec2 place = v_world + vec2(0.55 * float(min(depth_of(tone), 24) - 12), 0.0);
    float broad = area.g == SKY ? 0.22 : 1.0;  // in the open, rays are wider and further off
    float sun = sunlight(level_texel(u_map, place).r, place * broad, v_drift) + 0.07 * dither(ivec2(floor(v_world)));
    if (area.g == SKY) {
        bool catches = tone >= TOP && depth_of(tone) < 14;
        tone = hazed(catches ? in_the_sun(tone) : tone, int(sun > 0.93 && far == tone));
    } else {
        int haze = sun > 0.82 ? 5 : sun > 0.64 ? 2 : sun > 0.50 ? -1 : sun > 0.35 ? 4 : sun > 0.2 ? 2 : 0;
        tone = hazed(sun > 0.50 ? in_the_sun(tone) : tone, haze);
    }
    emit_index(tone);
}
