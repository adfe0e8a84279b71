#version 150
out VertexData { vec4 v_position; vec3 v_normal; vec2 v_texcoord; } outData;

void main() {
    gl_Position = vec4(position.xy, 0, 1);
    outData.v_position = gl_Position;
    outData.v_normal = vec3(0, 0, 1);
    outData.v_texcoord = uv;
}
