#version 410 core
// The ground is the colour of roots where blades stand on it, and of their tips beyond the last of them.

#include "common/output.glsl"
#include "meadow/turf.glsl"

uniform sampler2D u_grain;
uniform vec3 u_root_color;
uniform vec3 u_tip_color;
uniform vec3 u_dry_color;
uniform float u_shaded_within;  // metres from the eye

in vec3 v_position;
in vec3 v_normal;
in float v_lushness;

void main() {
    float range = distance(v_position, u_eye);
    vec3 ray = (v_position - u_eye) / range;
    float open = smoothstep(0.15 * u_shaded_within - 1e-3, u_shaded_within, range);
    float grain = textureLod(u_grain, v_position.xz * vec2(0.011, 0.006), 0.0).r - 0.5;

    vec3 tip_color = mix(u_tip_color, u_dry_color, clamp((1.0 - v_lushness) * 0.75 + 0.6 * grain, 0.0, 1.0));
    vec3 albedo = to_linear(mix(u_root_color, tip_color, 0.7 * open));
    float pressure = 0.0;
#ifndef NO_BENDING
    pressure = wind_pressure(v_position.xz) / (1.0 + range * range / 40000.0);
#endif
    float lit = sunlit(v_position, v_normal) * raking_light(v_normal);
    vec3 color = turf_light(albedo, ray, mix(0.15, 0.85 + 0.3 * grain, open), lit, 0.3, pressure);
    emit(vec4(develop(apply_fog(color, v_position)), 1.0));
}
