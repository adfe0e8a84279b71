@group(0) @binding(0) var source: texture_2d<f32>;
// 1 for NaN, 2 for infinity.
@group(0) @binding(1) var<storage, read_write> found: atomic<u32>;

const ROWS = 16u;

// By bits, because a compiler may assume that floats are finite.
@compute @workgroup_size(64)
fn scan(@builtin(global_invocation_id) id: vec3u) {
    let last = textureDimensions(source) - 1u;
    var largest = vec4u();
    for (var row = 0u; row < ROWS; row++) {
        let texel = textureLoad(source, min(vec2u(id.x, id.y * ROWS + row), last), 0);
        largest = max(largest, bitcast<vec4u>(texel) & vec4u(0x7fffffffu));
    }
    let bits = max(max(largest.x, largest.y), max(largest.z, largest.w));
    if bits >= 0x7f800000u {
        atomicOr(&found, select(2u, 1u, bits > 0x7f800000u));
    }
}
