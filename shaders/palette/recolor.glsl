// Recolouring a full-colour picture smoothly, through a 16 x 16 x 16 table of what each colour becomes.
//
// The table is a column of squares: red across each, green up it, and one square for each level of blue.
// The texture unit blends red and green, and two reads blend blue.

vec3 recolor(sampler2D table, vec3 color) {
    const float side = 16.0;
    vec3 cell = color * (side - 1.0);
    float square = min(floor(cell.b), side - 2.0);
    vec2 uv = (cell.rg + 0.5 + vec2(0.0, square * side)) / vec2(side, side * side);
    vec3 below = textureLod(table, uv, 0.0).rgb;
    vec3 above = textureLod(table, uv + vec2(0.0, 1.0 / side), 0.0).rgb;
    return mix(below, above, cell.b - square);
}
