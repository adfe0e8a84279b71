// Blurs across.
#include "blur.glsl"
uniform sampler2D bright;

void mainImage(out vec4 color, in vec2 pixel) {
    color = blur(bright, pixel, vec2(1.0, 0.0));
}
