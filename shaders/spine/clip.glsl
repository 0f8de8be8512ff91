// Clipping by any polygon, concave or not and in either winding, with no stencil buffer.

#include "spine/table.glsl"

uniform sampler2D u_clip_edges;  // the start (xy) and end (zw) of each edge, in skeleton units

// How much of a pixel lies inside. Each edge to the right of it adds the height that it passes on the way
// up and takes away the height that it passes on the way down, as in a font rasteriser, so edges are smooth.
float polygon_coverage(vec2 centre, vec2 pixel_size, int first_edge, int edges) {
    float winding = 0.0;
    for (int index = first_edge; index < first_edge + edges; index++) {
        vec4 edge = (fetch(u_clip_edges, index) - centre.xyxy) / pixel_size.xyxy;
        vec2 heights = clamp(edge.yw, -0.5, 0.5);  // where it enters and leaves this row of pixels
        float rise = heights.y - heights.x;
        if (rise != 0.0) {
            vec2 across = edge.x + (edge.z - edge.x) * (heights - edge.y) / (edge.w - edge.y);
            float slant = max(abs(across.y - across.x), 1.0);
            winding += rise * clamp(0.5 + 0.5 * (across.x + across.y) / slant, 0.0, 1.0);
        }
    }
    return min(abs(winding), 1.0);
}
