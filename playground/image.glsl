// The picture: the paint from paint.wgsl, laid on rough paper.
// GLSL and WGSL mix freely. To read a pass, declare a texture with its name.
uniform sampler2D paint;

uniform vec3 paper = vec3(0.99, 0.98, 0.955); // color
uniform float tooth = 0.5;       // 0..1 how rough the paper is
uniform float granulation = 0.5; // 0..1 how much pigment settles in the dips
uniform float edges = 0.6;       // 0..1 how dark a dried edge gets

// A repeatable number from 0 to 1 for each grid cell.
float random(vec2 cell) {
    uvec2 c = uvec2(ivec2(cell));
    uint h = c.x * 0x6d2b91a7u + c.y * 0x3c8f5e93u + 0x51c7u;
    h = (h ^ (h >> 15)) * 0x5a1fd36bu;
    h = (h ^ (h >> 14)) * 0x72e94c35u;
    return float(h >> 8) / 16777216.0;
}

// Smooth hills: the height from -0.5 to 0.5, and the slope toward a lamp at the top left.
vec2 hills(vec2 p) {
    vec2 cell = floor(p), f = p - cell;
    vec2 t = smoothstep(0.0, 1.0, f), dt = 6.0 * f * (1.0 - f);
    float a = random(cell), b = random(cell + vec2(1, 0));
    float c = random(cell + vec2(0, 1)), d = random(cell + 1.0);
    float slope = mix(b - a, d - c, t.y) * dt.x - mix(c - a, d - b, t.x) * dt.y;
    return vec2(mix(mix(a, b, t.x), mix(c, d, t.x), t.y) - 0.5, slope);
}

// How much of red, green and blue the pigment absorbs.
vec3 density(vec2 uv) {
    return -log(clamp(texture(paint, uv).rgb, 0.02, 1.0));
}

void mainImage(out vec4 color, in vec2 pixel) {
    float side = min(iResolution.x, iResolution.y);
    vec2 p = (pixel - 0.5 * iResolution.xy) / side;
    vec2 unit = side / iResolution.xy;

    // Two sizes of bump, turned so that their grids do not line up.
    vec2 bumps = 0.55 * hills(mat2(0.94, 0.34, -0.34, 0.94) * p * 115.0)
               + 0.45 * hills(mat2(0.87, -0.5, 0.5, 0.87) * p * 230.0);
    vec2 uv = pixel / iResolution.xy + 0.003 * tooth * bumps * unit;
    vec3 ink = density(uv);
    float dry = texture(paint, uv).a;

    // A drying puddle carries pigment to its rim: darken where a neighbour is bare.
    vec2 r = 0.0045 * unit;
    vec3 palest = min(min(density(uv + r), density(uv - r)),
                      min(density(uv + vec2(r.x, -r.y)), density(uv - vec2(r.x, -r.y))));
    ink += 1.3 * edges * dry * max(ink - palest, 0.0);

    // Pigment gathers in the sheet's shallow buckles, and its grains in the dips.
    ink *= 1.0 + 0.35 * hills(p * 7.0 + 0.12 * bumps.x).x;
    ink *= 1.0 - granulation * bumps.x * mix(0.4, 1.2, dry);

    float lamp = 1.0 + 0.04 * tooth * bumps.y - 0.03 * (1.0 - dry);
    color = vec4(paper * lamp * exp(-ink), 1.0);
}
