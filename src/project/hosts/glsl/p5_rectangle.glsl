// The bits of these two numbers are the corners of two triangles.
vec4 wetpaint_feed_aPosition() { return vec4((ivec2(50, 44) >> gl_VertexID % 6) & 1, 0, 1); }
vec4 wetpaint_feed_aTexCoord() { return wetpaint_feed_aPosition(); }
vec4 wetpaint_feed_aNormal() { return vec4(0, 0, 1, 0); }
vec4 wetpaint_feed_aVertexColor() { return vec4(1); }

// The matrices stretch the rectangle over the picture, with its first corner at the top left.
mat4 wetpaint_feed_uModelViewMatrix() { return mat4(2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 1, 0, -1, -1, -1, 1); }
mat4 wetpaint_feed_uProjectionMatrix() { return mat4(1, 0, 0, 0, 0, -1, 0, 0, 0, 0, -0.5, 0, 0, 0, 0, 1); }
mat4 wetpaint_feed_uModelViewProjectionMatrix() {
    return wetpaint_feed_uProjectionMatrix() * wetpaint_feed_uModelViewMatrix();
}
mat4 wetpaint_feed_uNormalMatrix() { return mat4(1); }
