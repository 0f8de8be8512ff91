#version 410 core
// Dear ImGui's colours have straight alpha, and ours are premultiplied.

uniform sampler2D u_glyphs;

in vec2 v_uv;
in vec4 v_color;
out vec4 out_color;

void main() {
    vec4 color = v_color * texture(u_glyphs, v_uv);
    out_color = vec4(color.rgb * color.a, color.a);
}
