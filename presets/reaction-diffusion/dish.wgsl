// The Gray-Scott model. Red is food, and green is something that eats food to
// make more of itself. Both spread, but food spreads faster: that is all it
// takes to get spots, stripes and coral.

override feed: f32 = 0.04; // 0.02..0.07 how fast food is added
override kill: f32 = 0.06; // 0.055..0.068 how fast the eater dies
override vary: f32 = 0.5;  // 0..1 how much the pattern changes toward the rim

fn previous(pixel: vec2f) -> vec2f {
    return textureSampleLevel(iPrev, iPrevSampler, pixel / iResolution.xy, 0.0).rg;
}

fn mainImage(pixel: vec2f) -> vec4f {
    let p = pixel / iResolution.xy - 0.5;
    let r = length(p);

    // Start with wavy, broken rings of the eater.
    if (iFrame == 0) {
        let angle = atan2(p.y, p.x + 0.0001);
        let seed = smoothstep(0.5, 0.8, sin(85.0 * r + 1.4 * sin(7.0 * angle + 9.0 * r))) * step(r, 0.36);
        return vec4f(1.0 - 0.6 * seed, 0.3 * seed, 0.0, 1.0);
    }

    // A sample at a texel's corner averages four texels, so four of them cover 3x3.
    let here = previous(pixel);
    let around = (previous(pixel + 0.5) + previous(pixel - 0.5)
                + previous(pixel + vec2f(0.5, -0.5)) + previous(pixel - vec2f(0.5, -0.5))) / 4.0;

    // A slow tide in the death rate keeps the pattern from ever settling.
    let death = kill + vary * (0.014 * r - 0.002 + 0.002 * sin(0.4 * iTime - 12.0 * r));
    let eaten = here.r * here.g * here.g;
    let change = vec2f(0.42, 0.21) * (around - here)
               + vec2f(feed * (1.0 - here.r) - eaten, eaten - (feed + death) * here.g);
    var next = here + 2.0 * change;

    // The dish covers the window, whose shape iTrail shares. The trail's middle
    // wipes the dish, and its fringe sows it again.
    let window = vec2f(textureDimensions(iTrail));
    let touch = textureSampleLevel(iTrail, iTrailSampler, p * max(window.x, window.y) / window + 0.5, 0.0).r;
    next = mix(next, select(vec2f(0.45, 0.28), vec2f(1.0, 0.0), touch > 0.6), 0.12 * smoothstep(0.05, 0.3, touch));

    return vec4f(saturate(next), 0.0, 1.0);
}
