// The shape of a pool seen from above, and what its shaders share.

#include "common/frame.glsl"
#include "lib/hash.glsl"

uniform vec4 u_basin;  // centre (xy) and radii (zw)

const vec3 SUN = vec3(-0.45, 0.55, 0.7);  // towards it

// Four octaves of noise, about 0..1. Each is turned, so that the grid does not show.
float clouds(vec2 p) {
    float sum = 0.0;
    for (float weight = 0.533; weight > 0.05; weight *= 0.5) {
        sum += weight * value_noise(p);
        p = mat2(1.6, 1.2, -1.2, 1.6) * p + 7.3;
    }
    return sum;
}

// 1 in the middle, 0 at the waterline and negative on the bank.
float water_depth(vec2 world) {
    vec2 p = (world - u_basin.xy) / u_basin.zw;
    return 1.0 - length(p) + 0.17 * (value_noise(p * 3.1 + 4.0) - 0.5) + 0.04 * (value_noise(p * 11.0) - 0.5);
}
