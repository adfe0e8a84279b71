// A mesh pass has three.js's names: `position`, `normal`, `uv`, the matrices and the rest.
out vec3 place;
out vec3 alongPetal;
out vec3 acrossPetal;
out vec2 sheet;
out float age;

void main() {
    sheet = uv;
    age = float(gl_InstanceID) / PETALS;
    place = petal(gl_InstanceID, uv);
    alongPetal = normalize(place - petal(gl_InstanceID, uv - vec2(0.0, 0.01)));
    acrossPetal = normalize(petal(gl_InstanceID, uv + vec2(0.02, 0.0)) - place);
    gl_Position = projectionMatrix * modelViewMatrix * vec4(place, 1.0);
}
