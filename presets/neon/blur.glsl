// A 15-tap Gaussian blur along one line. Doing it across and then down takes
// 30 samples, where a square of the same size would take 225.
uniform float weights[8] = float[](1.0, 0.946, 0.801, 0.607, 0.411, 0.249, 0.135, 0.066); // 0..1 from the middle outward
uniform float spread = 1.0; // 0.3..2 texels between samples

vec4 blur(sampler2D source, vec2 pixel, vec2 direction) {
    vec4 sum = vec4(0.0);
    float total = 0.0;
    for (int i = -7; i <= 7; i++) {
        sum += weights[abs(i)] * texture(source, (pixel + float(i) * spread * direction) / iResolution.xy);
        total += weights[abs(i)];
    }
    return sum / max(total, 0.001);
}
