// The rules are in exposure.rs, whose `ExposureUniforms` has this layout.
struct Exposure {
    // The picture's corner and size inside the file, in the file's pixels.
    fitted: vec4f,
    sample_count: u32,
    sample: u32,
    // Values are taken as a screen shows them, and not as they are stored.
    is_shown: u32,
    keeps_alpha: u32,
    is_premultiplied: u32,
    weight: f32,
}

@group(0) @binding(0) var<uniform> exposure: Exposure;
@group(0) @binding(1) var source: texture_2d<f32>;
@group(0) @binding(2) var earlier: texture_2d<f32>;

// A pixel of a shrunken picture is averaged from at most this many places along each side.
const MAX_TAPS = 16.0;

// NaN becomes 0. It is found by its bits, because a compiler may assume that floats are finite.
fn clamped(stored: vec4f) -> vec4f {
    let is_nan = (bitcast<vec4u>(stored) & vec4u(0x7fffffffu)) > vec4u(0x7f800000u);
    return select(saturate(stored), vec4f(), is_nan);
}

fn as_shown(stored: vec4f) -> vec4f {
    let value = clamped(stored);
    if exposure.keeps_alpha == 0u {
        return vec4f(value.rgb, 1.0);
    }
    let weight = select(1.0, value.a, exposure.is_premultiplied != 0u && value.a > 0.0);
    return vec4f(saturate(value.rgb / weight), value.a);
}

// Light is what adds up, in a lens or in the eye. Averaging sRGB's numbers would darken edges and streaks.
fn to_light(color: vec4f) -> vec4f {
    let light = select(pow((color.rgb + 0.055) / 1.055, vec3f(2.4)), color.rgb / 12.92, color.rgb <= vec3f(0.04045));
    return vec4f(light * color.a, color.a);
}

fn from_light(sum: vec4f) -> vec4f {
    let light = sum.rgb / max(sum.a, 1e-9);
    return vec4f(select(1.055 * pow(light, vec3f(1.0 / 2.4)) - 0.055, light * 12.92, light <= vec3f(0.0031308)), sum.a);
}

// This is not a branch of `average`, since a software driver pays for the branches that it does not take.
@fragment
fn take_one(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let stored = textureLoad(source, vec2u(position.xy), 0);
    return select(stored, as_shown(stored), exposure.is_shown != 0u);
}

@fragment
fn average(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let pixel = vec2u(position.xy);
    let is_shown = exposure.is_shown != 0u;
    let stored = textureLoad(source, pixel, 0);
    var sum = select(stored, to_light(as_shown(stored)), is_shown) * exposure.weight / f32(exposure.sample_count);
    if exposure.sample > 0u {
        sum += textureLoad(earlier, pixel, 0);
    }
    let is_last = exposure.sample + 1u == exposure.sample_count;
    return select(sum, from_light(sum), is_shown && is_last);
}

fn texel_at(place: vec2f) -> vec4f {
    let last = vec2f(textureDimensions(source)) - 1.0;
    let stored = textureLoad(source, vec2u(clamp(place, vec2f(), last)), 0);
    return select(stored, clamped(stored), exposure.is_shown != 0u);
}

// No sampler is used, because not every device can filter every format.
fn bilinear(place: vec2f) -> vec4f {
    let corner = floor(place - 0.5);
    let share = place - 0.5 - corner;
    let below = mix(texel_at(corner), texel_at(corner + vec2f(1.0, 0.0)), share.x);
    let above = mix(texel_at(corner + vec2f(0.0, 1.0)), texel_at(corner + 1.0), share.x);
    return mix(below, above, share.y);
}

// This scales the source to its place in the file, and leaves the rest clear.
@fragment
fn fit(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let pixel = floor(position.xy) - exposure.fitted.xy;
    if any(pixel < vec2f()) || any(pixel >= exposure.fitted.zw) {
        return vec4f();
    }
    let texels_per_pixel = vec2f(textureDimensions(source)) / exposure.fitted.zw;
    let taps = min(ceil(texels_per_pixel), vec2f(MAX_TAPS));
    var sum = vec4f();
    for (var y = 0.5; y < taps.y; y += 1.0) {
        for (var x = 0.5; x < taps.x; x += 1.0) {
            sum += bilinear((pixel + vec2f(x, y) / taps) * texels_per_pixel);
        }
    }
    return sum / (taps.x * taps.y);
}
