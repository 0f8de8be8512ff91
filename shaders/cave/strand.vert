#version 410 core
// A blade of grass, a root or a vine: a ribbon whose heading turns along its length, so it never stretches.

#include "cave/tones.glsl"
#include "lib/hash.glsl"

const float ORNAMENT = 4.5;  // pixels that leaves and bulbs reach from the stem

in vec2 in_root;
in vec4 in_shape;  // heading at the root and curl to the tip (radians), length and width (pixels)
in vec3 in_look;   // tone, ornament, and how much of the wind reaches it
in float in_push;  // radians that passers-by have bent it

uniform int u_segments;
uniform float u_sway;

out vec2 v_world;
out vec2 v_ribbon;  // pixels along and across
out vec4 v_spine;   // for probing: the middle of the ribbon at rest (xy) and now (zw)
flat out vec4 v_strand;  // length, width, tone, ornament
flat out vec3 v_drift;

vec2 heading(float angle) {
    return vec2(cos(angle), sin(angle));
}

void main() {
    float size = in_shape.z, chance = random(floatBitsToUint(in_root.x));
    bool hangs = sin(in_shape.x) < -0.5;
    // Wind turns a strand towards downwind, in proportion to how squarely it stands in the way.
    float wind = -sin(in_shape.x) * wind_velocity(vec2(in_root.x, 0.0)).x * in_look.z * u_sway;
    float flutter = loop_phase(hangs ? 0.25 + 0.2 * chance : 0.9 + 0.7 * chance) + chance;
    float lean = 1.5 * tanh(clamp(wind * (hangs ? 0.2 : 0.55), -10.0, 10.0));  // some drivers overflow
    float shake = min(0.35, 0.22 * u_wind_strength * in_look.z * u_sway);

    int joint = gl_VertexID / 2;
    vec2 moved = in_root, rest = in_root;
    float angle = in_shape.x, stride = size / float(u_segments);
    for (int segment = 0; segment < joint; segment++) {
        float along = (float(segment) + 0.5) / float(u_segments);
        float kink = hangs ? 0.12 * in_shape.w * (random(floatBitsToUint(in_root.x) + uint(segment)) - 0.5) : 0.0;
        angle = in_shape.x + in_shape.y * along + kink;
        rest += stride * heading(angle);
        angle += along * (lean + shake * sin(TAU * (flutter - (hangs ? 0.7 : 0.2) * along)));
        angle += in_push * (0.45 + 1.1 * along);
        moved += stride * heading(angle);
    }

    float across = (float(gl_VertexID & 1) * 2.0 - 1.0) * (in_look.y > 0.0 ? ORNAMENT : 0.5 * in_shape.w + 0.3);
    vec2 side = heading(angle).yx * vec2(-1.0, 1.0) * across;
    v_world = moved + side;
    v_ribbon = vec2(stride * float(joint), across);
    v_spine = vec4(rest, moved);
    v_strand = vec4(size, in_shape.w, in_look.xy);
    v_drift = ray_drift();
    gl_Position = u_view_projection * vec4(v_world, 0.0, 1.0);
}
