#version 410 core
// A coarse grid over the picture. The waves are long, so they are worked out here and not for each pixel.

#include "pool/basin.glsl"

in vec2 in_corner;  // 0..1 across the picture

uniform vec4 u_bed_window;  // the picture's corner (xy) and size (zw) in the bed's texture
uniform vec3 u_phases;  // of three waves, 0..1
uniform float u_caustics;

out vec2 v_uv;         // of the bed, as the waves refract it
out vec2 v_net;        // in the caustic pattern
out vec4 v_moments;    // how bright each of the pattern's four moments is here
out float v_tide;      // how far up the bank the water has run

vec2 wave(vec2 p, vec2 direction, float size, float phase) {
    return direction * sin(TAU * (dot(p, direction) / size - phase));
}

void main() {
    // A software renderer shades blocks of 4x4 pixels, and twice those that a cell's edge cuts through.
    vec2 corner = 4.0 * round(in_corner * ceil(u_resolution / 4.0)) / u_resolution;
    vec2 clip = corner * 2.0 - 1.0;
    vec2 p = u_view.xy + clip * u_view.zw;
    vec2 a = wave(p, vec2(0.94, 0.34), 230.0, u_phases.x) + wave(p, vec2(-0.5, 0.87), 170.0, u_phases.y);
    vec2 b = wave(p, vec2(0.26, -0.97), 200.0, u_phases.z) + wave(p, vec2(-0.91, -0.42), 150.0, u_phases.x);
    float depth = water_depth(p);

    // The bed is painted only a few pixels past the picture's edge.
    vec2 refraction = (a + b) * min(1.5, 3.0 * u_pixel) * smoothstep(0.03, 0.4, depth);
    v_uv = u_bed_window.xy + u_bed_window.zw * (corner + refraction / (2.0 * u_view.zw));
    // Slow noise stretches the pattern, so that its repeats do not show.
    vec2 stretch = vec2(value_noise(p / 310.0 + 5.0), value_noise(p / 310.0 + 17.0));
    v_net = (mat2(0.92, 0.39, -0.39, 0.92) * p + 7.0 * a + 5.0 * b + 110.0 * stretch) / 370.0;
    float dapple = 0.35 + 0.9 * smoothstep(0.2, 0.8, value_noise(p / 330.0 + 0.04 * a));
    vec4 moments = max(cos(TAU * (u_phases.y + 2.0 * stretch.x - vec4(0.0, 0.25, 0.5, 0.75))), 0.0);
    v_moments = moments * moments * u_caustics * dapple * (1.0 - 0.7 * smoothstep(0.15, 0.75, depth));
    v_tide = 0.02 * (a.x + b.y);
    gl_Position = vec4(clip, 1.0, 1.0);
}
