#version 410 core
// The sky is a grid over the picture, on the far plane. Its colours change slowly, so they are worked out
// here, at a few thousand corners, and each pixel is left only to cut out the clouds and the sun.

#include "common/lighting.glsl"

uniform vec3 u_ahead;  // the ray through the middle of the picture
uniform vec3 u_right;  // from there to the ray through its right edge
uniform vec3 u_up;
uniform float u_hidden_below;  // the ground hides all the triangles round a ray with a lower y

in vec2 in_clip;

out vec3 v_ray;
out vec3 v_clear;  // these three are colours on screen
out vec3 v_cloud_lit;
out vec3 v_cloud_shaded;

vec3 clear_sky(vec3 ray) {
    // Red gives out first, so that gold reaches blue through pale green and not through mauve.
    const vec3 falloff = vec3(6.2, 4.2, 3.1);  // the horizon's colour is halved 5, 8 and 11 degrees up
    const vec3 halo_tint = vec3(0.6, 1.0, 0.5);
    const float halo_strength = 0.05, haze_focus = 0.8;
    vec3 height = max(ray.y, 0.0) * falloff;
    vec3 low = 1.0 / (1.0 + 0.6 * height + height * height * (1.0 + 1.3 * height));  // a cheap bell curve
    vec3 halo = dot(u_glow_color, vec3(halo_strength)) * halo_tint * forward_scatter(ray, haze_focus) * (1.0 - low);
    return mix(u_zenith_color, haze_color(ray), low) + halo + glare(ray);
}

void main() {
    vec3 ray = normalize(u_ahead + u_right * in_clip.x + u_up * in_clip.y);
    vec3 clear = clear_sky(ray);
    const float diffuse = 0.17, silver_lining = 1.4, cloud_focus = 0.75;
    vec3 lit = u_sun_color * (diffuse + silver_lining * forward_scatter(ray, cloud_focus));
    // The rest of a cloud's light is a share of each colour round it.
    lit += 0.42 * u_glow_color + 0.3 * u_sky_color;
    vec3 shaded = 0.16 * u_sky_color + 0.2 * u_horizon_color + 0.36 * clear;
    v_ray = ray;
    v_clear = develop(clear);
    v_cloud_lit = develop(lit);
    v_cloud_shaded = develop(shaded);
    gl_Position = vec4(in_clip, ray.y < u_hidden_below ? 2.0 : 1.0, 1.0);  // past the far plane, it is clipped
}
