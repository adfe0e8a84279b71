// The picture: the scene plus its bloom, squeezed into what a screen can show.
uniform sampler2D scene;
uniform sampler2D up2;

uniform float bloom = 0.8;    // 0..2 how much the highlights spill
uniform float exposure = 1.0; // 0.2..4

void mainImage(out vec4 color, in vec2 pixel) {
    vec2 uv = pixel / iResolution.xy;
    vec3 light = texture(scene, uv).rgb + 0.2 * bloom * texture(up2, uv).rgb;
    color = vec4(pow(max(1.0 - exp(-exposure * light), 0.0), vec3(1.0 / 2.2)), 1.0);
}
