// Film is made of crystals, and every frame has different ones.
uniform float amount = 0.35;    // 0..1
uniform float size = 1.6;       // 0.5..6 thousandths of the shorter side
uniform float chroma = 0.3;     // 0..1 how much each colour has a grain of its own
uniform float wear = 0.25;      // 0..1 dust and flicker
uniform float frameRate = 24.0; // 1..60 of the film

// Returns three repeatable numbers from 0 to 1 for a grid cell.
vec3 random(vec2 cell, float frame) {
    uvec3 c = uvec3(ivec3(cell, frame));
    uint h = c.x * 0x6d2b91a7u + c.y * 0x3c8f5e93u + c.z * 0x4be3a1d9u + 0x51c7u;
    h = (h ^ (h >> 15)) * 0x5a1fd36bu;
    h = (h ^ (h >> 14)) * 0x72e94c35u;
    return vec3(uvec3(h >> 22, h >> 12, h >> 2) & 1023u) / 1023.0;
}

vec3 crystals(vec2 p, float frame) {
    vec2 cell = floor(p);
    vec2 t = smoothstep(0.0, 1.0, p - cell);
    vec3 below = mix(random(cell, frame), random(cell + vec2(1.0, 0.0), frame), t.x);
    vec3 above = mix(random(cell + vec2(0.0, 1.0), frame), random(cell + 1.0, frame), t.x);
    return mix(below, above, t.y) - 0.5;
}

void mainImage(out vec4 color, in vec2 pixel) {
    vec4 source = texture(iChannel0, onSource(pixel / iResolution.xy));
    vec2 place = pixel / min(iResolution.x, iResolution.y);
    // The nudge keeps a time that is stored a hair too low in its own frame.
    float frame = floor(iTime * frameRate + 0.001);

    // Two layers are turned against each other, so that no grid shows.
    vec2 p = 1000.0 * place / size;
    vec3 grain = crystals(mat2(0.88, 0.48, -0.48, 0.88) * p, frame);
    grain += crystals(mat2(0.42, -0.56, 0.56, 0.42) * p + 99.0, frame);
    grain = mix(grain.ggg, grain, chroma);

    // Grain shows most in the middle tones, where about half of the crystals have turned.
    vec3 tone = clamp(source.rgb, 0.0, 1.0);
    vec3 film = source.rgb + 0.55 * amount * grain * (sqrt(tone * (1.0 - tone)) + 0.04);
    film *= 1.0 + 0.1 * wear * (random(vec2(-1.0), frame).x - 0.5);

    vec3 chance = random(floor(6.0 * place) + 500.0, frame);
    float fromSpeck = distance(fract(6.0 * place) + 0.02 * crystals(160.0 * place, frame).xy, 0.1 + 0.8 * chance.xy);
    float speck = step(chance.z + 0.0005, 0.03 * wear) * (1.0 - smoothstep(0.008, 0.02, fromSpeck));
    color = vec4(mix(film, vec3(0.9), 0.8 * speck), source.a);
}
