struct View {
    // The uv at the viewport's top left, and how far it runs.
    window: vec4f,
    channels: vec4f,
    black: f32,
    white: f32,
    // Zero for none, 1 for a wipe, 2 for the difference.
    comparison: u32,
    wipe: f32,
    marks_bad_values: u32,
    is_heat_map: u32,
}

// Mesa 22's software driver compiles a shader that branches on uniforms again for each draw, and never frees those.
@group(0) @binding(0) var<storage> view: View;
@group(0) @binding(1) var source: texture_2d<f32>;
@group(0) @binding(2) var other: texture_2d<f32>;

fn texel(image: texture_2d<f32>, uv: vec2f) -> vec4f {
    let size = textureDimensions(image);
    return textureLoad(image, min(vec2u(uv * vec2f(size)), size - 1u), 0);
}

// From night blue through red and amber to white.
fn heat(level: f32) -> vec3f {
    let t = saturate(level);
    return vec3f(smoothstep(0.0, 0.6, t), smoothstep(0.35, 0.95, t), 0.12 + 0.4 * sin(min(t * 6.0, 3.14)) + 0.8 * smoothstep(0.75, 1.0, t));
}

@fragment
fn inspect(@builtin(position) position: vec4f, @location(0) corner: vec2f) -> @location(0) vec4f {
    let uv = view.window.xy + corner * view.window.zw;
    var value = texel(source, uv);
    if view.comparison == 2u {
        value = abs(value - texel(other, uv));
    } else if view.comparison == 1u && uv.x > view.wipe {
        value = texel(other, uv);
    }

    // By bits, because a compiler may assume that floats are finite. A hidden channel's NaN must not spread.
    let shown = view.channels > vec4f();
    let bits = select(vec4u(), bitcast<vec4u>(value), shown);
    let magnitude = bits & vec4u(0x7fffffffu);
    let is_nan = magnitude > vec4u(0x7f800000u);
    let level = select(saturate((value - view.black) / (view.white - view.black)), vec4f(), is_nan | !shown);

    var color = level.rgb;
    if view.is_heat_map != 0u {
        color = heat(level.r);
    } else if dot(view.channels, vec4f(1.0)) == 1.0 {
        color = vec3f(dot(level, view.channels));
    } else if shown.a {
        let square = vec2u(position.xy) / 8u;
        color = mix(vec3f(0.3 + 0.15 * f32((square.x + square.y) & 1u)), color, select(saturate(value.a), 0.0, is_nan.a));
    }
    if view.marks_bad_values != 0u {
        color = vec3f(dot(color, vec3f(0.2126, 0.7152, 0.0722)));
        color = select(color, vec3f(0.0, 0.0, 1.0), any(bits > vec4u(0x80000000u)));
        color = select(color, vec3f(0.0, 1.0, 0.0), any(magnitude == vec4u(0x7f800000u)));
        color = select(color, vec3f(1.0, 0.0, 0.0), any(is_nan));
    }
    return vec4f(color, 1.0);
}
