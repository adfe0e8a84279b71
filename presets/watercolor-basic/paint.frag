// Paint bleeds by one rule: every pixel darkens toward its darkest neighbour.
// Noise decides how far away the neighbours are, which makes the edge ragged.
precision highp float;

varying vec2 vUv;
uniform vec4 uResolution;
uniform sampler2D uPrev; // this pass, one step ago
uniform sampler2D brush;

uniform float bleedSpeed = 0.2;   // 0..1 how fast paint spreads
uniform float dilution = 0.06;    // 0.005..0.2 how much paler it gets with each hop
uniform float lineStrength = 0.5; // 0..1 how much paint the brush leaves

// GLSL ES 1.00 has no bit operations, so this scrambles whole numbers that are
// small enough for a float to hold exactly.
float random(vec2 cell) {
    vec2 c = mod(cell, 512.0);
    float h = mod(c.x * 173.0 + c.y * 619.0 + 41.5, 2039.0) - 0.5;
    h = mod(h * h + c.x * 7.0 + 0.5, 2039.0) - 0.5;
    return mod(h * h + c.y * 11.0 + 0.5, 2039.0) / 2039.0;
}

float noise(vec2 p) {
    vec2 cell = floor(p);
    vec2 t = smoothstep(0.0, 1.0, p - cell);
    return mix(mix(random(cell), random(cell + vec2(1.0, 0.0)), t.x),
               mix(random(cell + vec2(0.0, 1.0)), random(cell + 1.0), t.x), t.y);
}

// Four layers of squared noise, each finer and turned by half a radian.
float fibres(vec2 p) {
    float sum = 0.0, weight = 0.45;
    for (int i = 0; i < 4; i++) {
        float n = noise(p);
        sum += weight * n * n;
        p = mat2(0.878, 0.479, -0.479, 0.878) * p * 2.1 + 7.3;
        weight *= 0.62;
    }
    return sum;
}

void main() {
    vec2 shape = uResolution.xy / max(uResolution.x, uResolution.y);
    vec2 reach = 0.008 * fibres(vUv * shape * 24.0) / shape;

    vec3 color = texture2D(uPrev, vUv).rgb;
    vec3 darkest = color;
    darkest = min(darkest, texture2D(uPrev, vUv + vec2(reach.x, 0.0)).rgb);
    darkest = min(darkest, texture2D(uPrev, vUv - vec2(reach.x, 0.0)).rgb);
    darkest = min(darkest, texture2D(uPrev, vUv + vec2(0.0, reach.y)).rgb);
    darkest = min(darkest, texture2D(uPrev, vUv - vec2(0.0, reach.y)).rgb);
    darkest = mix(darkest, vec3(1.0), dilution);
    color = mix(color, min(color, darkest), bleedSpeed);

    vec4 dab = texture2D(brush, vUv);
    color = mix(color, min(color, dab.rgb), lineStrength * dab.a);
    gl_FragColor = vec4(color, 1.0);
}
