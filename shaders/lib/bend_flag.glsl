// A flag: pinned along its hoist, with waves that travel away from it, and never stretched.
//
// Cloth, like paper, can curl into any cone without stretching. So the flag is part of a cone whose apex is on
// the line of the hoist. Its folds run down and outwards from there, as a real flag's do, and whatever
// length they take up lets the free end drop. High above the flag, the apex gives nearly upright waves; at
// the top corner, with deep folds, it gives cloth that hangs.
//
// Work in lengths of the flag: x runs out from the hoist, y up from the top of it, and z across. The mesh
// needs about 30 segments along x, and should be thin.

struct Ripple {
    vec2 phases;   // in cycles; the second should run 1.7 times as fast as the first
    float waves;   // how many fit along the cloth
    float amount;  // their steepness at the free edge, in radians
    float pleats;  // the steepness of standing folds; at 2.1 the cloth hangs
    float apex;    // how far above the top of the hoist the folds meet
};

// How far the cloth turns from flat, at `along` from 0 (the hoist) to 1. The minus signs send crests outwards.
float flag_heading(float along, Ripple ripple) {
    const float turn = 6.2831853;
    vec2 waves = sin(turn * (vec2(1.0, 2.3) * ripple.waves * along - ripple.phases));
    float fold = cos(turn * 2.5 * along) * min(16.0 * along, 1.0);
    return ripple.amount * sqrt(along) * (waves.x + 0.45 * waves.y) + ripple.pleats * fold;
}

// Returns where `p` goes, and turns `normal` with it.
vec3 bend_flag(vec3 p, inout vec3 normal, Ripple ripple) {
    const int steps = 40;
    vec2 ray = vec2(max(p.x, 1e-6), ripple.apex - p.y);
    float angle = atan(ray.x, ray.y);  // from the hoist, when the cloth is flat
    float along = angle / atan(1.0, ripple.apex);

    // Walk round the apex in equal steps, turning with the waves. Shaping the heading, and not an offset, is
    // what keeps the length.
    float stride = angle / float(steps);
    float outwards = 0.0;
    float across = 0.0;
    for (int i = 0; i < steps; i++) {
        float heading = flag_heading(along * (float(i) + 0.5) / float(steps), ripple);
        float sideways = stride * sin(heading);
        outwards += stride * cos(heading) / cos(across + 0.5 * sideways);
        across += sideways;
    }

    vec3 down = vec3(cos(across) * vec2(sin(outwards), -cos(outwards)), sin(across));
    vec3 level = vec3(cos(outwards), sin(outwards), 0.0);
    float last = flag_heading(along, ripple);
    vec3 onwards = cos(last) * level + sin(last) * cross(down, level);
    vec3 front = cross(down, onwards);
    normal = down * dot(normal.xy, vec2(sin(angle), -cos(angle))) +
             onwards * dot(normal.xy, vec2(cos(angle), sin(angle))) + front * normal.z;
    return vec3(0.0, ripple.apex, 0.0) + length(ray) * down + p.z * front;
}
