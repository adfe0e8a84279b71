// Pressure pushes from high to low. What is left of the flow can only go round.
var advect: texture_2d<f32>;
var pressure: texture_2d<f32>;

fn flow(p: vec2f) -> vec2f {
    return at(advect, advectSampler, p).xy;
}

fn push(p: vec2f) -> f32 {
    return at(pressure, pressureSampler, p).x;
}

fn mainImage(pixel: vec2f) -> vec4f {
    let p = place(pixel);
    var v = flow(p) - 0.5 * vec2f(push(p + DX) - push(p - DX), push(p + DY) - push(p - DY));

    // Nothing flows through the walls.
    v *= smoothstep(vec2f(0.0), vec2f(2.0 * CELL), 0.5 * extent() - abs(p));

    let spin = 0.5 * (flow(p + DX).y - flow(p - DX).y - flow(p + DY).x + flow(p - DY).x);
    return vec4f(v, spin, 1.0);
}
