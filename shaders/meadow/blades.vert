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

const float WIDEST = 0.24;  // of its length; widened any more, a blade is a mere triangle

out vec3 v_position;
centroid out vec3 v_color;

struct Clump {
    vec2 outwards;  // from its middle to the blade, in clump sizes
    vec2 traits;    // two random numbers that all its blades share
};

// The nearest of some scattered points (a Voronoi cell). They stray so little that four are worth trying.
Clump find_clump(vec2 place) {
    vec2 at = place / u_clumps.x;
    at += 0.4 * sin(at.yx * vec2(0.83, 0.67) + at * vec2(0.37, -0.29));  // or they would stand in rows
    Clump nearest = Clump(vec2(9.0), vec2(0.0));
    for (int i = 0; i < 4; i++) {
        ivec2 cell = ivec2(floor(at)) + ivec2(i & 1, i >> 1);
        vec4 chance = random4(uint(cell.x) + uint(cell.y) * 0x9E3779B1u + uint(u_salt));
        vec2 outwards = at - vec2(cell) - 0.7 * (chance.xy - 0.5);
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
};

// A tussock draws its roots together, is tallest in the middle and fans outwards.
Blade sow(Site site) {
    Blade blade;
    blade.soil = find_soil(site.place);
    blade.clump = find_clump(site.place);
    blade.build = random4(site.seed);
    blade.looks = random4(site.seed + 1u);

    vec2 outwards = blade.clump.outwards;
    vec2 shift = 0.08 * (blade.looks.xy - 0.5) - 0.4 * u_clumps.x * outwards;
    vec3 sown = vec3(site.place.x, blade.soil.height, site.place.y);
    float rise = -dot(shift, blade.soil.normal.xz) / blade.soil.normal.y;
    blade.root = sown + vec3(shift.x, rise - 0.03, shift.y);

    float vigour = 0.9 * blade.clump.traits.x * blade.clump.traits.x - 0.2;
    blade.stature = 1.0 + u_clumps.y * vigour - 0.6 * dot(outwards, outwards);
    blade.stature *= 0.55 + 0.6 * blade.build.x;
    blade.lean = 1.15 * outwards + 0.7 * (blade.build.yz - 0.5) + 1e-3;

    blade.range = distance(sown, u_focus);
    blade.shown = presence(site, blade.range);
    float stands_for = u_full_density * CELL * CELL / ranks_kept(blade.range);
    blade.widening = max(min(sqrt(stands_for), WIDEST * u_blade_size.y / u_blade_size.x), 1.0);
    return blade;
}

BladeCurve bend(Blade blade, float pressure, vec2 parted) {
    vec2 lean = blade.lean;
    vec2 flutter = vec2(0.0);
#ifndef NO_BENDING
    lean += u_wind_heading * u_lean * pressure * (0.75 + 0.5 * blade.build.w) + parted;
    // The tip follows the middle a little late, so that a ripple runs up the blade.
    vec2 phases = u_flutter_phase + 0.6 * blade.build.w + blade.clump.traits.y - vec2(0.0, 0.2);
    flutter = sin(TAU * phases) * vec2(0.06, 0.11) * min(pressure + 0.15 * u_wind_strength, 1.0);
#endif
    float size = blade.stature * (0.72 + 0.4 * blade.soil.lushness) * (0.5 + 0.5 * blade.shown);
    float loose = 1.0 - 0.25 * dot(parted, parted);  // parted grass is pressed flat
    return blade_curve(u_blade_size.y * size, lean, (0.14 + 0.26 * blade.looks.z) * loose, flutter * loose);
}

// The light that leaves the point `u` of the way up a blade.
vec3 illuminate(Blade blade, float u, vec3 normal, vec3 ray, float pressure) {
    // Far blades are too small for normals and colours of their own, which would only sparkle. Nor should
    // one that stands for many show its dark base, which they would have hidden.
    float own = 1.0 / (0.95 + blade.range * blade.range / 1200.0 + 0.04 * blade.widening * blade.widening);
    u = mix(0.8, u, min(own * (1.28 - 0.14 * min(blade.widening, 2.2)), 1.0));

    float straw = blade.looks.x * blade.looks.x * blade.looks.x - 0.25;  // a few blades are dead
    float dryness = 0.75 * (1.0 - blade.soil.lushness) + 0.5 * (blade.clump.traits.y - 0.6) + own * straw;
    vec3 tip_color = mix(u_tip_color, u_dry_color, clamp(dryness, 0.0, 1.0));
    vec3 albedo = to_linear(mix(u_root_color, tip_color, u * (0.4 + 0.6 * u)));

    // The sun reaches what stands above its neighbours, what is pressed over, and the side of a tussock
    // that is turned to it.
    float exposed = mix(u, 1.0, 0.5 * min(pressure, 1.0) * u) * (0.45 + 0.55 * blade.stature);
    exposed += 0.3 * dot(blade.clump.outwards, u_sun_direction.xz) + 0.14 * (1.0 - own);
    exposed = clamp(exposed, 0.0, 1.1);

    // A blade that is square to the sun glows, and one that is edge-on to it stays dark.
    float square = dot(normal, u_sun_direction);
    float caught = mix(1.0, 0.1 + square * square * (0.8 + 2.4 * blade.looks.y), own);
    float lit = sunlit(v_position, vec3(0.0)) * raking_light(blade.soil.normal) * caught;
    float facing = mix(0.3, max(0.0, (square + 0.5) / 1.5), 0.8 * own);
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
    vec3 simplify = smoothstep(0.6 * u_simplify_at - 1e-3, u_simplify_at, vec3(blade.range));
    float u = blade_row(rung + min(rung, 1), simplify);

    vec3 spine = blade.root + blade_point(curve, u);
    vec3 tangent = blade_tangent(curve, u);
    vec3 side = normalize(vec3(-blade.lean.y, 0.0, blade.lean.x));
    vec3 ray = normalize(spine - u_eye);
    float width = u_blade_size.x * blade.widening * (0.6 + 0.7 * blade.looks.w) * blade.shown;
    v_position = spine + blade_edge(side, tangent, -ray) * edge * 0.5 * width * (1.0 - u * u);
    gl_Position = u_view_projection * vec4(v_position, 1.0);

    vec3 normal = blade_normal(side, tangent, -ray, edge);
    vec3 light = illuminate(blade, u, normal, ray, max(pressure, 0.5 * length(parted)));
    vec3 gust_map = u * mix(vec3(0.1, 0.2, 0.7), vec3(1.0, 0.85, 0.2), min(pressure, 1.0));
    v_color = u_debug ? gust_map : develop(apply_fog(light, v_position));
}
