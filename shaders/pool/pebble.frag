#version 410 core
// A pebble over its own soft shadow, painted once.

#include "pool/stone.glsl"

in vec2 v_place;
flat in float v_radius;
flat in uint v_seed;
out vec4 out_color;

const vec3 ROCKS[6] = vec3[](vec3(0.5, 0.52, 0.54), vec3(0.7, 0.62, 0.5), vec3(0.36, 0.39, 0.43),
                             vec3(0.66, 0.47, 0.36), vec3(0.84, 0.8, 0.72), vec3(0.5, 0.54, 0.42));

void main() {
    float pixel = u_pixel / v_radius;
    float radius = stone_radius(v_place, v_seed);
    float shadow = 0.42 * (1.0 - smoothstep(0.75, 1.35, stone_radius(v_place + 0.34 * SUN.xy, v_seed)));
    float cover = clamp((1.0 - radius) / (1.3 * pixel) + 0.5, 0.0, 1.0);

    vec4 chance = random4(v_seed + 99991u);
    vec2 grain = v_place * v_radius + 300.0 * chance.z;
    vec3 color = ROCKS[int(chance.x * 5.99)] * (0.92 + 0.3 * chance.y + 0.2 * value_noise(grain / 7.0));
    color *= 0.94 + 0.12 * value_noise(grain / 1.4);
    float vein = abs(dot(v_place, chance.zy - 0.5) + 0.12 * value_noise(grain / 9.0) - 0.1);
    if (chance.w > 0.82) color = mix(vec3(0.9), color, smoothstep(0.0, 0.03 + 0.5 * pixel, vein + 0.012));
    color = sunlit(color, stone_normal(v_place, v_seed, 0.0, pixel));

    out_color = mix(vec4(0.02, 0.05, 0.08, 1.0) * shadow, vec4(color, 1.0), cover);
}
