uniform sampler2D skin;
varying vec2 vUv;

void main() {
    gl_FragColor = gl_FrontFacing ? texture2D(skin, vec2(0.15, 0.3) + 0.15 * vUv) : vec4(1.0);
}
