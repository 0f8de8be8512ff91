#version 410 core
#include "common/frame.glsl"
#include "common/output.glsl"

uniform float u_contrast = 1.0;              // 0..3 How strongly gusts show
uniform vec3 u_color = vec3(0.5, 0.7, 0.3);  // The field in a lull

in vec2 v_world;

void main() {
    float gust = wind_gust(v_world);
    emit(vec4(u_color * (1.0 + u_contrast * (gust - 0.5)), 1.0));
}
