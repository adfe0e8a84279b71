// Any pass reads a storage texture by its name.

var<uniform> glow: vec3f = vec3f(1.0, 0.5, 0.14); // color
var<uniform> haze: vec3f = vec3f(0.05, 0.16, 0.3); // color

var smell: texture_2d<f32>;

fn mainImage(pixel: vec2f) -> vec4f {
    let scale = max(iResolution.x / WORLD.x, iResolution.y / WORLD.y);
    let scent = textureSample(smell, smellSampler, 0.5 + (pixel - 0.5 * iResolution.xy) / scale / WORLD).r;
    return vec4f(1.0 - exp(-glow * scent * scent / 900.0 - haze * sqrt(scent) / 2.0), 1.0);
}
