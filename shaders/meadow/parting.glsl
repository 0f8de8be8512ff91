// Grass parts along the pointer's recent path, and springs back.

const int MAX_STRIDES = 24;

uniform int u_trail_length;
uniform vec4 u_trail_box;                   // the least x and z that the path touches, and the greatest
uniform vec4 u_trail_strides[MAX_STRIDES];  // the newer end (xy) and the older (zw)
uniform vec3 u_trail_details[MAX_STRIDES];  // their ages, where 1 has recovered; and the radius

// The lean, in radians, of a plant that stands at `place`.
vec2 parting(vec2 place) {
    bool near = all(greaterThan(place, u_trail_box.xy)) && all(lessThan(place, u_trail_box.zw));
    int strides = near ? u_trail_length : 0;
    vec2 away = vec2(0.0);
    float strongest = 0.0;
    for (int i = 0; i < strides; i++) {
        vec4 stride = u_trail_strides[i];
        vec3 detail = u_trail_details[i];
        vec2 along = stride.zw - stride.xy;
        float share = clamp(dot(place - stride.xy, along) / (dot(along, along) + 1e-6), 0.0, 1.0);
        vec2 offset = (place - stride.xy - along * share) / detail.z;
        float press = (1.0 - smoothstep(0.2, 1.0, dot(offset, offset)))
                    * (1.0 - smoothstep(0.0, 1.0, mix(detail.x, detail.y, share)));
        away += offset * press * press;
        strongest = max(strongest, press);
    }
    // Lingering presses no harder than passing.
    return 1.7 * strongest * away / (length(away) + 1e-4);
}
