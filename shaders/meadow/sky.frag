#version 410 core

#include "common/lighting.glsl"
#include "common/output.glsl"
#include "lib/hash.glsl"

uniform sampler2D u_noise;  // thickness (r), and how it changes along x and z (g, b)
uniform float u_cover;
uniform vec2 u_drift;       // how far the clouds have blown, in widths of the noise

in vec3 v_ray;
in vec3 v_clear;
in vec3 v_cloud_lit;
in vec3 v_cloud_shaded;

// 1 on the sun's disc, and falling away round it.
float sun(vec3 ray) {
    vec3 offset = ray - u_sun_direction;
    float apart = dot(offset, offset);  // the square of the angle
    float halo = mix(1.0, 0.3, u_night) / (1.0 + apart * 380.0);
    return max(clamp((0.00026 - apart) * 7000.0, 0.0, 1.0), halo) * min(30.0 * u_sun_color.r, 1.0);
}

float stars(vec3 ray) {
    vec3 grid = ray * 150.0;
    ivec3 cell = ivec3(floor(grid));
    vec4 star = random4(uint(cell.x) + hash(cell.yz));
    float point = 1.0 - smoothstep(0.0, 0.3, distance(fract(grid), 0.3 + 0.4 * star.xyz));
    return u_night * point * max(star.w - 0.88, 0.0) * 9.0 * smoothstep(0.02, 0.25, ray.y);
}

// Colour and opacity of one sheet of cloud, which curves down to the horizon.
vec4 clouds(vec3 ray) {
    vec2 place = ray.xz * vec2(0.09, 0.11) / (max(ray.y, 0.0) + 0.11) - u_drift;
    vec3 broad = textureLod(u_noise, place, 0.0).rgb - 0.5;
    vec3 fine = textureLod(u_noise, place * 6.0, 0.0).rgb - 0.5;
    float thickness = max(broad.r + 0.24 * fine.r + 1.2 * (u_cover - 0.6), 0.0);
    // A cloud is lit where it is thin, and where it thins towards the sun.
    float sunward = dot(broad.gb + 0.55 * fine.gb, u_sun_direction.xz);
    float buried = max(0.15 + 1.1 * sunward + 2.6 * thickness, 0.0);
    float shine = 1.0 / (1.0 + 4.6 * buried * buried);
    float opacity = smoothstep(0.0, 0.17, thickness) * clamp(7.0 * ray.y - 0.25, 0.0, 0.95);
    return vec4(mix(v_cloud_shaded, v_cloud_lit, shine), opacity);
}

void main() {
    vec3 color = v_clear;
#ifdef STARS
    color += stars(v_ray);
#endif
    vec4 cloud = clouds(v_ray);
    color = mix(color, cloud.rgb, cloud.a);
    color = mix(color, vec3(1.0, 1.0, 0.97), sun(v_ray) * (1.0 - 0.5 * cloud.a) * step(0.0, v_ray.y));
    // Half a level of dither, in a pattern with no clumps, keeps the gradient from showing as bands.
    float dither = fract(dot(gl_FragCoord.xy, vec2(0.75, 0.5625))) - 0.5;
    emit(vec4(color + dither / 255.0, 1.0));
}
