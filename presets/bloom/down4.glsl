// Half the size, and about twice the blur.
uniform sampler2D down3;

void mainImage(out vec4 color, in vec2 pixel) {
    color = vec4(soften(down3, pixel, 0.05), 1.0);
}
