#define USE_UV
#include <common>
#include <uv_pars_vertex>
#include <normal_pars_vertex>
#include <skinning_pars_vertex>
varying float vViewZ;

void main() {
    #include <uv_vertex>
    #include <beginnormal_vertex>
    #include <defaultnormal_vertex>
    #include <normal_vertex>
    #include <begin_vertex>
    #include <skinning_vertex>
    transformed.z *= 1.3;
    #include <project_vertex>
    vViewZ = mvPosition.z;
}
