// The bars in the middle are the spectrum, with the low notes at the bottom. Each ring of lamps around them is an
// earlier moment, so every note flies outwards.
// iBands has the low, middle, high and overall level. iBeat has the count of beats, the tempo, a pulse and its confidence.
uniform sampler2D echo;

uniform float reach = 0.34;                // 0..1 how far loud notes push the bars
uniform vec3 low = vec3(1.0, 0.22, 0.42);  // color
uniform vec3 high = vec3(0.15, 0.65, 1.0); // color

const float PI = 3.14159265;
const float BARS = 32.0;
const float HUB = 0.3;

vec3 colorOf(float pitch) {
    vec3 color = mix(low, high, smoothstep(0.25, 0.75, pitch));
    color = mix(vec3(1.0, 0.62, 0.2), color, smoothstep(-0.05, 0.25, pitch));
    return color * color;
}

// Returns how much of a pixel a shape covers, from the distance to its edge.
float cover(float gap) { return clamp(0.5 - 0.5 * gap * min(iResolution.x, iResolution.y), 0.0, 1.0); }

void mainImage(out vec4 color, in vec2 pixel) {
    vec2 point = (2.0 * pixel - iResolution.xy) / min(iResolution.x, iResolution.y);
    float bass = iBands.x * iBands.x;
    point *= 1.0 - 0.07 * bass;
    float radius = length(point);
    float around = abs(atan(point.x, -point.y)) / PI;
    float pitch = (floor(around * BARS) + 0.5) / BARS;
    float aside = (around - pitch) * PI;
    vec3 tint = colorOf(pitch);

    // Each ring is a fixed ratio larger than the last, which keeps the lamps round and looks like depth.
    float depth = log(max(radius, 0.01) / (HUB + reach)) * BARS / PI;
    float ring = floor(depth) + 0.5;
    float echoed = texture(echo, vec2(pitch, 0.028 * ring)).b;
    float fromLamp = length(vec2(aside * BARS / PI, depth - ring));
    // On each beat, a wave sets out through the lamps.
    float swell = iBeat.w * exp(-0.6 * abs(ring - 12.0 * fract(iBeat.x))) * (1.0 - fract(iBeat.x));
    float lampSize = mix(0.09, 0.4, smoothstep(0.0, 0.5, echoed + 0.3 * swell));
    float lamp = cover((fromLamp - lampSize) * radius * PI / BARS);
    float bloom = echoed * smoothstep(0.5, 0.15, fromLamp);
    vec3 light = step(0.0, depth) * (tint * (lamp * (0.35 + 9.0 * echoed + 3.0 * swell) + bloom) + lamp * echoed * echoed);

    float level = texture(echo, vec2(pitch, 0.0)).r;
    float tip = HUB + 0.03 + 0.95 * reach * level;
    float fromBar = length(vec2(aside * radius, radius - clamp(radius, HUB + 0.03, tip))) - 0.028 * radius;
    light += cover(fromBar) * (tint * (1.0 + 4.0 * level) + 1.5 * level * smoothstep(tip - 0.06, tip, radius));
    light += colorOf(around) * (0.06 + 0.5 * bass) * exp(-5.0 * abs(radius - HUB - 0.1)) * smoothstep(0.1, HUB, radius);

    // iAudio's upper row is the waveform, around a half. It is bent into a circle.
    float wave = 2.0 * texture(iAudio, vec2(around, 0.75)).r - 1.0;
    float fromWave = abs(radius - 0.19 - 0.12 * wave * sin(PI * around));
    light += 3.0 * cover(fromWave - 0.004) + colorOf(around) * (0.6 + 2.0 * iBeat.z) * exp(-40.0 * fromWave);

    color = vec4(sqrt(1.0 - exp(-light - vec3(0.002, 0.002, 0.008))), 1.0);
}
