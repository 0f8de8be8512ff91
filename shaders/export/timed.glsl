// The wind from time alone, for engines that have nothing else. `tussock export` puts the tuned values above
// this as constants, and keeps only the functions that the plant's method needs.

#include "lib/wind.glsl"
#include "plant/sway.glsl"

// From along the wind, upwards and across it, to the world's axes.
vec3 wind_to_world(vec3 v) {
    vec2 level = v.x * WIND_HEADING + v.z * vec2(-WIND_HEADING.y, WIND_HEADING.x);
    return WIND_STRENGTH * vec3(level.x, v.y, level.y);
}

// The gusts come one after another: each of WIND_PULSES is a start, a time to peak and an amplitude.
vec2 timed_skew(float time) {
    float age = mod(time, WIND_PULSE_SPAN);
    float total = 0.0;
    for (int i = 0; i < WIND_PULSE_COUNT; i++) {
        total += WIND_PULSES[i].z * skew_pulse(age - WIND_PULSES[i].x, WIND_PULSES[i].y);
    }
    return WIND_HEADING * WIND_STRENGTH * total;
}

// `foot` is where the plant stands, in the world.
Breeze timed_breeze(vec3 foot, float time) {
    vec3 place = foot / WORLD_UNIT;
    float gust = gust_field(place.xz, WIND_HEADING, WIND_GUST_SIZE, gust_phases(time, WIND_GUST_RATE));
    return Breeze(WIND_HEADING * WIND_STRENGTH * (1.0 + WIND_GUSTINESS * (2.0 * gust - 1.0)),
                  wind_to_world(swinging_wind(WIND_SWING_SPEED * time, WIND_SWING)),
                  wind_to_world(circling_wind(WIND_CIRCLE_SPEED * time, WIND_CIRCLE_RADIUS)),
                  timed_skew(time),
                  fract(DETAIL_FREQUENCIES * SWAY_SPEED * time),
                  plant_delay(place), SWAY_AMOUNTS, SWAY_LEAN, SWAY_UV_POWER);
}

// Bends one vertex. `position` and `normal` are in the world, `model` is the plant's own matrix, `paint` is
// the vertex's wind paint (red branch, green leaf, blue trunk, alpha phase) and `time` is in seconds.
Bent sway_plant(vec3 position, vec3 normal, vec4 paint, mat4 model, float time) {
    vec3 foot = model[3].xyz;
    float height = PLANT_HEIGHT * length(model[1].xyz);
    Bent bent = SWAY((position - foot) / height, normal, paint.brga, timed_breeze(foot, time));
    return Bent(foot + bent.position * height, normalize(bent.normal));
}
