// Keeps the light above a threshold. A soft knee stops things from popping as they cross it.
uniform float threshold = 0.45; // 0..1 how bright a thing must be to glow

void mainImage(out vec4 color, in vec2 pixel) {
    // The limit keeps one wild pixel from flooding the picture.
    vec3 source = clamp(texture(iChannel0, onSource(pixel / iResolution.xy)).rgb, 0.0, 4.0);
    float peak = max(source.r, max(source.g, source.b));
    color = vec4(source * source * smoothstep(threshold - 0.15, threshold + 0.45, peak), 1.0);
}
