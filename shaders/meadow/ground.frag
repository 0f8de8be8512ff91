#version 410 core

#include "common/output.glsl"
#include "meadow/ground.glsl"

in vec3 v_position;
in vec3 v_normal;
in float v_lushness;
in vec3 v_color;

void main() {
#ifdef PER_VERTEX
    emit(vec4(v_color, 1.0));
#else
    emit(vec4(ground_color(v_position, v_normal, v_lushness), 1.0));
#endif
}
