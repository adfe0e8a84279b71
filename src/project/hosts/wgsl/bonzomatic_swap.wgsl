// What was written to computeTex moves to computeTexBack, and computeTex starts the frame empty.
var<storage, read_write> wetpaint_layers: array<u32>;

@compute @workgroup_size(16, 16)
fn swap(@builtin(global_invocation_id) id: vec3u) {
    let size = vec2u(iResolution.xy);
    if all(id.xy < size) {
        let first = 6u * (id.y * size.x + id.x);
        for (var word = first; word < first + 3u; word++) {
            wetpaint_layers[word + 3u] = wetpaint_layers[word];
            wetpaint_layers[word] = 0u;
        }
    }
}
