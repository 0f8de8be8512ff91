#version 410 core
// A flower is a stem, bent like a blade of grass (slots 0 to 7), and a card for its head (slots 8 to 11).

#include "lib/blade.glsl"
#include "meadow/field.glsl"
#include "meadow/parting.glsl"
#include "meadow/turf.glsl"

const int MAX_KINDS = 8;
const float FIRST_TALL_SHAPE = 2.0;  // those before it are round
const float DRIFT_SIZE = 3.5;  // metres

uniform vec4 u_shares[2];         // where each kind's part of 0..1 ends
uniform vec4 u_forms[MAX_KINDS];  // shape, size, height, patchiness
uniform vec3 u_petal_colors[MAX_KINDS];
uniform vec3 u_heart_colors[MAX_KINDS];
uniform vec3 u_stem_color;
uniform float u_lean;
uniform float u_nod_phase;

out vec3 v_position;
centroid out vec3 v_color;
flat out vec3 v_bright_color;  // v_color is the petals' darkest
flat out vec3 v_heart_color;
out vec2 v_card;       // -1..1 across the head
flat out int v_shape;  // -1 on the stem

void main() {
    Site site = find_site();
    vec4 chance = random4(site.seed);
    vec4 more = random4(site.seed + 1u);
    int kind = int(dot(step(u_shares[0], more.xxxx) + step(u_shares[1], more.xxxx), vec4(1.0)));
    vec4 form = u_forms[kind];
    vec2 place = site.place + 0.3 * (more.yz - 0.5);
    Soil soil = find_soil(place);
    vec3 root = vec3(place.x, soil.height - 0.03, place.y);
    float range = distance(vec3(site.place.x, soil.height, site.place.y), u_focus);

    // Each kind has drifts of its own, with stragglers round them.
    float drift = value_noise(place / DRIFT_SIZE + float(kind * 37 + (u_salt & 255)));
    float shown = presence(site, range) * step(form.w * (0.55 + 0.45 * more.w), drift + 0.06);

    vec2 lean = 0.55 * (chance.yz - 0.5) + 1e-3;
#ifndef NO_BENDING
    float pressure = wind_pressure(place);
    lean += u_wind_heading * u_lean * pressure * (0.7 + 0.6 * chance.w) + parting(root);
    vec2 nod = sin(TAU * (u_nod_phase + chance.w - vec2(0.0, 0.25)));
    lean += 0.09 * nod * min(pressure + 0.2 * u_wind_strength, 1.0);
#endif
    float stem_length = form.z * (0.72 + 0.45 * chance.x) * (0.8 + 0.25 * soil.lushness);
    BladeCurve curve = blade_curve(stem_length, lean, 0.2, vec2(0.0));

    int rung = site.slot >> 1;
    float edge = float(site.slot & 1) * 2.0 - 1.0;
    bool is_head = rung > 3;
    vec2 simplify = smoothstep(0.6 * u_simplify_at.xy, u_simplify_at.xy, vec2(range));
    float u = rung > 2 ? 1.0 : float(rung) / 3.0 * (1.0 - simplify.x);
    vec3 tangent = blade_tangent(curve, u);
    v_position = root + blade_point(curve, u);
    vec3 ray = normalize(v_position - u_eye);
    vec3 across = normalize(cross(ray, tangent) + 1e-6);  // the eye may look straight down the stem
    float lit = sunlit(v_position, vec3(0.0)) * raking_light(soil.normal);

    v_card = vec2(edge, float(rung - 4) * 2.0 - 1.0);
    v_shape = is_head ? int(form.x) : -1;
    float radius = 0.5 * form.y * (0.7 + 0.5 * more.y) * shown;
    radius *= 1.0 + range / 70.0;  // far ones stand for several
    vec3 offset;
    if (!is_head) {
        offset = across * edge * (0.002 + 0.00018 * range) * shown * (1.0 - simplify.y);
    } else if (form.x < FIRST_TALL_SHAPE) {
        // A round head faces up its stem, and is tipped towards the eye so that it is never a mere line.
        vec3 up = normalize(cross(across, mix(ray, -tangent, 0.3 + 0.4 * more.z)));
        offset = (across * v_card.x + up * v_card.y - 0.3 * ray) * radius;
        v_card += (chance.z - 0.5) * vec2(-v_card.y, v_card.x);  // no two are turned alike
    } else {
        offset = (0.2 * across * v_card.x + tangent * (v_card.y + 0.9)) * radius;
    }
    v_position += offset;
    gl_Position = u_view_projection * vec4(v_position, 1.0);

    // Petals are thinner than leaves and keep their own colour against the light.
    float glow = forward_scatter(ray, 0.5) * 0.4;
    vec3 light = u_sun_color * lit * (0.22 + glow) + 1.25 * u_sky_color;
    vec3 petals = to_linear(u_petal_colors[kind]) * light * (0.6 + 0.4 * chance.y);
    v_bright_color = develop(apply_fog(1.7 * petals + 0.02 * light, v_position));
    vec3 stem = turf_light(to_linear(u_stem_color), ray, u, lit, 0.2, 0.0);
    v_color = develop(apply_fog(is_head ? 0.3 * petals : stem, v_position));
    v_heart_color = develop(apply_fog(to_linear(u_heart_colors[kind]) * light, v_position));
}
