// This file comes first in every GLSL pass.

uniform float sunHeight = 0.13; // 0.02..0.7 from dawn to noon

// The land repeats after this distance. Its highest peaks are about 2 high.
const float TILE = 24.0;

vec3 towardsSun() { return normalize(vec3(-0.1, sunHeight, 1.0)); }

// Returns three repeatable numbers from 0 to 1 for a grid cell.
vec3 random(vec3 cell) {
    uvec3 c = uvec3(ivec3(cell));
    uint h = c.x * 0x6d2b91a7u + c.y * 0x3c8f5e93u + c.z * 0x4be3a1d9u + 0x51c7u;
    h = (h ^ (h >> 15)) * 0x5a1fd36bu;
    h = (h ^ (h >> 14)) * 0x72e94c35u;
    return vec3(uvec3(h >> 22, h >> 12, h >> 2) & 1023u) / 1023.0;
}
