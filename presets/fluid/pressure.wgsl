// The second round of averaging. The first left the outflow in y.
var pressure_rough: texture_2d<f32>;

fn guess(p: vec2f) -> vec2f {
    return at(pressure_rough, pressure_roughSampler, p).xy;
}

fn mainImage(pixel: vec2f) -> vec4f {
    let p = place(pixel);
    let around = guess(p + DX).x + guess(p - DX).x + guess(p + DY).x + guess(p - DY).x;
    return vec4f((around - guess(p).y) / 4.0, 0.0, 0.0, 1.0);
}
