// The texture's shorter side as a share of its width and of its height.
@group(0) @binding(0) var<uniform> uv_per_side: vec4f;

struct Corner {
    @builtin(position) position: vec4f,
    @location(0) radii: vec2f,
    @location(1) intensity: f32,
}

@vertex
fn corner(@builtin(vertex_index) index: u32, @location(0) disc: vec4f) -> Corner {
    let bits = index - 2u * (index / 3u);
    let radii = 2.0 * vec2f(f32(bits & 1u), f32(bits >> 1u)) - 1.0;
    let uv = disc.xy + radii * disc.z * uv_per_side.xy;
    return Corner(vec4f(2.0 * uv.x - 1.0, 1.0 - 2.0 * uv.y, 0.0, 1.0), radii, disc.w);
}

@fragment
fn trail(corner: Corner) -> @location(0) vec4f {
    let cover = saturate(corner.intensity * saturate((1.0 - length(corner.radii)) / 0.75));
    return vec4f(cover);
}
