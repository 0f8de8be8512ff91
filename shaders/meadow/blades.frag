#version 410 core

#include "common/output.glsl"

// At the centroid: a sliver's colour, carried on to the middle of a pixel that it barely touches, would
// sparkle.
centroid in vec3 v_color;

void main() {
    emit(vec4(v_color, 1.0));
}
