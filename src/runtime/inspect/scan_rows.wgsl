struct Rows {
    // The first two count words.
    first: u32,
    stride: u32,
    count: u32,
    column_count: u32,
    // Each column of floats has its first word in a row, and its width.
    columns: array<vec4u, 32>,
}

struct Found {
    // 1 for NaN, 2 for infinity.
    kinds: atomic<u32>,
    // The complement of the first such word's index, so that zero is none.
    first: atomic<u32>,
}

@group(0) @binding(0) var<storage> words: array<u32>;
@group(0) @binding(1) var<storage, read_write> found: Found;
@group(0) @binding(2) var<uniform> rows: Rows;

const ROWS_EACH = 16u;

// By bits, because a compiler may assume that floats are finite.
@compute @workgroup_size(64)
fn scan(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    var kinds = 0u;
    var first = 0u;
    for (var turn = 0u; turn < ROWS_EACH; turn++) {
        let row = min((group.x * ROWS_EACH + turn) * 64u + lane, rows.count - 1u);
        for (var column = 0u; column < rows.column_count; column++) {
            let start = rows.first + row * rows.stride + rows.columns[column].x;
            for (var index = start; index < start + rows.columns[column].y; index++) {
                let magnitude = words[index] & 0x7fffffffu;
                if magnitude >= 0x7f800000u {
                    kinds |= select(2u, 1u, magnitude > 0x7f800000u);
                    first = max(first, ~index);
                }
            }
        }
    }
    if kinds != 0u {
        atomicOr(&found.kinds, kinds);
        atomicMax(&found.first, first);
    }
}
