#version 410 core
// A plant that was lit at its vertices. All that is left to do is its texture.

#include "common/output.glsl"

uniform sampler2D u_texture;  // premultiplied by alpha

in vec2 v_uv;
centroid in vec3 v_bright;
centroid in vec3 v_dark;

void main() {
    // One small mipmap serves, since nothing drawn this way is large in the picture.
#ifdef CUTOUT
    vec4 texel = textureLod(u_texture, v_uv, 3.0);
    if (texel.a < 0.26) discard;
#else
    vec4 texel = textureLod(u_texture, v_uv, 1.0);
#endif
    emit(vec4(mix(v_dark, v_bright, 2.0 * texel.rgb / texel.a - 1.0), 1.0));
}
