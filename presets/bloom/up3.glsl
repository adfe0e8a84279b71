// On the way back up, add the wider glow to this size's own.
uniform sampler2D down3;
uniform sampler2D down4;

void mainImage(out vec4 color, in vec2 pixel) {
    color = vec4(texture(down3, pixel / iResolution.xy).rgb + 1.4 * soften(down4, pixel, 0.08), 1.0);
}
