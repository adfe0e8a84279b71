// Wet paint. Change a number and save: the picture keeps going.
//
// This pass reads its own last frame, iPrev, so whatever it draws stays.
// rgb is the light that gets through the paint, and alpha is how dry it is.
#include "pigments.wgsl"

var sheet: texture_2d<f32>;

// Each of these is a control in the window.
override line_strength: f32 = 0.5;    // 0..1 how much paint the brush leaves
override color_speed: f32 = 0.9;      // 0..4 pigments a second
override bleed_speed: f32 = 0.2;      // 0..0.6 how fast wet paint spreads
override bleed_threshold: f32 = 0.35; // 0.05..1 how hard the paper holds water back
override fade_speed: f32 = 0.001;     // 0..0.2 how fast the paper clears

// The paintbox, in an order where neighbours mix cleanly.
fn pigment(t: f32) -> vec3f {
    var pans = array(ROSE, CORAL, GOLD, TEAL, BLUE, VIOLET);
    let i = u32(t);
    return mix(pans[i % 6u], pans[(i + 1u) % 6u], fract(t));
}

fn previous(pixel: vec2f) -> vec4f {
    return textureSampleLevel(iPrev, iPrevSampler, pixel / iResolution.xy, 0.0);
}

fn mainImage(pixel: vec2f) -> vec4f {
    let uv = pixel / iResolution.xy;
    let side = min(iResolution.x, iResolution.y);
    let paper = textureLoad(sheet, vec2i(pixel), 0);
    let thirst = paper.a;

    // Delete this to start from a blank sheet.
    if (iFrame == 0) {
        return vec4f(paper.rgb, 1.0);
    }

    // Look four ways, further where the paper is thirsty. The cross turns on every
    // step, so that puddles grow round rather than square.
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
    let tint = pow(pigment(iTime * color_speed), vec3f(0.3 + 1.6 * thirst));
    color = mix(color, mix(min(color, tint), tint, 0.15), line_strength * brush * brush);
    wet = max(wet, brush);

    // Adding light, rather than multiplying, brings the paper all the way back.
    color = min(color + fade_speed * iTimeDelta, vec3f(1.0));
    return vec4f(color, 1.0 - wet);
}
