// Softens the lettering, so that its outline has the round bends of blown glass.
// A fat letter gets a tube around it, and a thin one a single tube along it.
uniform sampler2D lettering;
uniform float thickness = 1.0; // 0.5..1.6 of the tubes

void mainImage(out vec4 color, in vec2 pixel) {
    color = vec4(0.0);
    // A sunflower spiral spreads the samples evenly over a disc.
    for (int i = 0; i < 16; i++) {
        float angle = 2.39996 * float(i);
        vec2 offset = sqrt((float(i) + 0.5) / 16.0) * vec2(cos(angle), sin(angle));
        color += texture(lettering, pixel / iResolution.xy + thickness * offset * vec2(0.0065, 0.013)) / 16.0;
    }
}
