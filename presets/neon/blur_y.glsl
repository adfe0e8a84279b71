// Blurs up and down.
#include "blur.glsl"
uniform sampler2D blur_x;

void mainImage(out vec4 color, in vec2 pixel) {
    color = blur(blur_x, pixel, vec2(0.0, 1.0));
}
