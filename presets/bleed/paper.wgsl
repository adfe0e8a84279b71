// The sheet, which is drawn once. Red and green push the brush aside, blue is how thirsty the paper is, and alpha is
// the height of its tooth.

// Returns three repeatable numbers from -0.5 to 0.5 for a grid cell.
fn random(cell: vec2f) -> vec3f {
    let c = vec2u(vec2i(cell));
    var h = c.x * 0x6d2b91a7u + c.y * 0x3c8f5e93u + 0x51c7u;
    h = (h ^ (h >> 15u)) * 0x5a1fd36bu;
    h = (h ^ (h >> 14u)) * 0x72e94c35u;
    return vec3f(vec3u(h >> 22u, h >> 12u, h >> 2u) & vec3u(1023u)) / 1023.0 - 0.5;
}

fn noise(p: vec2f) -> vec3f {
    let cell = floor(p);
    let t = smoothstep(vec2f(0.0), vec2f(1.0), p - cell);
    let below = mix(random(cell), random(cell + vec2f(1.0, 0.0)), t.x);
    let above = mix(random(cell + vec2f(0.0, 1.0)), random(cell + 1.0), t.x);
    return mix(below, above, t.y);
}

fn mainImage(pixel: vec2f) -> vec4f {
    var p = 7.0 * pixel / min(iResolution.x, iResolution.y);
    var weight = 0.8;
    var fibres = vec3f(0.0);
    for (var i = 0; i < 4; i++) {
        fibres += weight * noise(p);
        p = mat2x2f(0.878, 0.479, -0.479, 0.878) * p * 2.2 + 7.3;
        weight *= 0.62;
    }
    return vec4f(fibres, 0.6 * noise(0.8 * p).x + 0.4 * noise(1.7 * p.yx).y);
}
