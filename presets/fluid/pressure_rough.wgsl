// Pressure builds wherever more flows in than out. Finding it exactly takes many
// rounds of averaging, so start from the last step's answer and take just two.
var advect: texture_2d<f32>;
var pressure: texture_2d<f32>;

fn flow(p: vec2f) -> vec2f {
    return at(advect, advectSampler, p).xy;
}

fn guess(p: vec2f) -> f32 {
    return at(pressure, pressureSampler, p).x;
}

fn mainImage(pixel: vec2f) -> vec4f {
    let p = place(pixel);
    let outflow = 0.5 * (flow(p + DX).x - flow(p - DX).x + flow(p + DY).y - flow(p - DY).y);
    let around = guess(p + DX) + guess(p - DX) + guess(p + DY) + guess(p - DY);
    // Letting a little leak away keeps old pressure from sloshing about.
    return vec4f((0.997 * around - outflow) / 4.0, outflow, 0.0, 1.0);
}
