// The top of the chain keeps only the light above a threshold.
uniform sampler2D scene;
uniform float threshold = 0.8; // 0..4 how bright a thing must be to bloom

void mainImage(out vec4 color, in vec2 pixel) {
    vec3 light = soften(scene, pixel, 0.004);
    float peak = max(light.r, max(light.g, light.b));
    color = vec4(light * max(peak - threshold, 0.0) / max(peak, 0.001), 1.0);
}
