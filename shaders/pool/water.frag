#version 410 core
// The only part of the pool that is drawn every frame: two texture reads and a little arithmetic.

#include "common/output.glsl"

in vec2 v_uv;
in vec2 v_net;
in vec4 v_moments;
in float v_tide;

uniform sampler2D u_bed;
uniform sampler2D u_net;

void main() {
    vec4 bed = texture(u_bed, v_uv);
    float depth = bed.a - 0.2 + v_tide;
    float light = dot(texture(u_net, v_net) - 0.17, v_moments);
    vec3 color = bed.rgb + (0.7 * bed.rgb + vec3(0.3, 0.2, 0.14)) * light * clamp(5.0 * depth - 0.2, 0.0, 1.0);

    float foam = max(1.0 - 26.0 * abs(depth - 0.065), 0.0);
    emit(vec4(mix(color, vec3(1.0), foam * clamp(0.35 + light, 0.0, 0.8)), 1.0));
}
