// A blade of grass as a cubic Bezier ribbon, after Wohllaib, "Procedural Grass in Ghost of Tsushima" (2021).
// y is up, and every position is measured from the blade's root.

// The curve's last three control points. The first is the root.
struct BladeCurve {
    vec3 low;
    vec3 high;
    vec3 tip;
};

// lean:    which way the tip tilts, as x and z; its length is the tilt in radians
// arch:    how far the blade bows above its chord; 0 is straight, and 0.3 droops
// flutter: pushes the middle (x) and the tip (y) off the curve, as shares of the length
BladeCurve blade_curve(float blade_length, vec2 lean, float arch, vec2 flutter) {
    float tilt = max(length(lean), 1e-4);
    vec3 facing = vec3(lean.x, 0.0, lean.y) / tilt;
    tilt = min(tilt, 1.45);  // just short of lying flat
    float sine = sin(tilt);
    float cosine = cos(tilt);
    vec3 chord = facing * sine + vec3(0.0, cosine, 0.0);
    // Scaled by the tilt, so that an upright blade, whose facing is about to swing round, has no bow to flip.
    vec3 above = (vec3(0.0, sine, 0.0) - facing * cosine) * min(2.0 * sine, 1.0);

    vec3 low = chord / 3.0 + above * arch;
    vec3 high = chord * (2.0 / 3.0) + above * (arch + flutter.x);
    vec3 tip = chord + above * flutter.y;

    // A curve is about as long as the mean of its chord and its control polygon.
    float polygon = length(low) + distance(low, high) + distance(high, tip);
    float scale = 2.0 * blade_length / (length(tip) + polygon);
    return BladeCurve(low * scale, high * scale, tip * scale);
}

// u runs from 0 at the root to 1 at the tip.
vec3 blade_point(BladeCurve curve, float u) {
    float v = 1.0 - u;
    return u * (3.0 * v * (v * curve.low + u * curve.high) + u * u * curve.tip);
}

vec3 blade_tangent(BladeCurve curve, float u) {
    float v = 1.0 - u;
    vec3 middle = curve.high - curve.low;
    return normalize(v * v * curve.low + 2.0 * v * u * middle + u * u * (curve.tip - curve.high));
}

// Rows of vertices are numbered from 0 at the root to 8 at the tip. Further off a blade keeps only the even
// rows, then 0, 4 and 8, and at last is one triangle. Before a row is left out it slides down onto its
// neighbour, so that nothing pops: `simplify` is how far each of those three changes has gone.
float blade_row(int row, vec3 simplify) {
    vec3 slides = vec3(float(row & 1), float(row & 2), float(row & 4));
    float even = (float(row) - dot(slides, simplify)) / 8.0;
    return even * (1.4 - 0.4 * even);  // closer together towards the tip, where the curve is tightest
}

// From the curve to one edge of the ribbon, for a half width of 1. A blade seen edge-on would vanish, so it
// is widened across the view as it turns away.
vec3 blade_edge(vec3 side, vec3 tangent, vec3 to_eye) {
    vec3 across_view = cross(tangent, to_eye);
    float face_on = dot(side, across_view);
    float edge_on = 1.0 - abs(face_on);
    return side + across_view * (face_on < 0.0 ? -0.6 : 0.6) * edge_on * edge_on;
}

// The normal of the face that the eye sees, turned outwards at each edge (-1 or 1) as if the blade were
// round.
vec3 blade_normal(vec3 side, vec3 tangent, vec3 to_eye, float edge) {
    vec3 flat_normal = cross(side, tangent);
    return normalize(faceforward(flat_normal, -to_eye, flat_normal) + 0.6 * edge * side);
}
