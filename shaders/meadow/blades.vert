#version 410 core
// Builds, bends and lights one vertex of one blade. There are no vertex buffers.
//
// A blade is at most a few pixels wide and many lie over each pixel, so all its light is worked out here.

#include "lib/blade.glsl"
#include "meadow/field.glsl"
#include "meadow/parting.glsl"
#include "meadow/turf.glsl"

uniform vec2 u_blade_size;     // width and length, in metres
uniform float u_full_density;  // blades a square metre; where there are fewer, they are wider
uniform vec2 u_clumps;         // the distance between them, and how much they matter
uniform float u_lean;          // radians
uniform float u_flutter_phase;
uniform vec3 u_root_color;
uniform vec3 u_tip_color;
uniform vec3 u_dry_color;

out vec3 v_position;
centroid out vec3 v_color;

struct Clump {
    vec2 outwards;  // from its middle to the blade, in clump sizes
    vec2 traits;    // two random numbers that all its blades share
};

// The nearest of some scattered points (a Voronoi cell). They stray little enough for four to be all that can win.
Clump find_clump(vec2 place) {
    vec2 at = place / u_clumps.x;
    vec2 corner = floor(at);
    Clump nearest = Clump(vec2(9.0), vec2(0.0));
    for (int i = 0; i < 4; i++) {
        ivec2 cell = ivec2(corner) + ivec2(i & 1, i >> 1);
        vec4 chance = random4(uint(cell.x) + uint(cell.y) * 0x9E3779B1u + uint(u_salt));
        vec2 outwards = at - vec2(cell) - 0.7 * (chance.xy - 0.5);
        if (dot(outwards, outwards) < dot(nearest.outwards, nearest.outwards)) nearest = Clump(outwards, chance.zw);
    }
    return nearest;
}

void main() {
    Site site = find_site();
    vec4 chance = random4(site.seed);
    vec4 more = random4(site.seed + 1u);
    Soil soil = find_soil(site.place);
    float range = distance(vec3(site.place.x, soil.height, site.place.y), u_focus);
    float shown = presence(site, range);

    // A tussock draws its roots together, is tallest in the middle and fans outwards.
    Clump clump = find_clump(site.place);
    vec2 outwards = clump.outwards * u_clumps.y;
    vec2 place = site.place - 0.4 * u_clumps.x * outwards + 0.08 * (more.xy - 0.5);
    float rise = dot(site.place - place, soil.normal.xz) / soil.normal.y;
    vec3 root = vec3(place.x, soil.height + rise - 0.03, place.y);
    float stature = 1.0 + u_clumps.y * (0.9 * clump.traits.x * clump.traits.x - 0.2) - 0.6 * dot(outwards, outwards);
    stature *= 0.55 + 0.6 * chance.x;
    float blade_length = u_blade_size.y * stature * (0.72 + 0.4 * soil.lushness) * (0.5 + 0.5 * shown);
    vec2 rest_lean = 1.15 * outwards + 0.7 * (chance.yz - 0.5) + 1e-3;

    vec2 lean = rest_lean;
    vec2 flutter = vec2(0.0);
    vec2 parted = vec2(0.0);
    float pressure = 0.0;
#ifndef NO_BENDING
    pressure = wind_pressure(place);
    parted = parting(place);
    lean += u_wind_heading * u_lean * pressure * (0.75 + 0.5 * chance.w) + parted;
    // The tip follows the middle a little late, so that a ripple runs up the blade.
    float phase = u_flutter_phase + 0.6 * chance.w + clump.traits.y;
    flutter = sin(TAU * (phase - vec2(0.0, 0.2))) * vec2(0.06, 0.11) * min(pressure + 0.15 * u_wind_strength, 1.0);
#endif

    // Slots go left, right up the blade. Row 1 is never needed, because the base is nearly straight.
    int rung = site.slot >> 1;
    int row = rung + min(rung, 1);
    float edge = float(site.slot & 1) * 2.0 - 1.0;
    float u = blade_row(row, smoothstep(0.6 * u_simplify_at - 1e-3, u_simplify_at, vec3(range)));
    BladeCurve curve = blade_curve(blade_length, lean, 0.14 + 0.26 * more.z, flutter);
    vec3 spine = blade_point(curve, u);
    vec3 tangent = blade_tangent(curve, u);
    vec3 ray = normalize(root + spine - u_eye);
    vec3 side = normalize(vec3(-rest_lean.y, 0.0, rest_lean.x));

    // Survivors widen as their neighbours are thinned away, which keeps the ground covered.
    float widening = sqrt(max(u_full_density * CELL * CELL / ranks_kept(range), 1.0));
    float half_width = 0.5 * u_blade_size.x * min(widening, 30.0) * (0.6 + 0.7 * more.w) * shown * (1.0 - u * u);
    v_position = root + spine + blade_edge(side, tangent, -ray) * edge * half_width;
    gl_Position = u_view_projection * vec4(v_position, 1.0);

    // Far blades are too small for their own normals and colours, which would only sparkle. Nor should one that
    // stands for many show its dark base, which they would have hidden.
    float own = 1.0 / (0.95 + range * range / 1200.0 + 0.04 * widening * widening);
    vec3 normal = blade_normal(side, tangent, -ray, edge);
    float dryness = (1.0 - soil.lushness) * 0.75 + 0.5 * (clump.traits.y - 0.6) + own * (more.x * more.x * more.x - 0.25);
    vec3 tip_color = mix(u_tip_color, u_dry_color, clamp(dryness, 0.0, 1.0));
    float up = mix(0.8, u, min(own * (1.28 - 0.14 * min(widening, 2.2)), 1.0));
    vec3 albedo = to_linear(mix(u_root_color, tip_color, up * (0.4 + 0.6 * up)));

    // The sun reaches what stands above its neighbours, and the side of a tussock that is turned to it.
    float exposed = up * (0.45 + 0.55 * stature) + 0.3 * dot(outwards, u_sun_direction.xz);
    exposed = clamp(exposed + 0.14 * (1.0 - own), 0.0, 1.1) * (1.0 - 0.08 * dot(parted, parted));
    float towards_sun = dot(normal, u_sun_direction);
    float lit = sunlit(v_position, vec3(0.0)) * raking_light(soil.normal) * mix(1.0, 0.1 + 2.0 * towards_sun * towards_sun * (0.4 + 1.2 * more.y), own);
    float facing = mix(0.3, max(0.0, (towards_sun + 0.5) / 1.5), 0.8 * own);
    float sheen = pressure * mix(1.0, 2.0 * chance.y, own);
    v_color = develop(apply_fog(turf_light(albedo, ray, exposed, lit, facing, sheen), v_position));
    if (u_debug) v_color = u * mix(vec3(0.1, 0.2, 0.7), vec3(1.0, 0.85, 0.2), min(pressure, 1.0));  // the gusts
}
