#version 410 core
// A flag and its pole. The mesh stands at the origin with its cloth towards +x. in_weights.x is 1 on cloth,
// and in_weights.y on whatever goes round the pole with it.

#include "lib/bend_flag.glsl"
#include "plant/surface.glsl"

uniform vec3 u_sun_direction;
uniform vec4 u_place;   // where the foot stands, and the scale
uniform vec2 u_turn;    // the cosine and sine of the cloth's yaw
uniform vec2 u_pole_turn;
uniform vec3 u_hoist;   // the top of the pinned edge
uniform float u_length;
uniform bool u_hanging;  // pinned along its top, like a banner

uniform vec2 u_phases;
uniform float u_waves;
uniform float u_amount;
uniform float u_limp;  // the wind strength at which it is half drooped

// `p` and `normal` are in the cloth's frame, and `wind` is along the cloth and across it.
vec3 fly(vec3 p, inout vec3 normal, vec2 wind) {
    float speed = length(wind);
    float lift = (speed * speed + 1e-12) / (speed * speed + u_limp * u_limp + 1e-12);
    float amount = u_amount * lift * (0.7 + 0.3 * min(speed, 1.5));
    Ripple ripple = Ripple(u_phases, u_waves, amount, 2.12 * (1.0 - lift), 1.6 * lift * lift);
    float veer = atan(wind.y, abs(wind.x) + 0.5);
    if (u_hanging) {
        ripple = Ripple(u_phases, 0.6 * u_waves, 0.5 * amount, 0.0, 8.0);
        veer = atan(0.45 * wind.y);
    }
    vec3 moved = bend_flag(p, normal, ripple);
    vec2 hinge = vec2(cos(veer), -sin(veer));
    normal = yawed(normal, hinge);
    return yawed(moved, hinge);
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

        normal = to_cloth(normal);
        position = u_hoist + to_cloth(fly(p, normal, wind)) * u_length;
        position.y = max(position.y, min(in_position.y, 0.01 * u_length));  // a long cloth lies on the ground
        normal = to_cloth(normal);
    }
    vec2 turn = in_weights.y > 0.5 ? u_turn : u_pole_turn;
    vec3 world = u_place.xyz + yawed(position, turn) * u_place.w;
    normal = yawed(normal, turn);
    // Folds that turn from the sun darken softly, in place of hard shadows. That moving light is what reads as cloth.
    float facing = normal == vec3(0.0) ? 1.0 : dot(normalize(normal), u_sun_direction);
    float fold = is_cloth ? (1.0 - facing * facing) * min(8.0 * p.x, 1.0) : 0.0;
    emit_vertex(world, normal, vec3(1.0 - 0.6 * fold), 0.6 * in_weights.x, weight_color(is_cloth ? p.x : 0.0));
}
