uniform mat4 u_modelViewProjectionMatrix;
uniform mat4 u_lightMatrix;
out vec4 v_position, v_color, v_tangent, v_lightCoord;
out vec3 v_normal;
out vec2 v_texcoord;
out mat3 v_tangentToWorld;
in vec4 a_color;

void main() {
    v_position = vec4(position, 1);
    v_color = a_color;
    v_normal = normal;
    v_texcoord = uv;
    v_tangent = tangent;
    v_tangentToWorld = mat3(tangent.xyz, cross(normal, tangent.xyz) * tangent.w, normal);
    v_lightCoord = u_lightMatrix * v_position;
    gl_Position = u_modelViewProjectionMatrix * v_position;
}
