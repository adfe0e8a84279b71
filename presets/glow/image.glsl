// Adds the glow to the picture. Squaring turns screen colours into something close to light, which is what adds up.
uniform sampler2D spill;
uniform float strength = 1.6;       // 0..6
uniform vec3 tint = vec3(1.0);      // color

void mainImage(out vec4 color, in vec2 pixel) {
    vec2 uv = pixel / iResolution.xy;
    vec4 source = texture(iChannel0, onSource(uv));
    vec3 light = max(source.rgb, 0.0) * max(source.rgb, 0.0);
    vec3 glow = 1.0 - exp(-strength * tint * texture(spill, uv).rgb);
    color = vec4(sqrt(light + glow * max(1.0 - light, 0.0)), source.a);
}
