// iTrail is a grey texture of where the pointer has been, and needs no
// declaration. Here it sets the size and colour of a wall of dots.

override rows: f32 = 40.0;  // 10..120 dots along the shorter side
override glow: f32 = 0.4;   // 0..1 light between the dots
override raw: bool = false; // show iTrail itself

fn trail(pixel: vec2f) -> f32 {
    return textureSampleLevel(iTrail, iTrailSampler, pixel / iResolution.xy, 0.0).r;
}

// From cold to white hot.
fn heat(t: f32) -> vec3f {
    var color = mix(vec3f(0.16, 0.22, 0.55), vec3f(0.55, 0.22, 0.9), smoothstep(0.0, 0.3, t));
    color = mix(color, vec3f(1.0, 0.28, 0.45), smoothstep(0.25, 0.6, t));
    color = mix(color, vec3f(1.0, 0.68, 0.3), smoothstep(0.55, 0.85, t));
    return mix(color, vec3f(1.0, 0.96, 0.8), smoothstep(0.82, 1.0, t));
}

fn mainImage(pixel: vec2f) -> vec4f {
    let here = trail(pixel);
    if (raw) {
        return vec4f(vec3f(here), 1.0);
    }

    // Read the trail at the middle of each cell, so that its dot stays round.
    let side = min(iResolution.x, iResolution.y);
    let spacing = side / rows;
    let centre = (floor(pixel / spacing) + 0.5) * spacing;

    // A slow swell keeps the wall alive while the pointer rests.
    let p = centre / side;
    let swell = 0.5 + 0.5 * sin(5.0 * p.x + 2.0 * sin(4.0 * p.y + 0.6 * iTime) - 1.4 * iTime);
    let level = max(trail(centre), 0.1 * swell * swell);

    let radius = spacing * mix(0.07, 0.46, sqrt(level));
    let disc = saturate(radius - distance(pixel, centre) + 0.5);
    let ground = vec3f(0.03, 0.03, 0.08) + glow * here * heat(0.65 * here);
    return vec4f(mix(ground, heat(level), disc), 1.0);
}
