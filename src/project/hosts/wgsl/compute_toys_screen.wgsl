// `screen` holds linear light, top row first.
var screen: texture_2d<f32>;

fn mainImage(pixel: vec2f) -> vec4f {
    let light = saturate(textureLoad(screen, vec2i(vec2f(pixel.x, iResolution.y - pixel.y)), 0).rgb);
    return vec4f(select(1.055 * pow(light, vec3f(1.0 / 2.4)) - 0.055, 12.92 * light, light <= vec3f(0.0031308)), 1.0);
}
