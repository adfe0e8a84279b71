#define WETPAINT_HAS_SCENE

#ifdef WETPAINT_POINTS_A_SIDE
// The points fill the square from 0 to 1, whose middle the model's matrix moves to the origin.
#define MODEL_PRIMITIVE_POINTS
#undef MODEL_VERTEX_TEXCOORD
#ifdef WETPAINT_IS_VERTEX
vec4 wetpaint_feed_a_position() {
    ivec2 cell = ivec2(gl_VertexID % WETPAINT_POINTS_A_SIDE, gl_VertexID / WETPAINT_POINTS_A_SIDE);
    return vec4(vec2(cell) / float(WETPAINT_POINTS_A_SIDE), 0, 1);
}
#endif
mat4 wetpaint_feed_u_modelMatrix() { return mat4(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -0.5, -0.5, 0, 1); }
#else
#define MODEL_VERTEX_NORMAL v_normal
mat4 wetpaint_feed_u_modelMatrix() { return mat4(1); }
#endif

vec4 wetpaint_feed_u_camera() { return vec4(wetpaint_iCameraPosition, 0); }
vec4 wetpaint_feed_u_cameraTarget() { return vec4(wetpaint_iCameraTarget, 0); }
float wetpaint_feed_u_cameraDistance() { return distance(wetpaint_iCameraPosition, wetpaint_iCameraTarget); }
float wetpaint_feed_u_cameraNearClip() { return wetpaint_iCameraNear; }
float wetpaint_feed_u_cameraFarClip() { return wetpaint_iCameraFar; }
float wetpaint_feed_u_cameraFov() { return radians(wetpaint_iCameraFov); }
vec4 wetpaint_feed_u_lightDirection() { return vec4(0, -0.7071, -0.7071, 0); }
float wetpaint_feed_u_area() { return 1.0; }
mat4 wetpaint_feed_u_inverseViewMatrix() { return wetpaint_iCameraMatrix; }
mat4 wetpaint_feed_u_inverseProjectionMatrix() { return inverse(wetpaint_iCameraProjection); }

// The light looks down at the origin from above and in front, and sees all of the unit sphere.
mat4 wetpaint_light_clip() {
    float side = 0.6;
    return mat4(0.85, 0, 0, 0, 0, side, -side, 0, 0, -side, -side, 0, 0, 0, 0, 1);
}
mat4 wetpaint_feed_u_lightMatrix() {
    return mat4(0.5, 0, 0, 0, 0, 0.5, 0, 0, 0, 0, 0.5, 0, 0.5, 0.5, 0.5, 1) * wetpaint_light_clip();
}

#ifdef WETPAINT_FROM_LIGHT
mat4 wetpaint_feed_u_viewMatrix() { return mat4(1); }
mat4 wetpaint_feed_u_projectionMatrix() { return wetpaint_light_clip(); }
#else
mat4 wetpaint_feed_u_viewMatrix() { return wetpaint_iCameraView; }
mat4 wetpaint_feed_u_projectionMatrix() { return wetpaint_iCameraProjection; }
#endif
mat4 wetpaint_feed_u_normalMatrix() { return wetpaint_feed_u_viewMatrix(); }
mat4 wetpaint_feed_u_modelViewProjectionMatrix() {
    return wetpaint_feed_u_projectionMatrix() * wetpaint_feed_u_viewMatrix() * wetpaint_feed_u_modelMatrix();
}

// These are the spherical harmonics of an even light that is bluer from above.
vec3[9] wetpaint_feed_u_SH() {
    vec3 none = vec3(0);
    return vec3[9](vec3(2.2, 2.3, 2.5), vec3(-0.5, -0.7, -1.0), none, none, none, none, none, none, none);
}

// Points of this sequence spread evenly through a cube, however many are taken.
vec3 wetpaint_spread(int index) { return fract(0.5 + float(index + 1) * vec3(0.8192, 0.6710, 0.5497)); }
vec3 wetpaint_u_ssaoNoise(int index) { return vec3(2.0 * wetpaint_spread(index).xy - 1.0, 0); }
vec3 wetpaint_u_ssaoSamples(int index) {
    vec3 point = wetpaint_spread(index);
    return normalize(vec3(2.0 * point.xy - 1.0, 0.6)) * mix(0.1, 0.6, point.z * point.z);
}
