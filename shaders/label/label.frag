#version 410 core
// Text from a distance field: ink is whatever lies within a pen's radius of the path.

#include "common/output.glsl"

in vec2 v_uv;

uniform sampler2D u_field;
uniform float u_pen;
uniform vec4 u_color;

void main() {
    // Four samples a pixel, because small text has strokes thinner than one.
    vec2 across = dFdx(v_uv);
    vec2 down = dFdy(v_uv);
    vec2 a = 0.375 * across + 0.125 * down;
    vec2 b = 0.125 * across - 0.375 * down;
    vec4 gaps = vec4(texture(u_field, v_uv + a).r, texture(u_field, v_uv - a).r,
                     texture(u_field, v_uv + b).r, texture(u_field, v_uv - b).r);
    // The field rises by 1 over 12 texels.
    float blur = 0.5 * length(across * vec2(textureSize(u_field, 0))) / 12.0;
    float ink = dot(clamp((u_pen - gaps) / blur + 0.5, 0.0, 1.0), vec4(0.25));
    emit(vec4(u_color.rgb, 1.0) * u_color.a * ink);
}
