#version 410 core
// The spider as distances: the brightest thing in the picture, with a dark line to hold it against the sky.

#include "cave/tones.glsl"
#include "common/output.glsl"

const int BODY = 0, GAZE = 26, FACE_ROW = 27, THE_ABDOMEN = 8, THE_HEAD = 9;
const int LINE = SPIDER, EYE = SPIDER;
const vec2 LIGHT = vec2(0.42, 0.91);

uniform vec2 u_pose[36];
uniform float u_glow;  // 0..1: how recently it caught a firefly

in vec2 v_world;
flat in int v_part;
flat in vec2 v_root;
flat in vec2 v_knee;
flat in vec2 v_ankle;
flat in vec2 v_foot;

// The distance outside a bone whose radius runs from `radii.x` to `radii.y`, and how far along it that is.
vec2 bone(vec2 place, vec2 start, vec2 end, vec2 radii) {
    vec2 span = end - start;
    float along = clamp(dot(place - start, span) / (dot(span, span) + 1e-6), 0.0, 1.0);
    return vec2(length(place - start - span * along) - mix(radii.x, radii.y, along), along);
}

// The distance outside the whole leg, and how far along the shin that is.
vec2 outside_leg(vec2 place, float girth) {
    vec2 thigh = bone(place, v_root, v_knee, vec2(0.9, 1.3) * girth);
    vec2 upper = bone(place, v_knee, v_ankle, vec2(1.3, 0.9) * girth);
    vec2 lower = bone(place, v_ankle, v_foot, vec2(0.9 * girth, 0.5));
    if (thigh.x < min(upper.x, lower.x)) return vec2(thigh.x, 0.0);
    return upper.x < lower.x ? vec2(upper.x, 0.5 * upper.y) : vec2(lower.x, 0.5 + 0.5 * lower.y);
}

int leg() {
    bool near = v_part % 2 == 0;
    float girth = near ? 1.0 : 0.8;
    vec2 here = outside_leg(v_world, girth);
    // A line on the shaded side only: all round, thin legs would be more line than leg.
    if (here.x > 0.0) return outside_leg(v_world + vec2(0.5, 1.0), girth).x <= 0.0 ? LINE : CLEAR;
    if (distance(v_world, v_knee) < 2.4) return ACCENT + (near ? 5 : 3);
    bool band = abs(here.y - 0.5) < 0.04;
    return SPIDER + (near ? 5 : 3) - int(band) * (near ? 2 : 1);
}

// An egg, lit from above. `from_middle` is in radii.
int shaded(vec2 from_middle, float radius, vec2 turned_light) {
    float outside = (length(from_middle) - 1.0) * radius;
    if (outside > 0.0) return outside < 1.0 ? LINE : CLEAR;
    float from_light = length(from_middle - 0.42 * turned_light);
    return SPIDER + (from_light < 0.45 ? 6 : from_light < 0.92 ? 5 : from_light < 1.14 ? 4 : from_light < 1.32 ? 3 : 2);
}

int abdomen(mat2 to_body) {
    vec2 place = to_body * (v_world - v_root), behind = to_body * (v_root - u_pose[BODY]);
    // It is longest seen from the side, and rounder as the spider turns to face us.
    float side_on = clamp(behind.x / 13.0, -1.0, 1.0), tailwards = place.x * side_on;
    place.y -= 0.16 * side_on * place.x;
    vec2 from_middle = place / vec2(9.4 + 3.0 * abs(side_on), 9.0 - 0.1 * tailwards);
    // Fur: teeth round its back, which lean towards the tail.
    float tooth = fract(atan(from_middle.x * (side_on < 0.0 ? -1.0 : 1.0), from_middle.y + 1e-6) * 2.6);
    from_middle /= 1.0 + 0.2 * tooth * tooth * smoothstep(-0.5, 0.3, from_middle.y);
    int tone = shaded(from_middle, 9.2, to_body * LIGHT);
    if (tone == LINE || tone == CLEAR) return tone;

    // A dark, scalloped saddle with three spots: the area's accent, or a firefly's glow just after a catch.
    vec2 saddle = vec2(place.x, place.y - 3.2 + 0.022 * place.x * place.x);
    vec2 spot = saddle - vec2(5.4 * clamp(round(saddle.x / 5.4), -1.0, 1.0), 0.0);
    float from_spot = length(spot) + 0.07 * abs(saddle.x);
    if (from_spot < 2.0) return (u_glow > 0.0 ? GLOW + 2 + int(2.9 * u_glow) : ACCENT + 4) + 2 * int(from_spot < 1.0);
    return from_spot < 3.7 ? SPIDER + 1 : tone;
}

int head(mat2 to_body) {
    vec2 place = to_body * (v_world - v_root);
    int tone = shaded(place / vec2(7.4, 6.2), 6.5, to_body * LIGHT);
    // Whole pixels, or the eyes would change shape as they move.
    vec2 face = v_world - v_root - round(u_pose[GAZE] * vec2(2.4, 1.8));
    vec2 apart = round(vec2(2.6, 0.0) * to_body);
    float open = u_pose[FACE_ROW].y;

    vec2 jaw = vec2(abs((to_body * face).x), place.y);
    float fang = bone(jaw, vec2(2.6, -4.6), vec2(1.7, -8.4), vec2(1.6, 0.5)).x;
    if (fang < 0.0 && place.y < -3.6) return place.y < -6.6 ? ACCENT + 5 : SPIDER + 5;
    if (fang < 0.9 && place.y < -4.0) return LINE;
    if (tone == LINE || tone == CLEAR) return tone;

    for (float side = -1.0; side <= 1.0; side += 2.0) {
        vec2 eye = face - side * apart;
        if (open > 0.7 && length(eye - 0.5) < 0.5) return SPIDER + 6;  // a glint
        if (length(to_body * eye / vec2(1.9, 0.6 + 1.3 * open)) <= 1.0) return EYE;
    }
    return tone;
}

void main() {
    float angle = u_pose[FACE_ROW].x;
    mat2 to_body = mat2(cos(angle), -sin(angle), sin(angle), cos(angle));
    int tone = v_part == THE_HEAD ? head(to_body) : v_part == THE_ABDOMEN ? abdomen(to_body) : leg();
    if (tone == CLEAR) discard;
    emit_index(tone);
}
