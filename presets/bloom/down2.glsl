// Half the size, and about twice the blur.
uniform sampler2D down1;

void mainImage(out vec4 color, in vec2 pixel) {
    color = vec4(soften(down1, pixel, 0.01), 1.0);
}
