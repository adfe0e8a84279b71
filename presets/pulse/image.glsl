// The ring and its echoes, with the waveform inside.

uniform sampler2D echo;

void mainImage(out vec4 color, in vec2 pixel) {
    vec2 point = centred(pixel);
    vec3 light = 2.6 * texture(echo, pixel / iResolution.xy).rgb;

    float inside = smoothstep(0.4, 0.15, abs(point.x));
    float gap = point.y - 0.45 * inside * wave(0.5 + 1.25 * point.x);
    light += inside * vec3(1.0, 0.9, 0.85) * 2.5 * exp(-abs(gap) * 140.0);

    color = vec4(1.0 - exp(-light - vec3(0.02, 0.015, 0.05)), 1.0);
}
