// Something to break: a still poster with flat colours and hard edges.
uniform sampler2D words;

void mainImage(out vec4 color, in vec2 pixel) {
    float height = min(iResolution.y, iResolution.x / 1.5);
    vec2 p = (pixel - 0.5 * iResolution.xy) / height;

    // Bands of dusk around the sun. Distance times height is in pixels, so
    // clamping it gives an edge one pixel soft.
    float fromSun = distance(p, vec2(0.0, 0.1));
    vec3 bands[6] = vec3[](vec3(0.2, 0.1, 0.36), vec3(0.42, 0.13, 0.45), vec3(0.72, 0.18, 0.44),
                           vec3(0.95, 0.33, 0.35), vec3(1.0, 0.58, 0.3), vec3(1.0, 0.89, 0.6));
    vec3 ink = vec3(0.1, 0.08, 0.25);
    for (int i = 0; i < 6; i++) {
        float radius = 0.2 + 0.125 * float(5 - i);
        ink = mix(ink, bands[i], clamp((radius - fromSun) * height, 0.0, 1.0));
    }

    // Three ranges of mountains, each the sum of two zigzags.
    for (int i = 0; i < 3; i++) {
        float n = float(i);
        float ridge = 0.2 * abs(fract(p.x * (1.3 + 0.3 * n) + 0.4 + 0.37 * n) - 0.5)
                    + 0.05 * abs(fract(p.x * 5.3 + 0.6 * n) - 0.5) + 0.1 * abs(p.x) - 0.02 - 0.08 * n;
        vec3 rock = mix(vec3(0.1, 0.52, 0.58), vec3(0.04, 0.06, 0.16), n / 2.0);
        ink = mix(ink, rock, clamp((ridge - p.y) * height, 0.0, 1.0));
    }

    vec4 text = texture(words, p * vec2(9.0 / 16.0, 1.0) + 0.5);
    color = vec4(ink * (1.0 - text.a) + text.rgb, 1.0);
}
