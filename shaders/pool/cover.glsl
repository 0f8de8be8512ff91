// What stands in a pool or floats on it is painted once, each in a cell of one sheet.

const float BOULDER = 0.0, LILY_PAD = 1.0, FLOWER = 2.0;
const float CELL_REACH = 1.3;  // radii from a cell's centre to its side

vec2 cell_uv(int index, vec2 corner, int cells) {
    return (vec2(index % cells, index / cells) + corner) / float(cells);
}
