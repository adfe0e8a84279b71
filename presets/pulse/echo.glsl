// The spectrum as a ring, low notes at the bottom. Each step draws it over a slightly enlarged copy of the last.

uniform float reach = 0.34;                // 0..1 how far loud notes push the ring
uniform float fade = 0.965;                // 0.8..0.995
uniform vec3 low = vec3(1.0, 0.22, 0.42);  // color
uniform vec3 high = vec3(0.15, 0.65, 1.0); // color

void mainImage(out vec4 color, in vec2 pixel) {
    vec2 point = centred(pixel);
    float pitch = abs(atan(point.x, -point.y)) / 3.14159;
    float loudness = pow(level(pitch), 2.0), bass = pow(level(0.0), 6.0);

    float gap = length(point) - 0.42 - 0.08 * bass - reach * loudness;
    vec3 ring = mix(low, high, smoothstep(0.15, 0.8, pitch)) * (0.25 + loudness) * exp(-abs(gap) * 90.0);

    vec2 uv = pixel / iResolution.xy;
    vec3 earlier = texture(iPrev, mix(uv, vec2(0.5), 0.008 + 0.012 * bass)).rgb;
    // Echoes drift towards violet as they fade.
    color = vec4(max(ring, fade * mix(earlier, earlier.gbr, 0.012)), 1.0);
}
