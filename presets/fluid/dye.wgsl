// The ink, carried by the flow. It has finer detail, so its target is larger.
// Red, green and blue hold how much there is of each of three inks.
var velocity: texture_2d<f32>;

override fade: f32 = 0.2; // 0.1..2 how fast the ink clears

fn mainImage(pixel: vec2f) -> vec4f {
    let p = place(pixel);
    let upstream = p - at(velocity, velocitySampler, p).xy * iTimeDelta;
    var ink = at(iPrev, iPrevSampler, upstream).rgb * exp(-fade * iTimeDelta);

    // Each jet has its own ink, and the pointer cycles through all three.
    for (var i = 0; i < 3; i++) {
        ink[i] += 0.24 * blob(p, jet(i).xy, 0.028);
    }
    let mixture = max(cos(1.5 * iTime - vec3f(0.0, 2.094, 4.189)), vec3f(0.0));
    ink = mix(ink, 1.4 * mixture, 0.4 * min(length(stir()), 1.0) * blob(p, place(iPointer.xy), 0.035));

    // Start with some streaks in the tank.
    if (iFrame == 0) {
        let marble = 9.0 * p.y + 4.0 * p.x + 2.0 * sin(5.0 * p.x + 2.0 * sin(4.0 * p.y));
        ink = 0.7 * smoothstep(vec3f(0.6), vec3f(1.0), cos(marble - vec3f(0.0, 1.3, 2.6))) * blob(p, vec2f(0.0), 0.6);
    }
    return vec4f(min(ink, vec3f(2.0)), 1.0);
}
