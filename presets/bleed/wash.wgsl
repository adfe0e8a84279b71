// A painter sees a few flat tones where a camera sees many. This pass simplifies the picture to such washes.

var paper: texture_2d<f32>;

override brush: f32 = 0.012;   // 0.002..0.04 its width, as a share of the shorter side
override washes: f32 = 5.0;    // 2..12 layers from the palest to the darkest
override dilution: f32 = 0.45; // 0..1 how much water is in the paint

fn source(uv: vec2f) -> vec3f {
    let level = log2(0.25 * brush * iChannelResolution[0].y);
    return saturate(textureSampleLevel(iChannel0, iChannel0Sampler, on_source(uv), level).rgb);
}

fn mainImage(pixel: vec2f) -> vec4f {
    let sheet = textureSampleLevel(paper, paperSampler, pixel / iResolution.xy, 0.0);
    let uv = pixel / iResolution.xy + span(brush) * sheet.xy;

    // Only neighbours of a like colour are averaged, so detail goes and outlines stay.
    let middle = source(uv);
    var sum = vec4f(middle, 1.0);
    for (var i = 0; i < 12; i++) {
        let angle = 2.39996 * f32(i);
        let near = source(uv + span(brush) * sqrt(f32(i + 1) / 12.0) * vec2f(cos(angle), sin(angle)));
        sum += vec4f(near, 1.0) * exp(-30.0 * dot(near - middle, near - middle));
    }
    var color = sum.rgb / sum.a;

    // Each wash ends in a ragged edge of its own.
    let tone = dot(color, vec3f(0.3, 0.5, 0.2));
    let layers = washes * tone + 0.5 * sheet.z;
    let stepped = (floor(layers) + smoothstep(0.4, 0.6, fract(layers))) / washes;
    color = mix(vec3f(tone), color, 1.45) + 0.75 * (stepped - tone);
    color = pow(clamp(color, vec3f(0.03), vec3f(1.0)), vec3f(1.0 - 0.65 * dilution));

    // The painting stops short of the sheet's edge.
    let margin = (0.5 - abs(pixel / iResolution.xy - 0.5)) / span(1.0);
    return vec4f(mix(vec3f(1.0), color, smoothstep(0.02, 0.026, min(margin.x, margin.y) + 0.035 * sheet.z)), 1.0);
}
