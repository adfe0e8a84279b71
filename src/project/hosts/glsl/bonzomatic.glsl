vec4 wetpaint_feed_fGlobalTime() { return vec4(wetpaint_iTime); }
vec4 wetpaint_feed_fFrameTime() { return vec4(wetpaint_iTimeDelta); }
vec4 wetpaint_feed_v2Resolution() { return wetpaint_iResolution.xyzz; }

// A 1D texture is a 2D one with a single row.
#define sampler1D sampler2D
vec4 texture(sampler2D row, float x) { return textureLod(row, vec2(x, 0.5), 0.0); }
vec4 texture(sampler2D row, float x, float bias) { return texture(row, x); }
vec4 texture1D(sampler2D row, float x) { return texture(row, x); }
vec4 textureLod(sampler2D row, float x, float level) { return texture(row, x); }
vec4 texelFetch(sampler2D row, int x, int level) { return texelFetch(row, ivec2(x, 0), 0); }

// With overloads about, glslang no longer converts arguments for the built-in forms.
vec4 texture(sampler2D image, ivec2 uv) { return texture(image, vec2(uv)); }
vec4 texture(sampler2D image, vec2 uv, int bias) { return texture(image, uv, float(bias)); }
vec4 textureLod(sampler2D image, vec2 uv, int level) { return textureLod(image, uv, float(level)); }

// computeTex and computeTexBack are numbers, which pick from six words for each pixel in one buffer.
#define uimage2D int
#define coherent
#define restrict
int[3] wetpaint_feed_computeTex() { return int[3](0, 1, 2); }
int[3] wetpaint_feed_computeTexBack() { return int[3](3, 4, 5); }

#ifdef WETPAINT_COMPUTE_TEXTURES
buffer wetpaint_layers { uint wetpaint_words[]; };

ivec2 imageSize(int layer) { return ivec2(wetpaint_iResolution.xy); }
bool wetpaint_inside(ivec2 at) { return all(lessThan(uvec2(at), uvec2(imageSize(0)))); }
#define WETPAINT_WORD wetpaint_words[6 * (at.y * imageSize(0).x + at.x) + layer]
#define WETPAINT_ATOMIC(name, operation) \
    uint name(int layer, ivec2 at, uint value) { if (wetpaint_inside(at)) return operation(WETPAINT_WORD, value); return 0u; }

uvec4 imageLoad(int layer, ivec2 at) { return wetpaint_inside(at) ? uvec4(WETPAINT_WORD, 0, 0, 1) : uvec4(0); }
void imageStore(int layer, ivec2 at, uvec4 value) { if (wetpaint_inside(at)) WETPAINT_WORD = value.x; }
WETPAINT_ATOMIC(imageAtomicAdd, atomicAdd)
WETPAINT_ATOMIC(imageAtomicMin, atomicMin)
WETPAINT_ATOMIC(imageAtomicMax, atomicMax)
WETPAINT_ATOMIC(imageAtomicAnd, atomicAnd)
WETPAINT_ATOMIC(imageAtomicOr, atomicOr)
WETPAINT_ATOMIC(imageAtomicXor, atomicXor)
WETPAINT_ATOMIC(imageAtomicExchange, atomicExchange)
#endif
