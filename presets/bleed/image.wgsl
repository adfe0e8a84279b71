// The picture: the paint, with dark rims where it dried, on rough paper.

var paint: texture_2d<f32>;
var paper: texture_2d<f32>;

override edges: f32 = 0.6;       // 0..1 how dark a dried edge gets
override granulation: f32 = 0.5; // 0..1 how much pigment settles in the dips

// Returns how much of red, green and blue the pigment absorbs.
fn density(uv: vec2f) -> vec3f {
    return -log(clamp(textureSample(paint, paintSampler, uv).rgb, vec3f(0.02), vec3f(1.0)));
}

fn mainImage(pixel: vec2f) -> vec4f {
    let sheet = textureSample(paper, paperSampler, pixel / iResolution.xy);
    let slope = textureSample(paper, paperSampler, pixel / iResolution.xy + span(0.002)).a - sheet.a;
    let uv = pixel / iResolution.xy + span(0.004) * vec2f(sheet.a, slope);

    let r = span(0.004);
    let palest = min(min(density(uv + r), density(uv - r)), min(density(uv + vec2f(r.x, -r.y)), density(uv - vec2f(r.x, -r.y))));
    var ink = density(uv);
    ink += 1.2 * edges * clamp(ink - palest, vec3f(0.0), vec3f(0.3));
    ink *= 1.0 + 0.35 * sheet.x - 0.7 * granulation * sheet.a;
    return vec4f(vec3f(0.995, 0.985, 0.96) * (1.0 + 0.05 * slope) * exp(-ink), 1.0);
}
