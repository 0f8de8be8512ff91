#version 410 core
// A flag and its pole. The mesh stands at the origin with its cloth towards +x; in_weights.x is 1 on cloth.

#include "lib/bend_flag.glsl"
#include "plant/surface.glsl"

uniform vec3 u_sun_direction;
uniform vec4 u_place;   // where the foot stands, and the scale
uniform vec2 u_turn;    // the cosine and sine of the yaw
uniform vec3 u_hoist;   // the top of the pinned edge
uniform float u_length;
uniform bool u_hanging;  // pinned along its top, like a banner

uniform vec2 u_phases;
uniform float u_waves;
uniform float u_amount;
uniform float u_limp;  // the wind strength at which it is half drooped

// `p` is in the cloth's frame, and `wind` is along the cloth and across it.
vec3 fly(vec3 p, vec2 wind) {
    float speed = length(wind);
    float lift = speed * speed / (speed * speed + u_limp * u_limp + 1e-9);
    float amount = u_amount * sqrt(lift) * (0.7 + 0.3 * min(speed, 2.0));
    if (u_hanging) return wave_flag(p, u_phases, 0.6 * u_waves, 0.5 * amount, atan(0.45 * wind.y));
    vec3 drooped = droop_flag(p.xy, 0.76 * (1.0 - lift)) + vec3(0.0, 0.0, p.z);
    return wave_flag(drooped, u_phases, u_waves, amount, atan(wind.y, abs(wind.x) + 0.5));
}

// A banner's frame has x down and y along its rod. This swap is its own inverse.
vec3 to_cloth(vec3 v) {
    return u_hanging ? vec3(-v.y, -v.x, v.z) : v;
}

void main() {
    vec3 position = in_position;
    vec3 normal = in_normal;
    vec3 p = to_cloth(position - u_hoist) / u_length;
    bool is_cloth = in_weights.x > 0.5 && p.x > 1e-4;
    if (is_cloth) {
        // Gusts come a little from the side, which keeps the flag searching about the wind's heading.
        vec2 gust = wind_velocity(u_place.xz);
        gust += vec2(-gust.y, gust.x) * 0.8 * u_wind_gustiness * (wind_gust(u_place.xz + 1.3 * u_wind_gust_size) - 0.5);
        vec2 wind = yawed(vec3(gust.x, 0.0, gust.y), vec2(u_turn.x, -u_turn.y)).xz;

        const float nudge = 0.01;
        vec3 moved = fly(p, wind);
        vec3 along = normalize(fly(p + vec3(nudge, 0.0, 0.0), wind) - moved);
        vec3 across = normalize(cross(along, fly(p + vec3(0.0, nudge, 0.0), wind) - moved));
        position = u_hoist + to_cloth(moved) * u_length;
        position.y = max(position.y, min(in_position.y, 0.01 * u_length));  // a long cloth lies on the ground
        normal = to_cloth(mat3(along, cross(across, along), across) * to_cloth(normal));
    }
    vec3 world = u_place.xyz + yawed(position, u_turn) * u_place.w;
    normal = yawed(normal, u_turn);
    // Folds that turn from the sun darken softly, in place of hard shadows. That moving light is what reads as cloth.
    float fold = is_cloth && normal != vec3(0.0) ? abs(dot(normalize(normal), u_sun_direction)) : 1.0;
    emit_vertex(world, normal, vec3(0.4 + 0.6 * fold * fold), 0.6 * in_weights.x, weight_color(is_cloth ? p.x : 0.0));
}
