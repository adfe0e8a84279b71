// A point is a square, and gl_PointCoord says where in it we are. Draw a streak
// in it while the drop falls, and a ring once it has landed.
precision highp float;

varying float vNear;
varying float vRipple;
varying float vLean;
varying float vPixel;

void main() {
    vec2 p = 2.0 * gl_PointCoord - 1.0; // y runs down
    float light;
    if (vRipple < 0.0) {
        float width = max(0.025, vPixel);
        float line = 1.0 - smoothstep(0.0, 1.3 * width, abs(p.x - vLean * p.y));
        light = line * 0.025 / width * smoothstep(-1.0, 0.8, p.y) * (1.0 - smoothstep(0.8, 1.0, p.y));
    } else {
        float r = length(p * vec2(1.0, 4.0)) - 0.85 * sqrt(vRipple);
        float width = 0.05 + 1.5 * vPixel;
        light = 1.0 - smoothstep(0.0, width, abs(r)) + 0.5 - 0.5 * smoothstep(0.0, width, abs(r + 0.3));
        light *= 0.6 * (1.0 - vRipple) * (1.0 - vRipple);
    }
    gl_FragColor = vec4(light * mix(0.5, 1.0, vNear));
}
