#version 410 core
// Builds, bends and lights one vertex of one blade. There are no vertex buffers.
//
// A blade is at most a few pixels wide and many lie over each pixel, so all its light is worked out here.
//
// Every choice of detail depends on the blade's own distance, never on its tile, so nothing pops as the
// camera moves.

#include "lib/blade.glsl"
#include "meadow/field.glsl"
#include "meadow/parting.glsl"
#include "meadow/turf.glsl"

uniform vec2 u_blade_size;     // width and length, in metres
uniform float u_full_density;  // blades a square metre; where there are fewer, they are wider
uniform vec2 u_clumps;         // the distance between them, and how much they matter
uniform float u_lean;          // radians
uniform float u_flutter_phase;
uniform bool u_whole;          // keeps even the hidden part of each blade
uniform vec3 u_root_color;
uniform vec3 u_tip_color;
uniform vec3 u_dry_color;

const float WIDEST = 0.24;  // of its length; widened any more, a blade is a mere triangle
const float SIMPLIFY_FROM = 0.6;  // of the way to a level of detail's distance, rows start to slide together
const vec3 LULL_COLOR = vec3(0.1, 0.2, 0.7), GUST_COLOR = vec3(1.0, 0.85, 0.2);  // of the debug view

out vec3 v_position;
centroid out vec3 v_color;

struct Clump {
    vec2 outwards;  // from its middle to the blade, in clump sizes
    vec2 traits;    // two random numbers that all its blades share
};

// The nearest of some scattered points (a Voronoi cell). They stray so little that four are worth trying.
Clump find_clump(vec2 place) {
    const float warp = 0.4, stray = 0.7;  // clump sizes
    vec2 at = place / u_clumps.x;
    at += warp * sin(at.yx * vec2(0.83, 0.67) + at * vec2(0.37, -0.29));  // any slow waves, or they stand in rows
    Clump nearest = Clump(vec2(9.0), vec2(0.0));
    for (int i = 0; i < 4; i++) {
        ivec2 cell = ivec2(floor(at)) + ivec2(i & 1, i >> 1);
        vec4 chance = random4(uint(cell.x) + uint(cell.y) * 0x9E3779B1u + uint(u_salt));
        vec2 outwards = at - vec2(cell) - stray * (chance.xy - 0.5);
        if (dot(outwards, outwards) < dot(nearest.outwards, nearest.outwards)) {
            nearest = Clump(outwards, chance.zw);
        }
    }
    return Clump(nearest.outwards * u_clumps.y, nearest.traits);
}

// A blade before the wind reaches it.
struct Blade {
    vec3 root;
    Soil soil;
    Clump clump;
    vec4 build;      // random: length, lean (two) and how it takes the wind
    vec4 looks;      // random: dryness, thinness, arch and width
    float stature;   // its length beside a usual blade's
    vec2 lean;
    float range;     // from the focus
    float shown;     // 0 as it is thinned away
    float widening;  // survivors widen as their neighbours go, which keeps the ground covered
    float density;   // blades a square metre round it
};

// A tussock draws its roots together, is tallest in the middle and fans outwards.
Blade sow(Site site) {
    const float jitter = 0.08, sunk = 0.03;  // metres; sunk, so that no root floats over the coarser ground mesh
    const float gather = 0.4;                // of the way to the clump's middle
    const float dome = 0.6;                  // the stature lost one clump size from there
    const float fan = 1.15, tousle = 0.7;    // radians: outwards at that distance, and the range of chance
    Blade blade;
    blade.soil = find_soil(site.place);
    blade.clump = find_clump(site.place);
    blade.build = random4(site.seed);
    blade.looks = random4(site.seed + 1u);

    vec2 outwards = blade.clump.outwards;
    vec2 shift = jitter * (blade.looks.xy - 0.5) - gather * u_clumps.x * outwards;
    vec3 sown = vec3(site.place.x, blade.soil.height, site.place.y);
    float rise = -dot(shift, blade.soil.normal.xz) / blade.soil.normal.y;
    blade.root = sown + vec3(shift.x, rise - sunk, shift.y);

    float vigour = 0.9 * blade.clump.traits.x * blade.clump.traits.x - 0.2;  // -20% to +70%, and mostly low
    blade.stature = 1.0 + u_clumps.y * vigour - dome * dot(outwards, outwards);
    blade.stature *= 0.55 + 0.6 * blade.build.x;  // 55% to 115%
    blade.lean = fan * outwards + tousle * (blade.build.yz - 0.5) + 1e-3;  // never 0: it is also the facing

    blade.range = distance(sown, u_focus);
    blade.shown = presence(site, blade.range);
    blade.shown *= clamp(1.0 + 8.0 * blade.soil.lushness * (0.2 + blade.looks.z), 0.0, 1.0);  // it is below 0 on a track
    blade.density = ranks_kept(blade.range) / (CELL * CELL);
    float stands_for = u_full_density / blade.density;
    blade.widening = max(min(sqrt(stands_for), WIDEST * u_blade_size.y / u_blade_size.x), 1.0);
    return blade;
}

BladeCurve bend(Blade blade, float pressure, vec2 parted) {
    const vec2 flutter_reach = vec2(0.06, 0.11);  // lengths, at the middle and the tip
    const float stagger = 0.6, tip_lag = 0.2;     // cycles: between a clump's blades, and up one of them
    const float lull_flutter = 0.15;              // what is left between gusts, in a wind of 1
    const float least_arch = 0.14, arch_range = 0.26;
    const float barren_size = 0.72, lush_gain = 0.4;
    vec2 lean = blade.lean;
    vec2 flutter = vec2(0.0);
#ifndef NO_BENDING
    lean += u_wind_heading * u_lean * pressure * (0.75 + 0.5 * blade.build.w) + parted;  // give or take a quarter
    // The tip follows the middle a little late, so that a ripple runs up the blade.
    vec2 phases = u_flutter_phase + stagger * blade.build.w + blade.clump.traits.y - vec2(0.0, tip_lag);
    flutter = sin(TAU * phases) * flutter_reach * min(pressure + lull_flutter * u_wind_strength, 1.0);
#endif
    float size = blade.stature * (barren_size + lush_gain * blade.soil.lushness) * (0.5 + 0.5 * blade.shown);
    float loose = 1.0 - 0.25 * dot(parted, parted);  // parted grass is pressed flat
    float arch = least_arch + arch_range * blade.looks.z;
    return blade_curve(u_blade_size.y * size, lean, arch * loose, flutter * loose);
}

// The share of a blade, from its root, that the grass in front of it hides. It is left out, since it is the widest
// part. By Beer's law, only one line of sight in e^opaque gets through a leaf area of `opaque`.
float hidden_share(Blade blade) {
    const float opaque = 6.0;
    const float area_shown = 0.36;  // of width times length: blades taper, differ in size and turn every way
    const float tallest = 1.25;     // stature; the area above a height falls as the cube of the way left to here
    const float most = 0.7;
    const float bare_below = 0.05, thick_from = 0.25;  // lushness: beside a track, nothing is in front
    const float edge_fade = 0.3;                       // of the reach, over which the field thins away

    vec3 to_eye = u_eye - blade.root;
    float area = area_shown * blade.density * blade.widening * u_blade_size.x * u_blade_size.y;  // to a square metre
    area *= smoothstep(bare_below, thick_from, blade.soil.lushness);
    area *= clamp((1.0 - blade.range / u_thinning.z) / edge_fade, 0.0, 1.0);
    // The sine of the angle at which the line of sight comes down through the grass. From a low eye it starts within.
    float steepness = max(dot(to_eye, blade.soil.normal), 2.0 * u_blade_size.y) / length(to_eye);
    float height = tallest * (1.0 - pow(opaque * steepness / max(area, 1e-6), 1.0 / 3.0));
#ifdef PARTING
    vec2 from_trail = max(u_trail_box.xy - blade.root.xz, blade.root.xz - u_trail_box.zw);
    height *= smoothstep(1.0, 2.0, max(from_trail.x, from_trail.y) / LONGEST_LANE);  // parted grass hides nothing
#endif
    return u_whole ? 0.0 : clamp(height / blade.stature, 0.0, most);
}

// Level of detail for shading: 1 where a blade shows its own normal and colour, and 0 where it takes the field's.
// Far blades are too small for their own, which would only sparkle.
float own_detail(Blade blade) {
    const float half_range_squared = 1200.0;  // square metres: it is halved 35 m from the focus
    const float per_blade = 0.04;  // widening squared is how many blades it stands for; 25 halve it too
    const float nearest = 0.95;    // with per_blade, this makes it about 1 for a single blade at the focus
    return 1.0 / (nearest + blade.range * blade.range / half_range_squared
                  + per_blade * blade.widening * blade.widening);
}

// The light that leaves the point `u` of the way up a blade.
vec3 illuminate(Blade blade, float u, vec3 normal, vec3 ray, float pressure) {
    float own = own_detail(blade);
    // A blade that stands for many should not show its dark base, which they would have hidden.
    const float canopy = 0.8;  // the part of a blade that shows in a distant field
    float base_shown = 1.28 - 0.14 * min(blade.widening, 2.2);  // 1.14 for a single blade, down to 0.97 for five
    u = mix(canopy, u, min(own * base_shown, 1.0));

    const float barren_dryness = 0.75, dry_clumps_from = 0.6;  // so the top 40% of clumps are drier than their soil
    const float tip_bias = 0.6;  // 0 is an even gradient from root to tip, and 1 keeps the root's colour longest
    float straw = blade.looks.x * blade.looks.x * blade.looks.x - 0.25;  // a few blades are dead
    float dryness = barren_dryness * (1.0 - blade.soil.lushness) + 0.5 * (blade.clump.traits.y - dry_clumps_from)
                  + own * straw;
    vec3 tip_color = mix(u_tip_color, u_dry_color, clamp(dryness, 0.0, 1.0));
    vec3 albedo = to_linear(mix(u_root_color, tip_color, u * (1.0 - tip_bias + tip_bias * u)));

    // In place of ambient occlusion and self-shadowing: the sun reaches what stands above its neighbours, what
    // is pressed over, and the side of a tussock that is turned to it.
    const float by_stature = 0.55, by_side = 0.3, by_distance = 0.14, most_exposed = 1.1;
    float exposed = mix(u, 1.0, 0.5 * min(pressure, 1.0) * u) * (1.0 - by_stature + by_stature * blade.stature);
    exposed += by_side * dot(blade.clump.outwards, u_sun_direction.xz) + by_distance * (1.0 - own);
    exposed = clamp(exposed, 0.0, most_exposed);

    // A blade that is square to the sun glows, and one that is edge-on to it stays dark.
    const float edge_on = 0.1, thickest = 0.8, thinness_gain = 2.4;  // times the field's light
    const float field_facing = 0.3, own_facing = 0.8, wrap = 0.5;    // diffuse, by wrap lighting
    float square = dot(normal, u_sun_direction);
    float caught = mix(1.0, edge_on + square * square * (thickest + thinness_gain * blade.looks.y), own);
    float lit = sunlit(v_position, vec3(0.0)) * raking_light(blade.soil.normal) * caught;
    float facing = mix(field_facing, max(0.0, (square + wrap) / (1.0 + wrap)), own_facing * own);
    return turf_light(albedo, ray, exposed, lit, facing, pressure * mix(1.0, 2.0 * blade.build.y, own));
}

void main() {
    Site site = find_site();
    Blade blade = sow(site);
#ifdef NO_BENDING
    float pressure = 0.0;
    vec2 parted = vec2(0.0);
#else
    float pressure = wind_pressure(blade.root.xz);
    vec2 parted = parting(blade.root);
#endif
    BladeCurve curve = bend(blade, pressure, parted);

    // Slots go left, right up the blade. Row 1 is never needed, because the base is nearly straight.
    int rung = site.slot >> 1;
    float edge = float(site.slot & 1) * 2.0 - 1.0;
    vec3 simplify = smoothstep(SIMPLIFY_FROM * u_simplify_at - 1e-3, u_simplify_at, vec3(blade.range));
    float row = blade_row(rung + min(rung, 1), simplify);
    float u = max(row, hidden_share(blade));

    vec3 spine = blade.root + blade_point(curve, u);
    vec3 tangent = blade_tangent(curve, u);
    vec3 side = normalize(vec3(-blade.lean.y, 0.0, blade.lean.x));
    vec3 ray = normalize(spine - u_eye);
    float width = u_blade_size.x * blade.widening * (0.6 + 0.7 * blade.looks.w) * blade.shown;  // 60% to 130%
    width *= (1.0 - u) * (1.0 + mix(u, row, simplify.z));  // 1 - u², or as one triangle narrows
    v_position = spine + blade_edge(side, tangent, -ray) * edge * 0.5 * width;
    gl_Position = u_view_projection * vec4(v_position, 1.0);

    vec3 normal = blade_normal(side, tangent, -ray, edge);
    vec3 light = illuminate(blade, u, normal, ray, max(pressure, 0.5 * length(parted)));
    vec3 gust_map = u * mix(LULL_COLOR, GUST_COLOR, min(pressure, 1.0));
    v_color = u_debug ? gust_map : develop(apply_fog(light, v_position));
}
