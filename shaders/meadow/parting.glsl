// Grass parts along the pointer's recent path, and springs back.

#include "common/frame.glsl"

const int MAX_STRIDES = 24;
const float LONGEST_LANE = 2.5;  // metres

uniform int u_trail_length;
uniform vec4 u_trail_box;                   // the least x and z that the path touches, and the greatest
uniform vec4 u_trail_strides[MAX_STRIDES];  // the newer end (xy) and the older (zw)
uniform vec3 u_trail_details[MAX_STRIDES];  // their ages, where 1 has recovered; and the radius

// The lean, in radians, of a plant that stands at `root`.
vec2 parting(vec3 root) {
#ifndef PARTING
    return vec2(0.0);  // a software renderer would pay for the loop even when it has no strides
#endif
    const float lane_steepness = 1.6;  // the lane ends where the line of sight is 1 / 1.6 m up
    const float flat_within = 0.2;     // radii squared
    const float most_lean = 1.7;       // radians: past flat, to overcome any lean that a blade had
    vec2 place = root.xz;
    vec2 outside = max(u_trail_box.xy - place, place - u_trail_box.zw);
    int strides = max(outside.x, outside.y) < LONGEST_LANE ? u_trail_length : 0;
    // From a low eye a round hollow would hide behind its own rim, so a lane opens towards the eye as well.
    vec3 to_eye = u_eye - root;
    vec2 lane = to_eye.xz / max(lane_steepness * abs(to_eye.y), length(to_eye.xz) / LONGEST_LANE + 1e-6);
    vec2 away = vec2(0.0);
    float strongest = 0.0;
    for (int i = 0; i < strides; i++) {
        vec4 stride = u_trail_strides[i];
        vec3 detail = u_trail_details[i];
        vec2 along = stride.zw - stride.xy;
        float share = clamp(dot(place - stride.xy, along) / (dot(along, along) + 1e-6), 0.0, 1.0);
        vec2 offset = place - stride.xy - along * share;
        float down_lane = clamp(dot(offset, lane) / (dot(lane, lane) + 1e-6), 0.0, 1.0);
        offset = (offset - lane * down_lane) / (detail.z * (1.0 - 0.5 * down_lane));
        float press = (1.0 - smoothstep(flat_within, 1.0, dot(offset, offset)))
                    * (1.0 - smoothstep(0.0, 1.0, mix(detail.x, detail.y, share)));
        away += offset * press * press;
        strongest = max(strongest, press);
    }
    // Lingering presses no harder than passing.
    return most_lean * strongest * away / (length(away) + 1e-4);
}
