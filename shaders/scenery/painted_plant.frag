#version 410 core
// Shades a 3D plant like the painted scenery round it: cool shade, warm light and little in between.
// Name it as the `fragment_shader` of a `trees` layer. It is also far cheaper than real lighting.

#include "common/output.glsl"

uniform sampler2D u_texture;  // premultiplied by alpha

const vec3 TO_SUN = vec3(0.36, 0.74, 0.57);
const vec3 SHADE = vec3(0.7, 0.66, 0.74);
const vec3 SKYLIGHT = vec3(0.02, 0.12, 0.15);  // added to the shade, which keeps it from going black
const vec3 LIGHT = vec3(1.3, 1.28, 1.08);
const vec3 BRIGHTEST = vec3(1.0, 0.92, 0.88);  // short of white, which would shine like the moon at night

in vec3 v_normal;
in vec2 v_uv;
in vec4 v_color;  // linear, then how open to the sky it is

void main() {
#ifdef CUTOUT
    // A blurred sprig, cut out generously, is a dab of the brush.
    vec4 texel = textureLod(u_texture, v_uv, 3.0);
    if (texel.a < 0.2) discard;
#else
    vec4 texel = textureLod(u_texture, v_uv, 1.0);
#endif
    // Multisampling can read the colour from just outside a sliver, where it may be negative.
    vec3 paint = sqrt(max(v_color.rgb, 0.0)) * texel.rgb / texel.a;

    float sun = dot(v_normal, TO_SUN) + 0.9 * (v_color.a - 0.8);
    float tone = 0.45 * smoothstep(-0.5, 0.25, sun) + 0.55 * smoothstep(0.25, 0.7, sun);
    vec3 lit = paint * LIGHT + 0.09;
    lit = min(lit, mix(paint, BRIGHTEST, 0.65));
    emit(vec4(mix(paint * SHADE + SKYLIGHT, lit, tone), 1.0));
}
