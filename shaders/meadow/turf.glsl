// How grass takes the light. Blades and the ground beyond them both use this, so that one runs into the
// other.

#include "common/lighting.glsl"

// 0 in a lull and 1 in a strong gust: how hard the wind presses grass down at a place.
float wind_pressure(vec2 place) {
    float gust = smoothstep(0.15, 0.85, wind_gust(place));
    float push = 0.25 + 0.75 * mix(0.5, gust, min(1.25 * u_wind_gustiness, 1.0));
    return push * push * 2.0 * u_wind_strength / (1.0 + u_wind_strength);  // a gale can only flatten it
}

// A low sun rakes the slopes that face it and leaves the rest in the shadow of their own grass.
float raking_light(vec3 ground_normal) {
    return 0.15 + 0.85 * smoothstep(-0.04, 0.26, dot(ground_normal, u_sun_direction));
}

// exposed:  0 down among the roots, and 1 at tips that stand clear
// lit:      1 in the sun
// facing:   the share of sunlight that the surface reflects
// pressure: the wind's. Grass that is pressed over shows its glossy back, which is what makes gusts visible.
vec3 turf_light(vec3 albedo, vec3 ray, float exposed, float lit, float facing, float pressure) {
    float behind = forward_scatter(ray, 0.5);
    pressure = min(pressure, 1.0);
    lit *= exposed * exposed * exposed;
    lit *= 1.03 - 0.72 * u_sun_direction.y * u_sun_direction.y;  // upright blades catch little of a high sun
    vec3 sun = u_sun_color * lit * (facing + THROUGH_LEAF * (0.16 + 0.36 * behind)) * (0.66 + 0.5 * pressure);
    vec3 sky = u_sky_color * (0.05 + 0.8 * exposed * exposed);
    vec3 gloss = (u_sun_color * lit * (0.04 + 0.13 * behind) + 0.025 * u_sky_color * exposed) * pressure;
    return albedo * (sun + sky) + gloss;
}
