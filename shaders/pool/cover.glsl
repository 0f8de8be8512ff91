// What stands in a pool or floats on it is painted once, each in a cell of one sheet.

const float BOULDER = 0.0, LILY_PAD = 1.0, FLOWER = 2.0;
const float CELL_REACH = 1.3;  // radii from a cell's centre to its side

uniform int u_cells;      // along each side of the sheet
uniform float u_largest;  // the radius that fills a cell; smaller things use less of theirs

vec2 cell_uv(int index, vec2 corner, float radius) {
    return (vec2(index % u_cells, index / u_cells) + 0.5 + (corner - 0.5) * radius / u_largest) / float(u_cells);
}
