// Finding a colour's entry in a palette with one look-up, however long the palette is.
//
// The table cuts the colour cube into 64 x 64 x 64 cells, laid out as 512 rows. Each cell holds
//   bits 0-11   the entry that looks nearest (in Oklab)
//   bits 12-23  the entry to dither it with
//   bits 24-29  that entry's share of the pixels, in 64ths
//   bit 30      set where two entries lie in the same cell

// The share above which this pixel takes the second entry: Bayer's 8 x 8 ordered pattern.
// An `amount` below 1 narrows the dithered band round the border between two colours.
float dither_threshold(ivec2 pixel, float amount) {
    int x = pixel.x ^ pixel.y, y = pixel.y;
    int rank = (x & 1) << 5 | (y & 1) << 4 | (x & 2) << 2 | (y & 2) << 1 | (x & 4) >> 1 | (y & 4) >> 2;
    return 0.5 + amount * ((float(rank) + 0.5) / 64.0 - 0.5);
}

int match(isampler2D table, sampler2D palette, vec3 color, float threshold) {
    ivec3 cell = ivec3(color * 255.0 + 0.5) >> 2;
    int number = cell.r | cell.g << 6 | cell.b << 12;
    int found = texelFetch(table, ivec2(number & 511, number >> 9), 0).r;
    float share = float(found >> 24 & 63) / 64.0;
    int index = (share > threshold ? found >> 12 : found) & 4095;

#ifdef TWINS
    // Only a search can tell near twins apart. It is rare, and elsewhere the loop has no turns.
    int count = found >> 30 == 1 ? textureSize(palette, 0).x : 0;
    float least = 4.0;
    for (int candidate = index; candidate < count; candidate++) {
        vec3 gap = texelFetch(palette, ivec2(candidate, 0), 0).rgb - color;
        if (dot(gap, gap) < least) {
            least = dot(gap, gap);
            index = candidate;
        }
    }
#endif
    return index;
}
