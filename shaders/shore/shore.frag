#version 410 core
// Sand, and with SEA the water that washes over it. Everything moves with one phase, so it loops.

#include "common/lighting.glsl"
#include "common/output.glsl"

in vec3 v_position;

uniform sampler2D u_noise;  // four kinds, from smooth (r) to rough (a), each with 8 bumps across
uniform float u_line;
uniform float u_phase;
uniform vec3 u_sand;
uniform vec3 u_shallows;
uniform vec3 u_deep;

const vec3 UP = vec3(0.0, 1.0, 0.0);
const vec3 SHADE_TINT = vec3(1.1, 1.1, 1.5);  // or blue sky on yellow sand makes shadows olive

// In -1..1, with bumps `size` metres apart.
vec4 noise(vec2 place, vec2 size) {
    return 2.0 * textureLod(u_noise, place / (8.0 * size), 0.0) - 1.0;
}

#ifdef SEA
// `offshore` is metres from the mean edge of the water. Returns the albedo.
vec3 wash(vec3 sand, vec2 place, float offshore, vec4 broad) {
    vec2 swirl = vec2(cos(TAU * u_phase), sin(TAU * u_phase));
    float swash = 0.75 * sin(TAU * (u_phase + 0.25 * broad.b));
    float depth = offshore + swash + 0.3 * broad.a;
    vec4 lace = noise(vec2(place.x, depth) + 0.1 * swirl, vec2(0.45, 0.7));

    // The sand stays dark as far up as the waves go.
    sand *= mix(vec3(1.0), vec3(0.66, 0.62, 0.58), smoothstep(-1.5, -0.9, offshore + 0.2 * broad.a));
    vec4 far = noise(place, vec2(22.0, 30.0));
    vec3 water = mix(to_linear(u_shallows), to_linear(u_deep), smoothstep(4.0, 75.0, depth * (1.0 + 0.7 * far.g)));
    water *= 1.0 + 0.22 * noise(place + 0.5 * swirl, vec2(2.2, 1.4)).g * exp(-0.012 * depth);
    vec3 color = mix(sand, water, clamp(depth * 20.0, 0.0, 1.0) * (1.0 - 0.75 * exp(-0.3 * depth)));

    // Foam rides the edge, and trails behind each breaker on its way in.
    float behind = fract(depth / 6.5 + u_phase + 0.22 * broad.g);
    float breaker = exp(-9.0 * behind) * smoothstep(0.0, 0.015, behind) * smoothstep(1.0, 3.0, depth);
    breaker *= (1.0 - smoothstep(7.0, 17.0, depth)) * (0.8 + 0.9 * broad.b);
    float froth = max(exp(-1.3 * depth) * smoothstep(0.0, 0.06, depth), breaker);
    float foam = smoothstep(0.0, 0.3, froth - 0.2 - 1.1 * abs(lace.g) * (1.0 - 0.6 * froth));
    return mix(color, vec3(0.9), foam);
}
#endif

void main() {
    vec2 place = v_position.xz;
    vec4 broad = noise(place, vec2(4.5));
    vec4 fine = noise(place, vec2(0.5));

    // Wind ripples lie in patches, and fade before they grow too fine for the pixels.
    float ripples = place.y * 4.2 + place.x * 1.3 + 5.0 * broad.r + 0.55 * fine.r;
    float relief = smoothstep(-0.35, 0.4, broad.b) * clamp(1.3 - 3.0 * fwidth(ripples), 0.0, 1.0);
    vec3 albedo = to_linear(u_sand) * (1.0 + 0.1 * broad.g + 0.07 * fine.a + 0.13 * relief * sin(TAU * ripples));
#ifdef SEA
    float bay = 0.9 * broad.r + 0.7 * sin(0.16 * place.x + 0.6);
    albedo = wash(albedo, place, u_line - place.y + 0.6 * bay, broad);
#endif
    // Seen so nearly edge on, a pixel spans many texels of the shadow map, and one tap would sparkle.
    vec3 apart = 0.25 * dFdy(v_position);
    float lit = 0.5 * (sunlit(v_position + apart, UP) + sunlit(v_position - apart, UP));
    vec3 light = u_sun_color * lit * (0.16 + 0.64 * max(u_sun_direction.y, 0.0)) + ambient(UP) * SHADE_TINT;
    emit(vec4(develop(apply_fog(albedo * light, v_position)), 1.0));
}
