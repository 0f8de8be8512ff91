#version 410 core
// A photographer's sweep: a pool of light on a floor that melts into the backdrop, with no horizon to see.
// It works in screen colours throughout, so that the settings are the colours that appear.

#include "common/lighting.glsl"
#include "common/output.glsl"

uniform vec3 u_color;
uniform vec3 u_shade;
uniform vec3 u_haze;
uniform vec3 u_sky;
uniform float u_radius;
uniform float u_grid;

float soft_shadow(vec3 position) {
    const vec3 up = vec3(0.0, 1.0, 0.0);
    float spread = 3.0 * u_shadow_texel;
    vec3 a = vec3(0.9, 0.0, 0.4) * spread;
    vec3 b = vec3(-0.4, 0.0, 0.9) * spread;
    return 1.0 - 0.25 * (sunlit(position + a, up) + sunlit(position - a, up) + sunlit(position + b, up) +
                         sunlit(position - b, up));
}

void main() {
    vec2 screen = 2.0 * gl_FragCoord.xy / u_resolution - 1.0;
    vec4 near = u_clip_to_world * vec4(screen, -1.0, 1.0);
    vec4 far = u_clip_to_world * vec4(screen, 0.9, 1.0);
    vec3 start = near.xyz / near.w;
    vec3 ray = normalize(far.xyz / far.w - start);
    bool hits = ray.y < -1e-4 && start.y > 0.0;
    vec3 ground = hits ? start - ray * (start.y / ray.y) : vec3(1e4 * u_radius);
    float outwards = dot(ground.xz, ground.xz) / (u_radius * u_radius);

    vec3 color = mix(u_haze, u_sky, smoothstep(-0.1, 1.5, screen.y + 0.3 * screen.x * screen.x));
    color = mix(color, u_color, 1.0 / (1.0 + 0.55 * outwards));

#ifdef NEAR
    float fade = 1.0 - smoothstep(0.5, 2.5, outwards);
    if (u_grid > 0.0) {
        vec2 cells = ground.xz / u_grid;
        vec2 lines = clamp(1.0 - abs(fract(cells + 0.5) - 0.5) / (fwidth(cells) + 0.004), 0.0, 1.0);
        color *= 1.0 - 0.07 * max(lines.x, lines.y) * fade * fade;
    }
    color *= mix(vec3(1.0), u_shade, soft_shadow(ground) * fade);
#endif
    emit(vec4(color, 1.0));
}
