#version 410 core
#include "plant/plant.glsl"

uniform float u_twist = 0.6;  // -3..3 Radians for each unit of height

void main() {
    float angle = u_twist * in_position.y;
    mat3 turn = mat3(cos(angle), 0, sin(angle), 0, 1, 0, -sin(angle), 0, cos(angle));
    emit_plant(turn * in_position, turn * in_normal);
}
