void main() {
    gl_Position = vec4(fromSun(petal(gl_InstanceID, uv)), 1.0);
}
