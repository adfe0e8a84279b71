// The light around the tubes. Each sample of a spiral lies further out than the last, and reads a smaller mipmap.
uniform sampler2D lines;

void mainImage(out vec4 color, in vec2 pixel) {
    ivec2 size = textureSize(lines, 0);
    vec3 sum = vec3(0.0);
    for (int i = 0; i < 40; i++) {
        float radius = 0.004 * pow(1.09, float(i));
        vec2 offset = span(radius) * vec2(cos(2.39996 * float(i)), sin(2.39996 * float(i)));
        sum += textureLod(lines, pixel / iResolution.xy + offset, log2(radius * float(min(size.x, size.y)))).rgb;
    }
    color = vec4(sum / 40.0, 1.0);
}
