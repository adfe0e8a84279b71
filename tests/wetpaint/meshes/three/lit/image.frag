varying vec2 vUv;
varying vec3 vNormal;
varying vec3 vToCamera;

void main() {
    vec3 normal = normalize(vNormal);
    float rim = 1.0 - abs(dot(normal, normalize(vToCamera)));
    float light = max(dot(normal, normalize(vec3(-1.0, 2.0, 2.0))), 0.0);
    gl_FragColor = vec4(light * vec3(vUv, 0.3) + rim * rim * vec3(0.1, 0.3, 0.8), 1.0);
    #include <tonemapping_fragment>
    #include <colorspace_fragment>
}
