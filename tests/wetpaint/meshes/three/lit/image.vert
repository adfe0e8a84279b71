varying vec2 vUv;
varying vec3 vNormal;
varying vec3 vToCamera;

void main() {
    vec3 moved = position + 0.08 * sin(7.0 * position.y) * normal;
    vUv = uv;
    vNormal = normalMatrix * normal;
    vToCamera = mat3(viewMatrix) * (cameraPosition - (modelMatrix * vec4(moved, 1.0)).xyz);
    gl_Position = projectionMatrix * modelViewMatrix * vec4(moved, 1.0);
}
