#version 410 core

#include "common/lighting.glsl"
#include "common/output.glsl"
#include "lib/hash.glsl"

uniform sampler2D u_noise;  // thickness (r), and how it changes along x and z (g, b)
uniform float u_cover;
uniform vec2 u_drift;       // how far the clouds have blown, in widths of the noise

in vec3 v_ray;

vec3 clear_sky(vec3 ray) {
    // 1 at the horizon. Red gives out first, so that gold reaches blue through pale green and not through mauve.
    vec3 height = max(ray.y, 0.0) * vec3(5.2, 3.7, 3.0);
    vec3 low = 1.0 / (1.0 + 0.6 * height + height * height * (1.0 + height));
    vec3 air = mix(u_zenith_color, haze_color(ray), low);
    return air + 0.7 * u_glow_color * forward_scatter(ray, 0.975);
}

vec3 sun_and_stars(vec3 ray) {
    vec3 offset = ray - u_sun_direction;
    float apart = dot(offset, offset);  // the square of the angle
    float disc = 1.0 - smoothstep(0.00016, 0.0003, apart);
    vec3 light = u_sun_color * (12.0 * disc + mix(1.6, 0.2, u_night) / (1.0 + apart * 2400.0));
#ifdef STARS
    vec3 grid = ray * 150.0;
    ivec3 cell = ivec3(floor(grid));
    vec4 star = random4(uint(cell.x) + hash(cell.yz));
    float point = 1.0 - smoothstep(0.0, 0.3, distance(fract(grid), 0.3 + 0.4 * star.xyz));
    light += u_night * point * max(star.w - 0.9, 0.0) * vec3(7.0, 8.0, 10.0);
#endif
    return light * smoothstep(0.0, 0.03, ray.y);
}

// Colour and opacity of one sheet of cloud, which curves down to the horizon.
vec4 clouds(vec3 ray) {
    vec2 place = ray.xz / (max(ray.y, 0.0) + 0.1) * vec2(0.07, 0.12) - u_drift;
    vec3 broad = textureLod(u_noise, place, 0.0).rgb - 0.5;
    vec3 fine = textureLod(u_noise, place * 5.0 + 0.04 * broad.gb, 0.0).rgb - 0.5;
    float thickness = max(broad.r + 0.26 * fine.r + 0.7 * (u_cover - 0.5), 0.0);
    // Where a cloud thins towards the sun, it is lit.
    float sunward = clamp(0.5 - 2.0 * dot(broad.gb + 0.3 * fine.gb, u_sun_direction.xz), 0.0, 1.0);
    float shine = (0.2 + 0.8 * sunward * sunward) / (1.0 + 70.0 * thickness * thickness);
    vec3 sunlight = u_sun_color * (0.3 + 1.3 * forward_scatter(ray, 0.75)) + 0.45 * u_glow_color;
    vec3 color = 0.36 * u_sky_color + 0.16 * u_horizon_color + sunlight * shine;
    return vec4(color, 0.94 * smoothstep(0.0, 0.2, thickness) * smoothstep(0.02, 0.17, ray.y));
}

void main() {
    vec3 ray = normalize(v_ray);
    vec4 cloud = clouds(ray);
    vec3 color = mix(clear_sky(ray), cloud.rgb, cloud.a) + sun_and_stars(ray) * (1.0 - 0.85 * cloud.a);
    // Half a level of dither, in a pattern with no clumps, keeps the gradient from showing as bands.
    float dither = fract(dot(gl_FragCoord.xy, vec2(0.75, 0.5625))) - 0.5;
    emit(vec4(develop(color) + dither / 255.0, 1.0));
}
