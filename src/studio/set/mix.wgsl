@group(0) @binding(0) var picture: texture_2d<f32>;
@group(0) @binding(1) var bilinear: sampler;

// The four taps fall together unless a pixel spans more than one texel.
@fragment
fn layer(@location(0) uv: vec2f) -> @location(0) vec4f {
    let texel = 1.0 / vec2f(textureDimensions(picture));
    let spread = 0.25 * max(fwidth(uv) - texel, vec2f());
    let above = textureSample(picture, bilinear, uv + spread) + textureSample(picture, bilinear, uv + spread * vec2f(-1.0, 1.0));
    let below = textureSample(picture, bilinear, uv - spread) + textureSample(picture, bilinear, uv - spread * vec2f(-1.0, 1.0));
    return 0.25 * (above + below);
}
