// OpenGL 4.1 has no storage buffers, so long lists are wrapped into the rows of float textures.

const int TABLE_WIDTH = 1024;

vec4 fetch(sampler2D table, int index) {
    return texelFetch(table, ivec2(index & (TABLE_WIDTH - 1), index / TABLE_WIDTH), 0);
}
