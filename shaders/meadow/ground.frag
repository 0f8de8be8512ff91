#version 410 core

#include "common/output.glsl"
#include "meadow/ground.glsl"

in vec3 v_position;
#ifdef PER_VERTEX
in vec3 v_sunny;
in vec3 v_shaded;
in vec3 v_speckle;
#else
in vec3 v_normal;
in float v_lushness;
#endif

#ifdef LITTER
uniform sampler2D u_litter;  // its mean is a half
#endif

void main() {
#ifdef FAR
    emit(vec4(v_sunny, 1.0));
#else
#ifdef PER_VERTEX
    Turf turf = Turf(v_sunny, v_shaded, v_speckle);
#else
    Turf turf = find_turf(v_position, v_normal, v_lushness);
#endif
#ifdef LITTER
    const float tile = 2.3, half_faded = 30.0;  // metres
    const float sharper = -1.2;                 // mip levels: the ground is seen at a slant
    float shown = 1.0 / (1.0 + dot(v_position - u_eye, v_position - u_eye) / (half_faded * half_faded));
    vec3 leaves = mix(vec3(1.0), 2.0 * texture(u_litter, v_position.xz / tile, sharper).rgb, 0.7 * shown);
    emit(vec4(leaves * mix(turf.shaded, turf.sunny, sunlit(v_position, vec3(0.0))), 1.0));
#else
    float speckle = (textureLod(u_grain, turf.speckle.xy, 0.0).a - 0.5) * turf.speckle.z;
#if defined(CLOSE) || !defined(PER_VERTEX)
    // Close to, the speckle would be a blur, so a finer one joins it.
    const float fade_from = 4.0, fade_to = 22.0;  // metres
    const float finer = 6.3, share = 0.65;        // not a whole number of times, or their repeats would line up
    float close = 1.0 - smoothstep(fade_from, fade_to, distance(v_position, u_eye));
    float fine = textureLod(u_grain, finer * turf.speckle.yx, 0.0).a - 0.5;
    speckle = mix(speckle, fine * turf.speckle.z, share * close);
#endif
    float lit = sunlit(v_position, vec3(0.0)) * (1.0 + speckle);
    emit(vec4(mix(turf.shaded * (1.0 + speckle), turf.sunny, lit), 1.0));
#endif
#endif
}
