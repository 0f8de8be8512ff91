// A field of gusts: bands that roll downwind across the ground.
//
// It is three crossing waves, whose fronts a fourth wave bends so that they do not look ruled. Unlike
// scrolled noise it needs no texture, keeps its precision for ever and can be made to loop.

// Waves per gust size along the wind and across it. The fourth of each belongs to the bending wave.
const vec4 GUST_ALONG = vec4(1.0, 0.57, 1.87, 0.19);
const vec4 GUST_ACROSS = vec4(0.13, -0.21, 0.49, 0.37);
const vec3 GUST_WEIGHTS = vec3(0.5, 0.32, 0.18);
const float GUST_WARP = 0.23;  // in gust sizes

// The phases, for an engine that has only a time. `rate` is bands a second.
vec4 gust_phases(float time, float rate) {
    return fract(GUST_ALONG * rate * time);
}

// 0 in a lull, 1 in the strongest gust and 0.5 on average.
// `place` is on the ground, `heading` is the unit vector downwind, and `size` is the distance between bands.
float gust_field(vec2 place, vec2 heading, float size, vec4 phases) {
    const float turn = 6.2831853;
    float along = dot(place, heading) / size;
    float across = dot(place, vec2(-heading.y, heading.x)) / size;
    vec4 offsets = GUST_ACROSS * across - phases;
    along += GUST_WARP * sin(turn * (GUST_ALONG.w * along + offsets.w));
    return 0.5 + 0.5 * dot(GUST_WEIGHTS, sin(turn * (GUST_ALONG.xyz * along + offsets.xyz)));
}
