// A beam draws the picture line by line, and is wider where it is brighter.
uniform float lines = 160.0;    // 60..480 from top to bottom
uniform float curve = 0.5;      // 0..1.5 of the glass
uniform float mask = 0.45;      // 0..1 how clearly the red, green and blue stripes show
uniform float halo = 0.25;      // 0..1 light that scatters in the glass
uniform float misalign = 0.35;  // 0..2 lines between the red and the blue beam

// Returns the signal as light, blurred over `blur` lines.
vec3 signal(vec2 uv, float blur) {
    float texels = blur * iChannelResolution[0].y / lines;
    vec3 value = max(textureLod(iChannel0, onSource(uv), log2(texels)).rgb, 0.0);
    return value * value;
}

void mainImage(out vec4 color, in vec2 pixel) {
    vec2 centred = 2.0 * pixel / iResolution.xy - 1.0;
    centred *= 1.0 + curve * (0.03 + 0.09 * centred.yx * centred.yx);
    vec2 uv = 0.5 + 0.5 * centred;
    vec2 line = vec2(iResolution.y / iResolution.x, 1.0) / lines;

    // Lines and stripes fade out when there are too few pixels for them, since they would make moire.
    float pixelsPerLine = iResolution.y / lines;
    float sharpness = smoothstep(1.5, 3.5, pixelsPerLine);

    vec3 light = vec3(0.0);
    for (int i = -1; i <= 1; i++) {
        float row = floor(uv.y * lines) + float(i) + 0.5;
        vec2 place = vec2(uv.x, row / lines);
        vec2 apart = vec2(misalign * line.x, 0.0);
        vec3 beam = vec3(signal(place + apart, 0.6).r, signal(place, 0.6).g, signal(place - apart, 0.6).b);
        vec3 width = mix(vec3(0.55), 0.17 + 0.17 * sqrt(min(beam, 1.0)), sharpness);
        vec3 away = (uv.y * lines - row) / width;
        light += beam * exp(-0.5 * away * away) / (2.5066 * width);
    }

    // The stripes are a whole number of pixels wide.
    float stripe = floor(pixel.x / max(floor(pixelsPerLine / 3.0), 1.0));
    vec3 phosphor = vec3(equal(vec3(mod(stripe, 3.0)), vec3(0.0, 1.0, 2.0)));
    light *= mix(vec3(1.0), 0.35 + 1.95 * phosphor, mask * sharpness);

    for (int i = 0; i < 6; i++) {
        float angle = 1.0472 * float(i);
        light += halo * signal(uv + 3.5 * line * vec2(cos(angle), sin(angle)), 5.0) / 6.0;
    }

    // A hum bar rolls up the screen, which is dimmer towards its rounded corners.
    light *= 1.0 + 0.05 * sin(5.0 * uv.y - 1.5 * iTime);
    light = (light + 0.002) * (1.0 - 0.22 * dot(centred, centred));
    vec2 corner = (abs(centred) - 1.0) * vec2(iResolution.x / iResolution.y, 1.0) + 0.08;
    float outside = length(max(corner, 0.0)) - 0.08;
    color = vec4(sqrt(max(light, 0.0)) * (1.0 - smoothstep(-0.012, 0.0, outside)), 1.0);
}
