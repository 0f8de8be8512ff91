// A flag: pinned along its hoist, with waves that travel away from it, and never stretched.
//
// Work in the cloth's own frame, in lengths of the flag: x runs out from the hoist, y up from the top of the
// hoist (so the cloth has y < 0), and z across. The mesh needs about 30 segments along x.

// In a lull the cloth folds like a fan about the top of the hoist. Every ray from that corner keeps its
// length, and the slack between rays goes into pleats. `droop` is 0 when flying and near 1 when hanging.
vec3 droop_flag(vec2 p, float droop) {
    float radius = length(p);
    float angle = atan(p.x, -p.y + 1e-9);  // 0 down the hoist, a right angle along the top
    const float pleats = 7.0;
    float slack = sqrt(droop * (2.0 - droop));
    float across = slack / pleats * sin(pleats * angle) * smoothstep(0.0, 0.5, angle);
    float closed = angle * (1.0 - droop);
    return radius * vec3(cos(across) * vec2(sin(closed), -cos(closed)), sin(across));
}

// The cloth's heading at `p`, in radians: two waves that grow towards the free edge. `phases` are in cycles;
// the second should run 1.7 times as fast as the first. The minus signs send the crests outwards.
float flag_heading(vec2 p, vec2 phases, float waves) {
    const float turn = 6.2831853;
    float swell = sin(turn * (waves * p.x - phases.x) + 2.4 * p.y);
    float ripple = sin(turn * (2.3 * waves * p.x - phases.y) - 3.2 * p.y);
    return sqrt(p.x) * (swell + 0.45 * ripple);
}

// Walks out from the hoist in equal steps, turning with the waves. Shaping the heading, not the offset, is
// what keeps the length. `amount` is the largest turn in radians; `veer` swings the whole cloth.
vec3 wave_flag(vec3 p, vec2 phases, float waves, float amount, float veer) {
    const int steps = 14;
    float stride = max(p.x, 0.0) / float(steps);
    vec2 reached = vec2(0.0);
    for (int i = 0; i < steps; i++) {
        float heading = veer + amount * flag_heading(vec2((float(i) + 0.5) * stride, p.y), phases, waves);
        reached += stride * vec2(cos(heading), sin(heading));
    }
    return vec3(reached.x, p.y, reached.y + p.z);
}
