struct Corner {
    @builtin(position) position: vec4f,
    // From the first texel of the first row.
    @location(0) uv: vec2f,
    @location(1) @interpolate(flat) layer: u32,
}

@vertex
fn cover(@builtin(vertex_index) index: u32, @builtin(instance_index) layer: u32) -> Corner {
    let uv = 2.0 * vec2f(f32(index & 1u), f32(index >> 1u));
    return Corner(vec4f(2.0 * uv.x - 1.0, 1.0 - 2.0 * uv.y, 0.0, 1.0), uv, layer);
}

@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(0) var volume: texture_3d<f32>;
@group(0) @binding(0) var depths: texture_depth_2d;
@group(0) @binding(0) var depth_samples: texture_depth_multisampled_2d;
@group(0) @binding(1) var bilinear: sampler;

@fragment
fn copy(corner: Corner) -> @location(0) vec4f {
    let texel = vec2u(corner.position.xy);
    if any(texel >= textureDimensions(source)) {
        discard;
    }
    return textureLoad(source, texel, 0);
}

@fragment
fn flip(corner: Corner) -> @location(0) vec4f {
    let texel = vec2u(corner.position.xy);
    return textureLoad(source, vec2u(texel.x, textureDimensions(source).y - 1u - texel.y), 0);
}

@fragment
fn depth(corner: Corner) -> @location(0) vec4f {
    return vec4f(textureLoad(depths, vec2u(corner.position.xy), 0), 0.0, 0.0, 1.0);
}

@fragment
fn first_depth_sample(corner: Corner) -> @location(0) vec4f {
    return vec4f(textureLoad(depth_samples, vec2u(corner.position.xy), 0), 0.0, 0.0, 1.0);
}

@fragment
fn resample(corner: Corner) -> @location(0) vec4f {
    return textureSampleLevel(source, bilinear, corner.uv, 0.0);
}

@fragment
fn resample_volume(corner: Corner) -> @location(0) vec4f {
    let slices = max(textureDimensions(volume).z / 2u, 1u);
    return textureSampleLevel(volume, bilinear, vec3f(corner.uv, (f32(corner.layer) + 0.5) / f32(slices)), 0.0);
}

@fragment
fn show(corner: Corner) -> @location(0) vec4f {
    let texel = vec2u(vec2f(corner.uv.x, 1.0 - corner.uv.y) * vec2f(textureDimensions(source)));
    return vec4f(textureLoad(source, texel, 0).rgb, 1.0);
}

@fragment
fn show_scaled(corner: Corner) -> @location(0) vec4f {
    return vec4f(saturate(textureSampleLevel(source, bilinear, vec2f(corner.uv.x, 1.0 - corner.uv.y), 0.0).rgb), 1.0);
}

@fragment
fn show_shrunk(corner: Corner) -> @location(0) vec4f {
    let uv = vec2f(corner.uv.x, 1.0 - corner.uv.y);
    let reach = 0.25 * fwidth(uv);
    var sum = vec3f();
    for (var tap = 0u; tap < 4u; tap++) {
        let offset = 2.0 * vec2f(f32(tap & 1u), f32(tap >> 1u)) - 1.0;
        sum += saturate(textureSampleLevel(source, bilinear, uv + reach * offset, 0.0).rgb);
    }
    return vec4f(0.25 * sum, 1.0);
}
