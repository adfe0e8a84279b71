// The discs add up to more light than a screen can show, so the highlights are rolled off.

var discs: texture_2d<f32>;

fn mainImage(pixel: vec2f) -> vec4f {
    let uv = pixel / iResolution.xy;
    let night = vec3f(0.004, 0.005, 0.022) * (1.5 - 1.6 * length(uv - 0.5));
    let light = night + textureSample(discs, discsSampler, uv).rgb;
    return vec4f(pow(1.0 - exp(-light), vec3f(1.0 / 1.9)), 1.0);
}
