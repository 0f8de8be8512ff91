#version 410 core
// A painted thing, or its shadow on the bed.

#include "common/output.glsl"

in vec2 v_uv;
flat in float v_shadow;

uniform sampler2D u_sheet;

void main() {
    vec4 painted = texture(u_sheet, v_uv);
    emit(mix(painted, vec4(0.0, 0.05, 0.14, 1.0) * 0.34 * painted.a, v_shadow));
}
