// Finds the outlines. Red and green say which way the blurred picture gets brighter, and blue says how steeply.

void mainImage(out vec4 color, in vec2 pixel) {
    float level = log2(0.8 * bend * min(iChannelResolution[0].x, iChannelResolution[0].y));
    vec2 slope = vec2(0.0);
    for (int i = 0; i < 25; i++) {
        vec2 offset = 0.85 * vec2(i % 5 - 2, i / 5 - 2);
        vec3 source = textureLod(iChannel0, onSource(pixel / iResolution.xy + offset * span(bend)), level).rgb;
        float brightness = dot(clamp(source, 0.0, 1.0), vec3(0.4, 0.4, 0.2));
        slope += 0.29 * offset * exp(-0.5 * dot(offset, offset)) * brightness;
    }
    color = vec4(slope, length(slope), 1.0);
}
