#version 410 core
// Shows the picture in a palette.

uniform sampler2D u_picture;
uniform sampler2D u_shown;

out vec4 out_color;

void main() {
    vec4 pixel = texelFetch(u_picture, ivec2(gl_FragCoord.xy), 0);
    int count = textureSize(u_shown, 0).x;
#ifdef INDEXED
    vec3 color = texelFetch(u_shown, ivec2(min(int(pixel.r * 255.0 + 0.5), count - 1), 0), 0).rgb;
#else
    vec3 color = vec3(9.0);
    for (int index = 0; index < count; index++) {
        vec3 candidate = texelFetch(u_shown, ivec2(index, 0), 0).rgb;
        if (distance(candidate, pixel.rgb) < distance(color, pixel.rgb)) color = candidate;
    }
#endif
    out_color = vec4(color, 1.0) * step(0.5, pixel.a);
}
