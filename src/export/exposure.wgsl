struct Exposure {
    across: u32,
    samples: u32,
    sample: u32,
    // Values are taken as a screen shows them, and not as they are stored.
    is_shown: u32,
    keeps_alpha: u32,
    is_premultiplied: u32,
}

@group(0) @binding(0) var<uniform> exposure: Exposure;
@group(0) @binding(1) var source: texture_2d<f32>;
@group(0) @binding(2) var earlier: texture_2d<f32>;

fn as_shown(stored: vec4f) -> vec4f {
    // By bits, because a compiler may assume that floats are finite.
    let value = select(saturate(stored), vec4f(), (bitcast<vec4u>(stored) & vec4u(0x7fffffffu)) > vec4u(0x7f800000u));
    if exposure.keeps_alpha == 0u {
        return vec4f(value.rgb, 1.0);
    }
    return vec4f(saturate(value.rgb / select(1.0, value.a, exposure.is_premultiplied != 0u && value.a > 0.0)), value.a);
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

// Not a branch of `average`, since a software driver pays for the branches that it does not take.
@fragment
fn take_one(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let stored = textureLoad(source, vec2u(position.xy), 0);
    return select(stored, as_shown(stored), exposure.is_shown != 0u);
}

@fragment
fn average(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let pixel = vec2u(position.xy);
    let is_shown = exposure.is_shown != 0u;
    let each_pixel = exposure.across * exposure.across;
    var sum = vec4f();
    if exposure.sample > 0u {
        sum = textureLoad(earlier, pixel, 0);
    }
    for (var index = 0u; index < each_pixel; index++) {
        let stored = textureLoad(source, pixel * exposure.across + vec2u(index % exposure.across, index / exposure.across), 0);
        sum += select(stored, to_light(as_shown(stored)), is_shown) / f32(each_pixel * exposure.samples);
    }
    return select(sum, from_light(sum), is_shown && exposure.sample + 1u == exposure.samples);
}
