// Takes apart a picture in which each pixel of a cell shows another variable, into one small picture for each.

struct Cells {
    size: vec2u,
    count: vec2u,
}

@group(0) @binding(0) var<uniform> cells: Cells;
@group(0) @binding(1) var<storage, read_write> tiles: array<vec4u>;
@group(0) @binding(2) var drawn: texture_2d<f32>;
@group(0) @binding(2) var written: texture_2d<u32>;

// In these, `id` is a cell and a variable.
fn pixel(id: vec3u) -> vec2u {
    return id.xy * cells.size + vec2u(id.z % cells.size.x, id.z / cells.size.x);
}

fn keep(id: vec3u, bits: vec4u) {
    if all(id.xy < cells.count) {
        tiles[(id.z * cells.count.y + id.y) * cells.count.x + id.x] = bits;
    }
}

@compute @workgroup_size(8, 8)
fn from_pixels(@builtin(global_invocation_id) id: vec3u) {
    keep(id, bitcast<vec4u>(textureLoad(drawn, pixel(id), 0)));
}

@compute @workgroup_size(8, 8)
fn from_invocations(@builtin(global_invocation_id) id: vec3u) {
    keep(id, textureLoad(written, pixel(id), 0));
}
