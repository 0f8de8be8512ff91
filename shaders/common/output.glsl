// Writing a fragment, to either kind of target. Shaders that use these work in any scene.
//
// An RGBA target holds the colours that the screen shows (sRGB), premultiplied by alpha.
// An indexed one holds an index into the scene's source palette, in red, and never blends.

layout(location = 0) out vec4 out_color;

uniform sampler2D u_palette;  // the source palette, one texel a colour

void emit_index(int index) {
#ifdef INDEXED
    out_color = vec4(float(index) / 255.0, 0.0, 0.0, 1.0);
#else
    out_color = vec4(texelFetch(u_palette, ivec2(min(index, textureSize(u_palette, 0).x - 1), 0), 0).rgb, 1.0);
#endif
}

// `color` is premultiplied. Art drawn in the source palette finds its own index exactly.
void emit(vec4 color) {
#ifdef INDEXED
    if (color.a < 0.5) discard;
    int nearest = 0;
    float least = 4.0;
    for (int index = 0; index < textureSize(u_palette, 0).x; index++) {
        vec3 gap = texelFetch(u_palette, ivec2(index, 0), 0).rgb - color.rgb / color.a;
        if (dot(gap, gap) < least) {
            least = dot(gap, gap);
            nearest = index;
        }
    }
    emit_index(nearest);
#else
    out_color = color;
#endif
}
