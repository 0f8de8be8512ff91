#version 410 core
// A speck of one tone.

#include "common/output.glsl"

flat in int v_tone;

void main() {
    emit_index(v_tone);
}
