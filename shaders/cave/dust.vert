#version 410 core
// The puff of grit that a leap or a landing kicks up. Each instance is one grain, on a path of its own.

#include "cave/tones.glsl"
#include "lib/hash.glsl"

uniform vec4 u_puff;  // where on the surface, the surface's angle, and 0..1 through the puff's life

flat out int v_tone;

void main() {
    vec4 chance = random4(uint(gl_InstanceID) + floatBitsToUint(u_puff.x));
    float age = u_puff.w, slowing = 1.0 - (1.0 - age) * (1.0 - age) * (1.0 - age);
    float side = chance.x * 2.0 - 1.0;
    vec2 along = vec2(cos(u_puff.z), sin(u_puff.z)), up = vec2(-along.y, along.x);
    vec2 place = u_puff.xy + along * side * (20.0 + 30.0 * slowing) + up * 17.0 * chance.y * slowing;
    place.y -= 12.0 * age * age * chance.z;

    float size = age > 0.3 + 0.7 * chance.w ? 0.0 : age < 0.45 * chance.z ? 2.0 : 1.0;
    v_tone = SUNLIT + TOP + 14 + int(16.0 * chance.z);
    gl_Position = u_view_projection * vec4(floor(place) + vec2(gl_VertexID & 1, gl_VertexID >> 1) * size, 0.0, 1.0);
}
