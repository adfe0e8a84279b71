// The picture: the paint, tinted by the paper under it.
precision highp float;

varying vec2 vUv;
uniform sampler2D paint;
uniform vec3 paper = vec3(1.0, 0.99, 0.97); // color

void main() {
    gl_FragColor = vec4(paper * texture2D(paint, vUv).rgb, 1.0);
}
