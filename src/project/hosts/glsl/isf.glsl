vec4 wetpaint_feed_RENDERSIZE() { return wetpaint_iResolution.xyzz; }
vec4 wetpaint_feed_TIME() { return vec4(wetpaint_iTime); }
vec4 wetpaint_feed_TIMEDELTA() { return vec4(wetpaint_iFrame == 0 ? 0.0 : wetpaint_iTimeDelta); }
ivec4 wetpaint_feed_FRAMEINDEX() { return ivec4(wetpaint_iFrame); }
vec4 wetpaint_feed_DATE() { return wetpaint_iDate + vec4(0, 1, 0, 0); }

uniform vec2 RENDERSIZE;
uniform float TIME;
uniform float TIMEDELTA;
uniform int FRAMEINDEX;
uniform vec4 DATE;
varying vec2 isf_FragNormCoord;
#define vv_FragNormCoord isf_FragNormCoord

vec2 IMG_SIZE(sampler2D image) { return vec2(textureSize(image, 0)); }
vec4 IMG_NORM_PIXEL(sampler2D image, vec2 uv) { return textureLod(image, uv, 0.0); }
vec4 IMG_NORM_PIXEL(sampler2D image, vec2 uv, float bias) { return IMG_NORM_PIXEL(image, uv); }
vec4 IMG_PIXEL(sampler2D image, vec2 pixel) { return IMG_NORM_PIXEL(image, pixel / IMG_SIZE(image)); }
vec4 IMG_PIXEL(sampler2D image, vec2 pixel, float bias) { return IMG_PIXEL(image, pixel); }
vec4 IMG_THIS_PIXEL(sampler2D image) { return IMG_NORM_PIXEL(image, isf_FragNormCoord); }
#define IMG_THIS_NORM_PIXEL IMG_THIS_PIXEL

#ifdef WETPAINT_VERTEX
// Four corners, because shaders clamp what they work out from them.
void isf_vertShaderInit() {
    isf_FragNormCoord = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    gl_Position = vec4(2.0 * isf_FragNormCoord - 1.0, 0, 1);
}
#define vv_vertShaderInit isf_vertShaderInit
#endif
