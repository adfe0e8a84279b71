// The picture: the paint, laid on rough paper. Nothing here feeds back, so the
// paper can change without disturbing the painting.
#include "noise.wgsl"

var paint: texture_2d<f32>;

var<uniform> paper: vec3f = vec3f(0.995, 0.988, 0.972); // color
override tooth: f32 = 0.5;       // 0..1 how rough the paper is
override granulation: f32 = 0.5; // 0..1 how much pigment settles in the dips
override edges: f32 = 0.6;       // 0..1 how dark a dried edge gets

// The paper's height, from -0.5 to 0.5: two sizes of bump, turned so that their
// grids do not line up.
fn height(p: vec2f) -> f32 {
    return 0.55 * noise(mat2x2f(0.94, 0.34, -0.34, 0.94) * p * 115.0)
         + 0.45 * noise(mat2x2f(0.87, -0.5, 0.5, 0.87) * p * 230.0) - 0.5;
}

// How much of red, green and blue the pigment absorbs.
fn density(uv: vec2f) -> vec3f {
    return -log(clamp(textureSample(paint, paintSampler, uv).rgb, vec3f(0.02), vec3f(1.0)));
}

fn mainImage(pixel: vec2f) -> vec4f {
    let side = min(iResolution.x, iResolution.y);
    let p = (pixel - 0.5 * iResolution.xy) / side;
    let unit = side / iResolution.xy;

    let bump = height(p);
    let slope = height(p + vec2f(0.002, -0.002)) - bump;
    let uv = pixel / iResolution.xy + 0.006 * tooth * vec2f(bump, slope) * unit;
    var ink = density(uv);
    let dry = textureSample(paint, paintSampler, uv).a;

    // A drying puddle carries pigment to its rim: darken where a neighbour is bare.
    let r = 0.0045 * unit;
    let palest = min(min(density(uv + r), density(uv - r)),
                     min(density(uv + vec2f(r.x, -r.y)), density(uv - vec2f(r.x, -r.y))));
    ink += 1.6 * edges * dry * max(ink - palest, vec3f(0.0));

    // Pigment gathers in the sheet's shallow buckles, and its grains in the dips.
    ink *= 0.82 + 0.35 * noise(p * 7.0 + 0.12 * bump);
    ink *= 1.0 - granulation * bump * mix(0.4, 1.2, dry);

    // A lamp at the top left picks out the tooth. Damp paper is a little darker.
    let lamp = 1.0 + 0.08 * tooth * slope - 0.03 * (1.0 - dry);
    return vec4f(paper * lamp * exp(-ink), 1.0);
}
