#version 410 core
// The only part of the pool that is drawn every frame: three texture reads and a little arithmetic.

#include "common/output.glsl"

in vec2 v_uv;
in vec4 v_net;
in vec2 v_light;

uniform sampler2D u_bed;
uniform sampler2D u_net;

void main() {
    vec4 bed = texture(u_bed, v_uv);
    float depth = bed.a - 0.2 + v_light.y;
    float light = texture(u_net, v_net.xy).r + 0.7 * texture(u_net, v_net.zw).r - 0.3;
    vec3 color = bed.rgb + (bed.rgb + vec3(0.1, 0.1, 0.04)) * light * v_light.x * clamp(5.0 * depth - 0.2, 0.0, 1.0);

    float foam = max(1.0 - 26.0 * abs(depth - 0.065), 0.0);
    emit(vec4(mix(color, vec3(1.0), foam * clamp(0.35 + light, 0.0, 0.8)), 1.0));
}
