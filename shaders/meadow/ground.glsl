// The ground is the colour of roots where blades stand on it, and of their tips beyond the last of them.

#include "lib/hash.glsl"
#include "meadow/turf.glsl"

uniform sampler2D u_grain;
uniform vec3 u_root_color;
uniform vec3 u_tip_color;
uniform vec3 u_dry_color;
uniform float u_shaded_within;  // metres from the eye

const mat2 FIELDS = mat2(0.011, -0.004, 0.005, 0.009);  // from metres to fields, at a slant

// The colour on screen.
vec3 ground_color(vec3 position, vec3 normal, float lushness) {
    float range = distance(position, u_eye);
    vec3 ray = (position - u_eye) / range;
    float pressure = 0.0;
#ifndef NO_BENDING
    float legible = 1.0 / (1.0 + range * range / 2e4);  // far bands are thinner than a pixel
    pressure = mix(0.4 * min(u_wind_strength, 1.0), wind_pressure(position.xz), legible);
#endif
    float open = smoothstep(0.1 * u_shaded_within - 1e-3, u_shaded_within, range);
    open = max(open, 0.6 * min(pressure, 1.0));  // a gust that lays the grass over lets the light in
    float grain = textureLod(u_grain, position.xz * vec2(0.006, 0.004), 0.0).r - 0.5;
    float tufts = textureLod(u_grain, position.xz * vec2(0.07, 0.03), 0.0).r - 0.5;
    tufts /= 1.0 + range * range / 1e5;  // they would only shimmer on far hills

    // Far off, the land is a patchwork of fields and woods.
    float farmed = smoothstep(130.0, 220.0, length(position.xz));
    vec4 field = random4(hash(ivec2(floor(FIELDS * position.xz + 0.35 * grain))));
    float woods = textureLod(u_grain, position.xz * 8e-4, 0.0).r + 0.1 * tufts;
    float wooded = farmed * smoothstep(0.62, 0.67, woods);
    float dryness = mix((1.0 - lushness) * 0.75 + 0.5 * grain, 1.7 * field.x * field.x, farmed);
    vec3 tip_color = mix(u_tip_color, u_dry_color, clamp(dryness, 0.0, 1.0));
    float tips = open * (0.75 + 0.25 * farmed * field.y) * (1.0 - 0.8 * wooded);
    vec3 albedo = to_linear(mix(u_root_color, tip_color, tips));

    float lit = sunlit(position, normal) * raking_light(normal);
    float exposed = mix(0.48, 0.9 + 0.3 * tufts - 0.22 * wooded, open);
    return develop(apply_fog(turf_light(albedo, ray, exposed, lit, 0.3, pressure), position));
}
