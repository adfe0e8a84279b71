// Adds five blurs, each twice as wide as the last. That gives the tight core and long tail of a real lens.
uniform sampler2D bright;
uniform float radius = 0.14; // 0.02..0.4 of the widest blur, as a share of the shorter side
uniform float streak = 0.0;  // 0..1 stretches the glow sideways, as a cinema lens does

void mainImage(out vec4 color, in vec2 pixel) {
    vec2 size = vec2(textureSize(bright, 0));
    vec2 stretch = vec2(1.0 + 2.0 * streak, 1.0 - 0.8 * streak);
    vec3 sum = vec3(0.0);
    for (int blur = 0; blur < 5; blur++) {
        float reach = radius * min(size.x, size.y) * exp2(-float(blur));
        // A sunflower spiral spreads the samples evenly, and a mipmap fills the gaps between them.
        for (int i = 0; i < 12; i++) {
            float angle = 2.39996 * float(i + 12 * blur);
            vec2 offset = reach * (float(i) + 0.5) / 12.0 * vec2(cos(angle), sin(angle)) * stretch;
            sum += textureLod(bright, pixel / iResolution.xy + offset / size, log2(0.7 * reach)).rgb;
        }
    }
    color = vec4(sum / 60.0, 1.0);
}
