// This file comes first in every GLSL pass.

// A small, soft blur. One is not much, but each link of the chain doubles the
// radius and blurs the last link's blur. The radius is a share of the shorter
// side, so the bloom looks the same at any size.
vec3 soften(sampler2D source, vec2 pixel, float radius) {
    vec2 uv = pixel / iResolution.xy;
    vec2 r = radius * min(iResolution.x, iResolution.y) / iResolution.xy;
    vec3 sum = texture(source, uv).rgb;
    for (int i = 0; i < 6; i++) {
        float angle = 1.0472 * float(i) + 90.0 * radius;
        sum += texture(source, uv + r * vec2(cos(angle), sin(angle))).rgb;
    }
    return sum / 7.0;
}
