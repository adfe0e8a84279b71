// What each of three.js's common chunks declares or does, for a scene with no lights, shadows, skins or clipping planes.
// A line of `//chunk` and some names starts the text of those chunks.

//chunk common
#ifndef WETPAINT_THREE_COMMON
#define WETPAINT_THREE_COMMON
#define PI 3.141592653589793
#define PI2 6.283185307179586
#define PI_HALF 1.5707963267948966
#define RECIPROCAL_PI 0.3183098861837907
#define RECIPROCAL_PI2 0.15915494309189535
#define EPSILON 1e-6
#ifndef saturate
#define saturate(x) clamp(x, 0.0, 1.0)
#endif
#define whiteComplement(x) (1.0 - saturate(x))
struct IncidentLight { vec3 color; vec3 direction; bool visible; };
struct ReflectedLight { vec3 directDiffuse; vec3 directSpecular; vec3 indirectDiffuse; vec3 indirectSpecular; };
float pow2(float base) { return base * base; }
vec3 pow2(vec3 base) { return base * base; }
float pow3(float base) { return base * pow2(base); }
float pow4(float base) { return pow2(pow2(base)); }
float max3(vec3 three) { return max(three.x, max(three.y, three.z)); }
float average(vec3 three) { return (three.x + three.y + three.z) / 3.0; }
float rand(vec2 seed) { return fract(43758.5453 * sin(mod(dot(seed, vec2(12.9898, 78.233)), PI))); }
float precisionSafeLength(vec3 vector) { return length(vector); }
mat3 transposeMat3(mat3 matrix) { return transpose(matrix); }
vec3 transformDirection(vec3 direction, mat4 matrix) { return normalize(mat3(matrix) * direction); }
vec3 inverseTransformDirection(vec3 direction, mat4 matrix) { return normalize(direction * mat3(matrix)); }
#define transformDirectionByInverseViewMatrix inverseTransformDirection
#define transformNormalByInverseViewMatrix inverseTransformDirection
bool isPerspectiveMatrix(mat4 matrix) { return matrix[2].w == -1.0; }
vec2 equirectUv(vec3 direction) {
    return 0.5 + vec2(atan(direction.z, direction.x) / PI2, asin(clamp(direction.y, -1.0, 1.0)) / PI);
}
vec3 BRDF_Lambert(vec3 albedo) { return albedo / PI; }
float F_Schlick(float head_on, float grazing, float cosine) {
    return mix(head_on, grazing, exp2(-cosine * (5.55473 * cosine + 6.98316)));
}
vec3 F_Schlick(vec3 head_on, float grazing, float cosine) { return mix(head_on, vec3(grazing), F_Schlick(0.0, 1.0, cosine)); }
#endif

//chunk packing
#ifndef WETPAINT_THREE_PACKING
#define WETPAINT_THREE_PACKING
vec3 packNormalToRGB(vec3 direction) { return 0.5 + 0.5 * normalize(direction); }
vec3 unpackRGBToNormal(vec3 packed_color) { return 2.0 * packed_color - 1.0; }
// A depth is written as digits in base 256, the highest first. The last channel holds all that is left.
vec4 packDepthToRGBA(float depth) {
    if (depth >= 1.0) return vec4(1.0);
    vec3 shifted = max(depth, 0.0) * vec3(256.0, 65536.0, 16777216.0);
    return vec4(mod(floor(shifted), 256.0) / 255.0, fract(shifted.z));
}
vec3 packDepthToRGB(float depth) { return depth >= 1.0 ? vec3(1.0) : vec3(packDepthToRGBA(depth).rg, fract(max(depth, 0.0) * 65536.0)); }
vec2 packDepthToRG(float depth) { return depth >= 1.0 ? vec2(1.0) : vec2(packDepthToRGBA(depth).r, fract(max(depth, 0.0) * 256.0)); }
float unpackRGToDepth(vec2 digits) { return (255.0 * digits.r + digits.g) / 256.0; }
float unpackRGBToDepth(vec3 digits) { return unpackRGToDepth(vec2(digits.r, unpackRGToDepth(digits.gb))); }
float unpackRGBAToDepth(vec4 digits) { return unpackRGToDepth(vec2(digits.r, unpackRGBToDepth(digits.gba))); }
vec4 pack2HalfToRGBA(vec2 pair) { return vec4(floor(255.0 * pair) / 255.0, fract(255.0 * pair)).xzyw; }
vec2 unpackRGBATo2Half(vec4 digits) { return digits.xz + digits.yw / 255.0; }
float viewZToOrthographicDepth(float z, float near, float far) { return (-z - near) / (far - near); }
float orthographicDepthToViewZ(float depth, float near, float far) { return -mix(near, far, depth); }
float viewZToPerspectiveDepth(float z, float near, float far) { return far / (far - near) * (1.0 + near / z); }
float perspectiveDepthToViewZ(float depth, float near, float far) { return -near * far / mix(far, near, depth); }
#endif

//chunk colorspace_fragment encodings_fragment
gl_FragColor = linearToOutputTexel(gl_FragColor);

//chunk premultiplied_alpha_fragment
#ifdef PREMULTIPLIED_ALPHA
gl_FragColor.rgb *= gl_FragColor.a;
#endif

//chunk opaque_fragment output_fragment
gl_FragColor = vec4(outgoingLight, diffuseColor.a);

//chunk tonemapping_pars_fragment
uniform float toneMappingExposure = 1.0; // 0..4
vec3 LinearToneMapping(vec3 light) { return clamp(toneMappingExposure * light, 0.0, 1.0); }
vec3 ReinhardToneMapping(vec3 light) { return 1.0 - 1.0 / (1.0 + toneMappingExposure * max(light, 0.0)); }

//chunk dithering_pars_fragment
#ifdef DITHERING
vec3 dithering(vec3 exact) { return exact + vec3(1.0, -1.0, 1.0) * (0.5 - rand(gl_FragCoord.xy)) / 255.0; }
#endif

//chunk dithering_fragment
#ifdef DITHERING
gl_FragColor.rgb = dithering(gl_FragColor.rgb);
#endif

//chunk begin_vertex
vec3 transformed = position;

//chunk beginnormal_vertex
vec3 objectNormal = normal;

//chunk defaultnormal_vertex
vec3 transformedNormal = normalMatrix * objectNormal;

//chunk project_vertex
vec4 mvPosition = modelViewMatrix * vec4(transformed, 1.0);
gl_Position = projectionMatrix * mvPosition;

//chunk worldpos_vertex
#if defined(USE_ENVMAP) || defined(USE_SHADOWMAP) || defined(DISTANCE)
vec4 worldPosition = modelMatrix * vec4(transformed, 1.0);
#endif

//chunk normal_pars_vertex normal_pars_fragment
#ifndef FLAT_SHADED
varying vec3 vNormal;
#endif

//chunk normal_vertex
#ifndef FLAT_SHADED
vNormal = normalize(transformedNormal);
#endif

//chunk normal_fragment_begin
float faceDirection = gl_FrontFacing ? 1.0 : -1.0;
#if defined(FLAT_SHADED)
vec3 normal = normalize(cross(dFdx(vViewPosition), dFdy(vViewPosition)));
#elif defined(DOUBLE_SIDED)
vec3 normal = faceDirection * normalize(vNormal);
#else
vec3 normal = normalize(vNormal);
#endif
vec3 nonPerturbedNormal = normal;

//chunk uv_pars_vertex uv_pars_fragment
#ifdef USE_UV
varying vec2 vUv;
#endif
#ifdef USE_MAP
varying vec2 vMapUv;
#endif

//chunk uv_vertex
#ifdef USE_UV
vUv = uv;
#endif
#ifdef USE_MAP
vMapUv = uv;
#endif

//chunk map_pars_fragment
#ifdef USE_MAP
uniform sampler2D map;
#endif

//chunk map_fragment
#ifdef USE_MAP
diffuseColor *= sRGBTransferEOTF(texture(map, vMapUv));
#endif

//chunk color_pars_vertex color_pars_fragment
#if defined(USE_COLOR) || defined(USE_COLOR_ALPHA)
varying vec4 vColor;
#endif

//chunk color_vertex
#if defined(USE_COLOR) || defined(USE_COLOR_ALPHA)
vColor = vec4(color, 1.0);
#endif

//chunk color_fragment
#if defined(USE_COLOR) || defined(USE_COLOR_ALPHA)
diffuseColor *= vColor;
#endif

//chunk alphatest_pars_fragment
#ifdef USE_ALPHATEST
uniform float alphaTest; // 0..1
#endif

//chunk alphatest_fragment
#ifdef USE_ALPHATEST
if (diffuseColor.a < alphaTest) discard;
#endif

//chunk fog_pars_vertex
#ifdef USE_FOG
varying float vFogDepth;
#endif

//chunk fog_vertex
#ifdef USE_FOG
vFogDepth = -mvPosition.z;
#endif

//chunk fog_pars_fragment
#ifdef USE_FOG
varying float vFogDepth;
uniform vec3 fogColor; // color
#ifdef FOG_EXP2
uniform float fogDensity; // 0..1
#else
uniform float fogNear = 1.0; // 0..10
uniform float fogFar = 1000.0; // 0..1000
#endif
#endif

//chunk fog_fragment
#ifdef USE_FOG
#ifdef FOG_EXP2
float fogFactor = 1.0 - exp(-(fogDensity * vFogDepth) * (fogDensity * vFogDepth));
#else
float fogFactor = smoothstep(fogNear, fogFar, vFogDepth);
#endif
gl_FragColor.rgb += fogFactor * (fogColor - gl_FragColor.rgb);
#endif

//chunk lights_pars_begin
uniform vec3 ambientLightColor; // color
vec3 getAmbientLightIrradiance(vec3 ambient) { return ambient; }

//chunk shadowmask_pars_fragment
float getShadowMask() { return 1.0; }

//chunk specularmap_fragment
float specularStrength = 1.0;

//chunk colorspace_pars_fragment encodings_pars_fragment bsdfs normal_fragment_maps
// The functions for colour spaces are offered to every shader, and the rest are for three.js's own lighting.
