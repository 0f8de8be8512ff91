#version 410 core
// With PER_VERTEX, under blades and for slow renderers, the turf is coloured here and not in every pixel.
// With FAR as well, so are its shadows, and it has no speckle. With CLOSE it keeps all its speckle.

#include "meadow/ground.glsl"

in vec3 in_position;
in vec3 in_normal;
in float in_lushness;

out vec3 v_position;
#ifdef PER_VERTEX
out vec3 v_sunny;
out vec3 v_shaded;
out vec3 v_speckle;
#else
out vec3 v_normal;
out float v_lushness;
#endif

void main() {
    v_position = in_position;
#ifdef PER_VERTEX
    Turf turf = find_turf(in_position, in_normal, in_lushness);
    v_sunny = turf.sunny;
    v_shaded = turf.shaded;
    v_speckle = turf.speckle;
#ifndef CLOSE
    const float fade_from = 50.0, fade_to = 70.0;  // metres from the origin: gone before FAR takes over
    v_speckle.z *= 1.0 - smoothstep(fade_from, fade_to, length(in_position.xz));
#endif
#ifdef FAR
    v_sunny = mix(turf.shaded, turf.sunny, sunlit(in_position, in_normal));
#endif
#else
    v_normal = in_normal;
    v_lushness = in_lushness;
#endif
    gl_Position = u_view_projection * vec4(in_position, 1.0);
    // The horizon may lie past the far plane. Hills there share the last few depths, and keep their order.
    const float halfway = 1000.0, first = 0.99998, last = 0.9999995;  // metres, and depths
    float range = max(gl_Position.w, 0.0);
    gl_Position.z = min(gl_Position.z, mix(first, last, range / (range + halfway)) * gl_Position.w);
}
