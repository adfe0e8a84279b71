// Moves the flow along itself, and applies the forces.
var velocity: texture_2d<f32>;

override swirl: f32 = 6.0; // 0..20 how much small eddies are wound up
override drag: f32 = 0.35; // 0.05..3 how soon the flow comes to rest
override jets: f32 = 1.0;  // 0..2 the strength of the three jets

// xy is the velocity, and z is how fast it spins.
fn flow(p: vec2f) -> vec4f {
    return at(velocity, velocitySampler, p);
}

fn mainImage(pixel: vec2f) -> vec4f {
    let p = place(pixel);

    // Whatever is here now was a little upstream one step ago.
    let here = flow(p);
    var v = flow(p - here.xy * iTimeDelta).xy * exp(-drag * iTimeDelta);

    // A coarse grid smears eddies away. Push around each one to put them back.
    let inward = vec2f(abs(flow(p + DX).z) - abs(flow(p - DX).z), abs(flow(p + DY).z) - abs(flow(p - DY).z));
    v += swirl * iTimeDelta * here.z * vec2f(inward.y, -inward.x) / (length(inward) + 0.001);

    for (var i = 0; i < 3; i++) {
        v = mix(v, 0.8 * jet(i).zw, 0.25 * jets * blob(p, jet(i).xy, 0.05));
    }
    v = mix(v, stir(), 0.3 * min(length(stir()), 1.0) * blob(p, place(iPointer.xy), 0.07));

    // Start with a few broad whirls.
    if (iFrame == 0) {
        v = 0.25 * vec2f(sin(7.0 * p.y + 1.0), sin(6.0 * p.x));
    }
    return vec4f(clamp(v, vec2f(-3.0), vec2f(3.0)), 0.0, 1.0);
}
