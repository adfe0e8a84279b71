// A file with no entry point is a library for #include.

// A repeatable number from 0 to 1 for each grid cell. Integer arithmetic gives
// the same answer on every GPU.
fn random(cell: vec2f) -> f32 {
    let c = vec2u(vec2i(cell));
    var h = c.x * 0x6d2b91a7u + c.y * 0x3c8f5e93u + 0x51c7u;
    h = (h ^ (h >> 15u)) * 0x5a1fd36bu;
    h = (h ^ (h >> 14u)) * 0x72e94c35u;
    return f32(h >> 8u) / 16777216.0;
}

// Smooth hills: a blend of the four nearest cells' numbers.
fn noise(p: vec2f) -> f32 {
    let cell = floor(p);
    let t = smoothstep(vec2f(0.0), vec2f(1.0), p - cell);
    let below = mix(random(cell), random(cell + vec2f(1.0, 0.0)), t.x);
    let above = mix(random(cell + vec2f(0.0, 1.0)), random(cell + 1.0), t.x);
    return mix(below, above, t.y);
}

// Four layers of hills, each finer and turned by half a radian. Squaring leaves
// a few thirsty patches in mostly tight paper. The average is about 0.3.
fn fibres(position: vec2f) -> f32 {
    var p = position;
    var weight = 0.45;
    var sum = 0.0;
    for (var i = 0; i < 4; i++) {
        let n = noise(p);
        sum += weight * n * n;
        p = mat2x2f(0.878, 0.479, -0.479, 0.878) * p * 2.1 + 7.3;
        weight *= 0.62;
    }
    return sum;
}
