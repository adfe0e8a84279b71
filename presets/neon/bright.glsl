// The bright-pass: only light above a threshold goes on to glow. The threshold
// jumps about, which is all there is to the flicker.
uniform sampler2D tubes;
uniform float flicker = 0.5; // 0..1 how worn out the transformer is

void mainImage(out vec4 color, in vec2 pixel) {
    vec4 letters = texture(tubes, pixel / iResolution.xy);
    vec3 light = 0.85 * gas(letters) * (1.0 - smoothstep(0.6, 1.3, offAxis(letters)));

    // A constant shiver, with a deeper stutter now and then.
    float jump = random(vec3(floor(iTime * 14.0), 0, 0));
    float stutter = step(1.0 - 0.5 * flicker, random(vec3(floor(iTime * 2.0), 1, 0)));
    float threshold = mix(0.05, 0.5, jump * max(0.7 * flicker, stutter));

    float peak = max(light.r, max(light.g, light.b));
    color = vec4(1.2 * light * max(peak - threshold, 0.0) / max(peak, 0.001), 1.0);
}
