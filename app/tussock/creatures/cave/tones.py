"""What each index of the cave's palettes means. `shaders/cave/tones.glsl` is its GLSL form.

A palette is 8 rows of 32 colours. Along a row runs depth, from the near-black foreground to the fog.
"""

DEPTHS = 32
COLORS = 8 * DEPTHS
# The rows of rock, by which way it faces. In the sun, each is SUNLIT further on.
UNDER, FACE, TOP = 0, DEPTHS, 2 * DEPTHS
SUNLIT = 3 * DEPTHS
# Plants: a colour for every second depth in the shade, then the same in the sun.
LEAF, LEAF_SUNLIT = 6 * DEPTHS, DEPTHS // 2
# The last row holds four ramps of eight, each from dark to bright.
SPIDER, GLOW, ACCENT, BEAST = range(7 * DEPTHS, 8 * DEPTHS, 8)
CLEAR = 255  # in art: nothing here
