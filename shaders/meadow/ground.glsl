// The ground is the colour of roots where blades stand on it, and of their tips beyond the last of them.

#include "lib/hash.glsl"
#include "meadow/turf.glsl"

uniform sampler2D u_grain;  // soft noise (r) and speckle (a)
uniform vec3 u_root_color;
uniform vec3 u_tip_color;
uniform vec3 u_dry_color;
uniform float u_shaded_within;  // metres from the eye

const mat2 FIELDS = mat2(0.011, -0.004, 0.005, 0.009);  // from metres to fields, at a slant

// All that changes slowly across the ground. Shadows and speckle are left to each pixel.
struct Turf {
    vec3 sunny;    // colours on screen
    vec3 shaded;
    vec3 speckle;  // where to look it up (xy), and how strongly it shows (z)
};

Turf find_turf(vec3 position, vec3 normal, float lushness) {
    float range = distance(position, u_eye);
    vec3 ray = (position - u_eye) / max(range, 1e-6);
    float pressure = 0.0;
#ifndef NO_BENDING
    float legible = 1.0 / (1.0 + range * range / 2e4);  // far bands are thinner than a pixel
    pressure = mix(0.4 * min(u_wind_strength, 1.0), wind_pressure(position.xz), legible);
#endif
    float open = smoothstep(0.1 * u_shaded_within - 1e-3, u_shaded_within, range);
    open = max(open, 0.6 * min(pressure, 1.0));  // a gust that lays the grass over lets the light in
    float grain = textureLod(u_grain, position.xz * vec2(0.006, 0.004), 0.0).r - 0.5;

    // Far off, the land is a patchwork of fields and woods.
    float farmed = smoothstep(130.0, 220.0, length(position.xz));
    vec4 field = random4(hash(ivec2(floor(FIELDS * position.xz + 0.35 * grain))));
    float wooded = farmed * smoothstep(0.58, 0.7, textureLod(u_grain, position.xz * 8e-4, 0.0).r);
    float dryness = mix((1.0 - lushness) * 0.75 + 0.5 * grain, 1.3 * field.x * field.x, farmed);
    vec3 tip_color = mix(u_tip_color, u_dry_color, clamp(dryness, 0.0, 1.0));
    float tips = open * (0.75 + 0.25 * farmed * field.y) * (1.0 - 0.6 * wooded);
    vec3 albedo = to_linear(mix(u_root_color, tip_color, tips));

    float exposed = mix(0.48, 0.8 + 0.1 * farmed - 0.16 * wooded, open);
    vec3 sunny = turf_light(albedo, ray, exposed, raking_light(normal), 0.3, pressure);
    vec3 shaded = turf_light(albedo, ray, exposed, 0.0, 0.3, pressure);

    // The speckle stands in for blades, so it leans as they do. It fades before it is fine enough to shimmer.
    vec2 leant = position.xz - 0.35 * u_wind_heading * min(pressure, 1.0);
    float footprint = range / (u_resolution.y * max(abs(dot(ray, normal)), 1e-3));  // about metres a pixel
    vec3 speckle = vec3(0.033 * leant, 0.75 / (1.0 + 12.0 * footprint * footprint + 1e-4 * range * range));
    return Turf(develop(apply_fog(sunny, position)), develop(apply_fog(shaded, position)), speckle);
}
