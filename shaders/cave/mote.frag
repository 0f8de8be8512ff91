#version 410 core

#include "common/output.glsl"

flat in int v_tone;

void main() {
    emit_index(v_tone);
}
