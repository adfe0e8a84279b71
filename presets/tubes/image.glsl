// The picture: what is left of the source, lit by the tubes in front of it.
uniform sampler2D lines;
uniform sampler2D halo;

uniform float glow = 1.0;     // 0..3 how much light spills out
uniform float backdrop = 0.2; // 0..1 how much of the source stays
uniform float flicker = 0.3;  // 0..1 how worn out the transformer is

void mainImage(out vec4 color, in vec2 pixel) {
    vec2 uv = pixel / iResolution.xy;
    vec3 source = clamp(texture(iChannel0, onSource(uv)).rgb, 0.0, 1.0);
    vec4 tube = textureLod(lines, uv, 0.0);

    // The golden ratio never repeats, so neither do the dips.
    float tick = floor(14.0 * iTime + 0.001);
    float chance = fract(0.618034 * mod(tick * tick, 977.0));
    float power = 1.0 - flicker * (0.35 * chance + 0.6 * step(0.95, chance));

    vec3 spill = 1.6 * glow * texture(halo, uv).rgb;
    vec3 night = backdrop * backdrop * source * source * vec3(0.35, 0.35, 0.9);
    vec3 light = night + power * (spill * (0.6 + source) + 1.8 * tube.rgb + 1.3 * tube.a);
    color = vec4(pow(1.0 - exp(-light), vec3(1.0 / 1.8)), 1.0);
}
