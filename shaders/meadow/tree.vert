#version 410 core

#include "meadow/tree.glsl"

void main() {
    emit_tree(in_position);
}
