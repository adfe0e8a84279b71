// The steps come in a colourist's order: the light first, then the tones, and the colour last.
uniform float exposure = 0.0;                    // -3..3 stops
uniform float warmth = 0.1;                      // -1..1 from blue to amber
uniform float vignette = 0.35;                   // 0..1 how dark the corners get
uniform float contrast = 1.2;                    // 0.5..2
uniform float saturation = 1.1;                  // 0..2
uniform vec3 shadows = vec3(0.42, 0.52, 0.56);    // color where mid grey changes nothing
uniform vec3 highlights = vec3(0.56, 0.51, 0.44); // color where mid grey changes nothing
uniform float fade = 0.02;                       // 0..0.3 lifts the blacks, as in an old print

const vec3 LUMA = vec3(0.2126, 0.7152, 0.0722);

void mainImage(out vec4 color, in vec2 pixel) {
    vec2 uv = pixel / iResolution.xy;
    vec4 source = texture(iChannel0, onSource(uv));

    vec3 light = pow(max(source.rgb, 0.0), vec3(2.2));
    light *= exp2(exposure + warmth * vec3(0.5, 0.05, -0.6));
    light *= 1.0 - vignette * smoothstep(0.25, 0.8, length(uv - 0.5));
    vec3 tone = min(pow(light, vec3(1.0 / 2.2)), 1.0);

    // This S-curve keeps black and white where they are, so contrast never clips.
    vec3 rising = pow(tone, vec3(contrast));
    tone = rising / (rising + pow(1.0 - tone, vec3(contrast)));

    float luma = dot(tone, LUMA);
    tone = mix(vec3(luma), tone, saturation);
    tone += 4.0 * luma * (1.0 - luma) * (mix(shadows, highlights, smoothstep(0.2, 0.8, luma)) - 0.5);
    color = vec4(mix(vec3(fade), vec3(1.0), clamp(tone, 0.0, 1.0)), source.a);
}
