// Sunlight, shadow, fog and the filmic curve for 3D layers. Colours are linear until `develop`.

#include "common/frame.glsl"

uniform vec3 u_sun_direction;  // towards the sun
uniform vec3 u_sun_color;
uniform vec3 u_sky_color;
uniform vec3 u_horizon_color;
uniform float u_fog;
uniform float u_exposure;

uniform sampler2DShadow u_shadow_map;
uniform mat4 u_shadow_matrix;
uniform float u_shadow_texel;  // world units; 0 when nothing casts a shadow

vec3 to_linear(vec3 srgb) {
    return pow(srgb, vec3(2.2));
}

// 1 in the sun and 0 in shadow.
float sunlit(vec3 position, vec3 normal) {
    if (u_shadow_texel == 0.0) return 1.0;
    vec3 lifted = position + (normal + u_sun_direction) * 2.0 * u_shadow_texel;
    vec3 place = (u_shadow_matrix * vec4(lifted, 1.0)).xyz * 0.5 + 0.5;
    if (any(greaterThan(abs(place - 0.5), vec3(0.5)))) return 1.0;
    return textureLod(u_shadow_map, place, 0.0);
}

// The light that leaves a surface. `translucency` is 0 for bark and about 1 for a leaf.
vec3 shade(vec3 albedo, vec3 position, vec3 normal, float translucency) {
    float facing = max(0.0, (dot(normal, u_sun_direction) + 0.3) / 1.3);
    float behind = max(0.0, dot(normalize(position - u_eye), u_sun_direction));
    vec3 sun = u_sun_color * sunlit(position, normal) * (facing + translucency * behind * behind * 0.6);
    return albedo * (sun + u_sky_color * (0.7 + 0.3 * normal.y));
}

vec3 apply_fog(vec3 color, vec3 position) {
    return mix(u_horizon_color, color, exp(-u_fog * distance(position, u_eye)));
}

// From linear light to the colour on screen.
vec3 develop(vec3 color) {
    return pow(1.0 - exp(-color * u_exposure * 1.3), vec3(1.0 / 2.2));
}
