// Wet paint. Move the pointer to lay a stroke.
//
// This pass reads its own last frame, iPrev, so whatever it draws stays.
// rgb is the light that gets through the paint, and alpha is how dry it is.
#include "noise.wgsl"

var flowers: texture_2d<f32>;

override saturation: f32 = 0.7;       // 0..1 from grey to pure colour
override luminosity: f32 = 0.55;      // 0.1..0.9 from ink to a pale wash
override bleed_threshold: f32 = 0.35; // 0.05..1 how hard the paper holds water back
override bleed_speed: f32 = 0.2;      // 0..0.6 how fast wet paint spreads
override line_strength: f32 = 0.5;    // 0..1 how much paint the brush leaves
override fade_speed: f32 = 0.03;      // 0..0.5 how fast the paper clears

// A colour from hue (in degrees), saturation and luminosity. Red, green and
// blue follow one wave, a third of a turn apart.
fn pigment(hue: f32) -> vec3f {
    let wave = cos(radians(hue - vec3f(0.0, 120.0, 240.0)));
    let pure = clamp(1.2 * wave, vec3f(-1.0), vec3f(1.0));
    let color = luminosity + saturation * min(luminosity, 1.0 - luminosity) * pure;
    // No real pigment is as green as a screen.
    return max(color * vec3f(1.0, 0.88, 0.95), vec3f(0.02));
}

fn previous(pixel: vec2f) -> vec4f {
    return textureSampleLevel(iPrev, iPrevSampler, pixel / iResolution.xy, 0.0);
}

fn mainImage(pixel: vec2f) -> vec4f {
    let uv = pixel / iResolution.xy;
    let side = min(iResolution.x, iResolution.y);
    let p = (pixel - 0.5 * iResolution.xy) / side;

    // Look four ways, further where the paper is thirsty. The cross turns on every
    // step, so that puddles grow round rather than square.
    let thirst = fibres(p * 13.5);
    let angle = 0.6 * f32(iFrame % 8);
    let arm = 0.015 * thirst * side * vec2f(cos(angle), sin(angle));
    let here = previous(pixel);
    let left = previous(pixel - arm);
    let right = previous(pixel + arm);
    let down = previous(pixel - vec2f(-arm.y, arm.x));
    let up = previous(pixel + vec2f(-arm.y, arm.x));
    let darkest = min(min(left, right), min(down, up));
    let average = (left + right + down + up) / 4.0;

    // Water creeps in from the wettest side, losing some on the way, and dries.
    let toll = bleed_threshold * mix(0.7, 0.03, smoothstep(0.1, 0.45, thirst));
    var wet = 1.0 - here.a;
    wet += bleed_speed * max(1.0 - darkest.a - toll - wet, 0.0);
    wet = max(wet - 0.5 * iTimeDelta, 0.0);

    // Pigment only travels through water, and thins as it goes.
    let flow = bleed_speed * smoothstep(0.0, 0.06, wet);
    var color = mix(here.rgb, average.rgb, 0.3 * flow * wet);
    color = mix(color, min(color, mix(darkest.rgb, vec3f(1.0), 0.13)), flow);

    // iTrail is bright wherever the pointer has just been.
    let brush = smoothstep(0.3, 1.0, textureSampleLevel(iTrail, iTrailSampler, uv, 0.0).r);
    let tint = pow(pigment(170.0 + 100.0 * iTime), vec3f(0.3 + 1.6 * thirst));
    color = mix(color, mix(min(color, tint), tint, 0.15), line_strength * brush * brush);
    wet = max(wet, brush);

    // Layers of pigment multiply, like sheets of coloured glass.
    let petals = textureSampleLevel(flowers, flowersSampler, uv, 0.0);
    color *= exp(-petals.rgb);
    wet = max(wet, petals.a);

    // Adding light, rather than multiplying, brings the paper all the way back.
    color = min(color + fade_speed * iTimeDelta, vec3f(1.0));
    return vec4f(color, 1.0 - wet);
}
