// The spectrum's recent past. Each step writes the newest spectrum in the bottom row, and moves the others up.

uniform float fade = 0.985; // 0.8..0.995 how much of an echo is left after a step

void mainImage(out vec4 color, in vec2 pixel) {
    ivec2 texel = ivec2(pixel);
    vec4 earlier = texelFetch(iPrev, ivec2(texel.x, max(texel.y - 1, 0)), 0);
    if (texel.y > 0) {
        color = fade * earlier;
        return;
    }

    // iAudio's lower row is the spectrum, up to about 11 kHz. It is read in equal musical steps.
    float pitch = pixel.x / iResolution.x;
    float level = texture(iAudio, vec2(0.004 * pow(150.0, pitch), 0.25)).r;
    // High notes carry less energy, so they are lifted. Green remembers the usual level, and blue is what rises above it.
    level = pow(level, mix(2.6, 0.9, pitch));
    float usual = mix(earlier.g, level, 0.06);
    color = vec4(level, usual, max(level - 0.6 * usual, 0.0), 1.0);
}
