// On the way back up, add the wider glow to this size's own.
uniform sampler2D down2;
uniform sampler2D up3;

void mainImage(out vec4 color, in vec2 pixel) {
    color = vec4(texture(down2, pixel / iResolution.xy).rgb + 1.4 * soften(up3, pixel, 0.03), 1.0);
}
