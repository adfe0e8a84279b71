// This file comes first in every WGSL pass.

override depth: f32 = 0.6; // 0.2..1.2 of the water

// The waves repeat after this distance.
const TILE = 3.0;
const TAU = 6.2831853;
const AIR_TO_WATER = 0.75;
const SUN = vec3f(0.3, 0.66, 0.689);

// Returns three repeatable numbers from 0 to 1 for a grid cell.
fn random(cell: vec2f) -> vec3f {
    let c = vec2u(vec2i(cell));
    var h = c.x * 0x6d2b91a7u + c.y * 0x3c8f5e93u + 0x51c7u;
    h = (h ^ (h >> 15u)) * 0x5a1fd36bu;
    h = (h ^ (h >> 14u)) * 0x72e94c35u;
    return vec3f(vec3u(h >> 22u, h >> 12u, h >> 2u) & vec3u(1023u)) / 1023.0;
}

fn normal_of(slope: vec2f) -> vec3f {
    return normalize(vec3f(-slope.x, 1.0, -slope.y));
}
