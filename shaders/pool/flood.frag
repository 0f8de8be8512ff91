#version 410 core
// Puts a tile of the bed under still water, once. Alpha keeps the depth, for the light that moves.

#include "pool/basin.glsl"

in vec2 v_world;
out vec4 out_color;

uniform sampler2D u_bed;  // the same tile dry, with an apron round it
uniform vec4 u_shallow;
uniform vec4 u_deep;
uniform float u_murk;

void main() {
    float depth = water_depth(v_world);
    float under = smoothstep(-0.002, 0.006, depth);
    float sunk = max(depth, 0.0) + 0.16 * smoothstep(0.2, 0.6, depth) * (clouds(v_world / 150.0) - 0.5);

    // The deeper the bed, the more blurred it is: a spiral of samples.
    vec3 bed = vec3(0.0);
    float texels = float(textureSize(u_bed, 0).x), apron = 0.5 * texels - u_view.z / u_pixel;
    vec2 uv = 0.5 + (v_world - u_view.xy) / (u_pixel * texels);
    float blur = min(7.0 * sunk * sunk / u_pixel, apron) / texels;
    for (float tap = 0.5; tap < 8.0; tap++) {
        bed += texture(u_bed, uv + blur * sqrt(tap / 8.0) * vec2(cos(2.4 * tap), sin(2.4 * tap))).rgb / 8.0;
    }
    bed *= mix(vec3(1.0), vec3(0.8, 0.77, 0.72), smoothstep(-0.06, -0.02, depth) * (1.0 - under));  // wet sand

    // Water takes red out of the light on its way down and up, and adds a glow of its own.
    vec3 tinted = bed * pow(u_shallow.rgb + 0.001, vec3(under * (0.2 + 3.2 * sunk)));
    float hidden = 1.0 - exp(-u_murk * sunk * (0.6 + 2.0 * sunk));
    vec3 glow = mix(u_shallow.rgb * vec3(0.2, 0.66, 0.72), u_deep.rgb, smoothstep(0.05, 0.8, sunk));
    vec3 color = mix(tinted, glow, hidden);

    vec2 off_centre = (v_world - u_basin.xy) / u_basin.z - vec2(-0.3, -0.1);  // the sun is brightest here
    color *= 1.1 - vec3(0.22, 0.2, 0.17) * smoothstep(0.0, 1.3, length(off_centre));
    float dither = (random(ivec2(gl_FragCoord.xy)) - 0.5) / 255.0;
    // Half of alpha's range is spent near the waterline, where the foam needs it.
    out_color = vec4(color + dither, 0.2 + 0.8 * sign(depth) * sqrt(abs(depth)));
}
