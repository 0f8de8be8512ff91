// A water-worn stone seen from above. It fits the circle of radius 1.

#include "pool/basin.glsl"

// 0 in the middle and 1 on the outline: a polygon whose corners have been rubbed off.
float stone_radius(vec2 p, uint seed) {
    vec4 chance = random4(seed);
    float turn = TAU * chance.x;
    p = mat2(cos(turn), sin(turn), -sin(turn), cos(turn)) * p * vec2(1.0, 1.05 + 0.4 * chance.y);
    float sum = 0.0;
    for (uint side = 0u; side < 6u; side++) {
        vec4 cut = random4(seed * 7u + side);
        float angle = TAU * (float(side) + 0.6 * cut.x) / 6.0;
        sum += pow(max(dot(p, vec2(cos(angle), sin(angle))) * (1.12 + 0.25 * cut.y), 1e-4), 7.0);
    }
    return pow(sum, 1.0 / 7.0);
}

float stone_height(vec2 p, uint seed, float roughness) {
    float radius = min(stone_radius(p, seed), 1.0);
    float dome = 0.5 * sqrt(1.001 - radius * radius * radius);
    if (roughness == 0.0) return dome;
    vec2 q = p * 1.7 + 90.0 * random(seed);
    float ledges = 4.0 * clouds(q);
    ledges = floor(ledges) + smoothstep(0.55, 1.0, fract(ledges));
    return dome + roughness * (0.055 * ledges + 0.035 * clouds(q * 5.0));
}

vec3 stone_normal(vec2 p, uint seed, float roughness, float pixel) {
    vec2 nudge = vec2(max(pixel, 0.004), 0.0);
    vec2 slope = vec2(stone_height(p + nudge, seed, roughness), stone_height(p + nudge.yx, seed, roughness));
    return normalize(vec3(stone_height(p, seed, roughness) - slope, nudge.x));
}

vec3 sunlit(vec3 color, vec3 normal) {
    return color * mix(vec3(0.24, 0.3, 0.4), vec3(1.22, 1.15, 1.02), clamp(0.85 * dot(normal, SUN) + 0.18, 0.0, 1.0));
}
