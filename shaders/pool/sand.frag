#version 410 core
// The bare bed, painted once: rippled sand with patches of algae.

#include "pool/basin.glsl"

in vec2 v_world;
out vec4 out_color;

uniform vec4 u_sand;

void main() {
    vec2 p = v_world;
    float broad = clouds(p / 210.0), fine = clouds(p / 15.0);
    float wave = (dot(p, vec2(0.62, 0.78)) + 120.0 * broad + 22.0 * value_noise(p / 48.0)) / 19.0;
    float ripple = sin(TAU * wave + 0.6 * sin(TAU * wave));
    float rippled = 0.25 + 0.75 * smoothstep(0.25, 0.7, value_noise(p / 260.0 + 3.0));
    rippled *= smoothstep(0.02, 0.09, abs(water_depth(p) + 0.02));  // the wash at the waterline smooths them
    float grain = (value_noise(p / 1.3) - 0.5) * min(1.0, 1.2 / u_pixel);

    vec3 color = u_sand.rgb * (0.8 + 0.22 * broad + 0.12 * fine + 0.11 * grain + 0.075 * ripple * rippled);
    float algae = smoothstep(0.52, 0.68, clouds(p / 170.0 + 31.0) + 0.22 * (fine - 0.5));
    color = mix(color, vec3(0.3, 0.42, 0.2) * (0.55 + 0.8 * fine + 0.3 * grain), algae * mix(0.25, 0.72, smoothstep(-0.06, 0.08, water_depth(p))));
    out_color = vec4(color, 1.0);
}
