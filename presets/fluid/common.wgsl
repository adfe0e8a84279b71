// This file comes first in every WGSL pass.
//
// Positions are measured from the middle, in lengths of the shorter side, and
// velocities in those lengths a second. So targets of different sizes agree.

const CELL = 1.0 / 72.0; // the distance to a neighbour
const DX = vec2f(CELL, 0.0);
const DY = vec2f(0.0, CELL);

fn extent() -> vec2f {
    return iResolution.xy / min(iResolution.x, iResolution.y);
}

fn place(pixel: vec2f) -> vec2f {
    return (pixel / iResolution.xy - 0.5) * extent();
}

fn at(field: texture_2d<f32>, how: sampler, p: vec2f) -> vec4f {
    return textureSampleLevel(field, how, p / extent() + 0.5, 0.0);
}

// 1 at the centre, and falling away past the radius.
fn blob(p: vec2f, centre: vec2f, radius: f32) -> f32 {
    return exp(-dot(p - centre, p - centre) / (radius * radius));
}

// Three jets wander about, to keep the tank alive. xy is the place, and zw the aim.
fn jet(i: i32) -> vec4f {
    let angle = 2.094 * f32(i) + 0.4 * iTime + 0.4;
    let aim = angle + 2.7 + 0.7 * sin(1.3 * iTime + 2.0 * f32(i));
    return vec4f(0.33 * extent() * vec2f(cos(angle), sin(angle)), cos(aim), sin(aim));
}

// The pointer's velocity, capped so that a flick cannot blow the tank up.
fn stir() -> vec2f {
    let v = iPointer.zw / min(iResolution.x, iResolution.y);
    return v / max(1.0, length(v) / 2.5);
}
