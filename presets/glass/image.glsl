// The picture: the scene as a camera would take it, with a little flare around the highlights.
uniform sampler2D scene;

uniform float flare = 0.15;   // 0..1
uniform float exposure = 1.0; // 0.2..4

vec3 developed(vec3 light) { return 1.0 - exp(-exposure * light); }

void mainImage(out vec4 color, in vec2 pixel) {
    vec2 uv = pixel / iResolution.xy;
    float side = min(iResolution.x, iResolution.y);

    // Each sample of a spiral lies further out than the last, and reads a smaller mipmap.
    vec3 spill = vec3(0.0);
    for (int i = 0; i < 20; i++) {
        float radius = 0.004 * pow(1.19, float(i)) * side;
        vec2 offset = radius * vec2(cos(2.4 * float(i)), sin(2.4 * float(i)));
        spill += textureLod(scene, uv + offset / iResolution.xy, log2(radius) + 0.5).rgb / 20.0;
    }

    // Highlights are averaged after they are rolled off, which smooths their edges.
    vec3 sum = vec3(0.0);
    for (int i = 0; i < 4; i++) {
        vec2 corner = 0.7 * (vec2(i & 1, i >> 1) - 0.5) / iResolution.xy;
        sum += developed(textureLod(scene, uv + corner, 0.0).rgb + flare * spill) / 4.0;
    }
    color = vec4(pow(sum, vec3(1.0 / 2.2)), 1.0);
}
