#define USE_UV
#include <common>
#include <packing>
#include <uv_pars_fragment>
#include <normal_pars_fragment>
varying float vViewZ;

// Each band of the picture shows other functions of the chunks.
void main() {
    #include <normal_fragment_begin>
    float depth = viewZToPerspectiveDepth(vViewZ, 1.0, 4.0);
    float even = viewZToOrthographicDepth(perspectiveDepthToViewZ(gl_FragCoord.z, 0.1, 1000.0), 1.0, 4.0);
    vec3 bands[6] = vec3[](
        packNormalToRGB(inverseTransformDirection(normal, viewMatrix)),
        vec3(depth, even, unpackRGBAToDepth(packDepthToRGBA(depth))),
        vec3(packDepthToRGBA(0.3137).rg, unpackRGBATo2Half(pack2HalfToRGBA(vUv)).y),
        vec3(equirectUv(normal), luminance(vec3(vUv, 0.5))),
        F_Schlick(BRDF_Lambert(vec3(vUv, 1.0)), 1.0, saturate(normal.z)),
        sRGBTransferEOTF(vec4(pow2(vUv.x), max3(normal), average(abs(normal)), 1.0)).rgb
    );
    gl_FragColor = vec4(bands[int(gl_FragCoord.y) / 4 % 6], 1.0);
}
