// The picture: a brick wall, the light that falls on it, the haze, and the tubes.
uniform sampler2D tubes;
uniform sampler2D blur_y;
uniform sampler2D haze;

uniform float glow = 1.0;                     // 0..3 how much light spills out
uniform float smoke = 0.7;                    // 0..2 how thick the haze is
uniform vec3 smokeColor = vec3(0.8, 0.1, 0.75); // color

float bricks(vec2 uv) {
    vec2 p = uv * vec2(11.0, 15.0);
    p.x += 0.5 * floor(p.y);
    vec2 inset = (0.5 - abs(fract(p) - 0.5)) * vec2(2.7, 1.0);
    float face = smoothstep(0.02, 0.12, min(inset.x, inset.y));
    float grit = random(vec3(floor(uv * vec2(600.0, 300.0)), 2));
    return mix(0.3, 0.6 + 0.4 * random(vec3(floor(p), 3)), face) * (0.85 + 0.3 * grit);
}

void mainImage(out vec4 color, in vec2 pixel) {
    vec2 uv = onSign(pixel, iResolution.xy);
    vec2 border = smoothstep(0.0, 0.1, 0.5 - abs(uv - 0.5));

    // A smaller mipmap of the glow is a wider glow, for free.
    vec3 halo = glow * border.x * border.y * textureLod(blur_y, uv, 0.0).rgb;
    vec3 wash = glow * border.x * border.y * textureLod(blur_y, uv, 3.6).rgb;
    float pool = exp(-7.0 * dot(uv - 0.5, uv - 0.5));

    // The tubes stand off the wall, so they cast a faint shadow on it.
    float shadow = smoothstep(0.2, 1.4, offAxis(texture(tubes, uv + vec2(-0.004, 0.016))));
    vec3 light = bricks(uv) * (vec3(0.006, 0.006, 0.016) + 0.03 * pool * smokeColor + 1.5 * wash);
    light = (light + 1.5 * halo * sqrt(max(halo.b, 0.0))) * mix(0.6, 1.0, shadow);
    float cloud = texture(haze, pixel / iResolution.xy).r;
    light += smoke * cloud * cloud * (smokeColor * smokeColor * (0.03 + 0.2 * pool) + 0.5 * wash);

    // Each tube is deep in colour at its wall and white hot along its axis.
    vec4 letters = texture(tubes, uv);
    float r = offAxis(letters);
    float glass = 1.0 - smoothstep(1.0 - max(fwidth(r), 0.05), 1.0, r);
    float core = exp(-5.0 * r * r);
    float power = 0.35 + 2.5 * textureLod(blur_y, uv, 2.0).b;
    light = mix(light, gas(letters) * (0.9 + 3.0 * core * power) + 1.5 * core * core * power, glass);

    // Roll the highlights off, then encode for the screen.
    color = vec4(pow(max(1.0 - exp(-light), 0.0), vec3(1.0 / 1.8)), 1.0);
}
