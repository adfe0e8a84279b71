// Half the size, and about twice the blur.
uniform sampler2D down2;

void mainImage(out vec4 color, in vec2 pixel) {
    color = vec4(soften(down2, pixel, 0.022), 1.0);
}
