#version 410 core
// Paints boulders, lily pads and flowers. Colours are premultiplied.

#include "pool/cover.glsl"
#include "pool/stone.glsl"

in vec2 v_place;
flat in vec2 v_thing;
flat in uint v_seed;
out vec4 out_color;

vec4 over(vec4 below, vec3 color, float cover) {
    return mix(below, vec4(color, 1.0), clamp(cover, 0.0, 1.0));
}

vec4 boulder(vec2 p, float pixel) {
    vec2 grain = p * v_thing.x + 500.0 * random(v_seed);
    float radius = stone_radius(p, v_seed) + 0.07 * (clouds(grain / 22.0) - 0.5);
    vec3 normal = stone_normal(p, v_seed, 1.0, pixel);
    vec3 color = mix(vec3(0.42, 0.46, 0.52), vec3(0.76, 0.72, 0.64), clouds(grain / 40.0));
    color *= 0.86 + 0.28 * value_noise(grain / 1.5);
    color = mix(color, vec3(0.86, 0.84, 0.7), 0.55 * smoothstep(0.67, 0.7, clouds(grain / 9.0 + 50.0)));  // lichen
    float tufts = clouds(grain / 3.0);
    float moss = smoothstep(0.5, 0.6, clouds(grain / 55.0 + 9.0) + 0.25 * (tufts - 0.5) + 0.1 * dot(p, -SUN.xy));
    color = mix(color, mix(vec3(0.13, 0.28, 0.1), vec3(0.55, 0.68, 0.2), tufts), moss);
    color = sunlit(color * mix(1.0, 0.55, smoothstep(0.8, 0.9, radius)), normal);  // dark where it is wet

    float shadow = 1.0 - smoothstep(0.85, 1.18, stone_radius(p + 0.16 * SUN.xy, v_seed));
    vec4 result = vec4(0.0, 0.05, 0.12, 1.0) * 0.65 * shadow * (1.0 - smoothstep(1.05, 1.24, length(p)));
    return over(result, color, (0.98 - radius) / (1.3 * pixel) + 0.5);
}

vec4 lily_pad(vec2 p, float pixel) {
    vec4 chance = random4(v_seed);
    float turn = fract(atan(p.y, p.x) / TAU + chance.x) - 0.5;  // the notch is at 0
    float radius = length(p) * (1.0 + 0.012 * sin(TAU * 9.0 * turn) + 0.025 * sin(TAU * (2.0 * turn + chance.y)));
    float notch = (abs(turn) - 0.012 - 0.03 * chance.z * radius - 0.03 * pow(radius, 14.0)) * TAU * radius;
    float inside = min(0.97 - radius, notch + 0.02 * (1.0 - smoothstep(0.0, 0.1, radius)));

    float between = abs(fract(turn * 15.0 + 0.25 * value_noise(p * 4.0 + 9.0)) - 0.5);
    float fork = abs(between - 0.3 * smoothstep(0.45, 1.0, radius));
    float vein = 1.0 - smoothstep(0.0, 0.008 + pixel, fork * radius * TAU / 15.0);
    vec3 color = mix(vec3(0.2, 0.5, 0.24), vec3(0.47, 0.66, 0.22), 0.7 * chance.w + 0.5 * clouds(p * 2.0 + 40.0 * chance.y) - 0.1);
    color *= 0.88 + 0.2 * between + 0.13 * dot(p, SUN.xy);
    color = mix(color, vec3(0.74, 0.86, 0.45), 0.4 * vein * (1.1 - radius) + 0.6 * exp(-70.0 * radius * radius));
    float rim = 1.0 - smoothstep(0.0, 0.07, inside);
    color = mix(color, mix(vec3(0.36, 0.26, 0.14), vec3(0.84, 0.88, 0.46), 0.5 + 0.7 * dot(p, SUN.xy)), 0.75 * rim);
    vec4 dimple = vec4(0.0, 0.08, 0.08, 1.0) * 0.35 * smoothstep(-0.12, 0.02, inside);
    return over(dimple, color, inside / pixel + 0.5);
}

vec4 flower(vec2 p, float pixel) {
    vec4 result = vec4(0.0);
    for (float ring = 0.0; ring < 4.0; ring++) {
        float petals = 11.0 - ring, size = 1.0 - 0.19 * ring;
        float along = length(p) / size;
        float across = (fract(atan(p.y, p.x) / TAU * petals + 0.43 * ring + random(v_seed)) - 0.5) * TAU / petals * along;
        float inside = (0.62 * sqrt(along) * (1.0 - along * along * along) * 0.55 - abs(across)) * size;
        vec3 color = mix(vec3(1.0, 0.95, 0.9), vec3(0.98, 0.5, 0.68), along * along * (1.0 - 0.14 * ring));
        color *= 0.88 + 0.14 * smoothstep(0.0, 0.08, inside) + 0.1 * dot(p, SUN.xy);
        result = over(result, vec3(0.3, 0.05, 0.2), 0.3 * smoothstep(-0.1, 0.02, inside));
        result = over(result, color, inside / pixel + 0.5);
    }
    vec3 stamens = mix(vec3(0.95, 0.55, 0.1), vec3(1.0, 0.9, 0.35), value_noise(p * 26.0));
    return over(result, stamens, (0.17 + 0.05 * value_noise(p * 20.0) - length(p)) / pixel);
}

void main() {
    float pixel = dFdx(v_place.x);
    if (v_thing.y == BOULDER) out_color = boulder(v_place, pixel);
    else if (v_thing.y == LILY_PAD) out_color = lily_pad(v_place, pixel);
    else out_color = flower(v_place, pixel);
}
