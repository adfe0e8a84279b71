// A disc at the pointer: its colour in rgb, and its shape in alpha.
// A quick stroke leaves a row of dots. The watercolor preset cures that with iTrail.
precision highp float;

varying vec2 vUv;
uniform vec4 uResolution;
uniform vec2 uMouse;
uniform float uTime;

uniform float radius = 0.045;  // 0.01..0.2 as a share of the shorter side
uniform float hueSpeed = 45.0; // 0..360 degrees a second

// Returns a point of three loops, for `along` from 0 to 1.
vec2 flourish(float along) {
    float angle = 18.85 * along;
    return vec2(0.14 + 0.72 * along + 0.09 * sin(angle), 0.5 - 0.24 * cos(angle));
}

void main() {
    vec2 shape = uResolution.xy / min(uResolution.x, uResolution.y);
    float gap = length((vUv - uMouse) * shape);

    // uMouse waits at (0, 0) until the pointer first moves. Until then the brush draws a flourish by itself.
    if (uMouse == vec2(0.0)) {
        float end = min(0.2 + 0.22 * uTime, 1.0);
        gap = 1.0;
        for (int i = 0; i < 24; i++) gap = min(gap, length((vUv - flourish(end - float(i) / 120.0)) * shape));
        gap += step(4.0, uTime);
    }
    float disc = 1.0 - smoothstep(0.6 * radius, radius, gap);

    // Red, green and blue follow one wave, a third of a turn apart.
    vec3 wave = cos(radians(190.0 + hueSpeed * uTime - vec3(0.0, 120.0, 240.0)));
    gl_FragColor = vec4(vec3(0.6, 0.52, 0.58) + 0.37 * wave, disc);
}
