// Any pass reads a storage texture by its name.

var<uniform> glow: vec3f = vec3f(1.0, 0.42, 0.07); // color
var<uniform> haze: vec3f = vec3f(0.02, 0.14, 0.24); // color

var smell: texture_2d<f32>;

fn mainImage(pixel: vec2f) -> vec4f {
    let scale = max(iResolution.x / WORLD.x, iResolution.y / WORLD.y);
    let scent = textureSample(smell, smellSampler, 0.5 + (pixel - 0.5 * iResolution.xy) / scale / WORLD).r;
    let vein = smoothstep(3.0, 22.0, scent);
    return vec4f(1.0 - exp(-mix(haze * sqrt(scent) / 1.5, glow * scent / 14.0, vein)), 1.0);
}
