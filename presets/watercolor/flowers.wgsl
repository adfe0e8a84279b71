// The sheet opens with a few flowers on it, and more are painted until the pointer first moves. This pass holds what
// is laid in one step: rgb is how much light the pigment takes, and alpha is how wet it leaves the paper.
#include "noise.wgsl"

override garden: bool = true; // paints flowers until the pointer moves

const FIRST_FLOWERS = 7;
const STROKES = 9;       // A flower is a stem, two leaves, five petals and a heart.
const STROKE_STEPS = 26;

// Returns how much of `p` a stroke covers once it is `done`, from 0 to 1. The brush lands, presses down and lifts.
fn dab(p: vec2f, start: vec2f, end: vec2f, width: f32, bow: f32, done: vec2f) -> f32 {
    let line = end - start;
    let along = dot(p - start, line) / dot(line, line);
    let across = dot(p - start, normalize(vec2f(-line.y, line.x))) - 4.0 * bow * along * (1.0 - along);
    let pressure = sqrt(max(sin(3.1416 * pow(saturate(along), 1.4)), 0.0));
    let cover = smoothstep(0.0, 0.003, width * pressure - abs(across) - 0.0005);
    // Only the stretch that the brush passed during this step is laid.
    let reached = smoothstep(vec2f(0.0), vec2f(0.3), 1.3 * done - along);
    return cover * (reached.y - reached.x) * mix(1.25, 0.6, saturate(along));
}

fn stroke(p: vec2f, number: i32, done: vec2f) -> vec4f {
    let flower = f32(number / STROKES);
    let part = number % STROKES;
    let chance = random(vec2f(f32(number), 5.0));
    let size = mix(0.11, 0.17, random(vec2f(flower, 1.0)));

    // Steps of the golden ratio put each flower in the widest gap that is left.
    let room = 0.5 * iResolution.xy / min(iResolution.x, iResolution.y);
    let place = fract(vec2f(0.5, 0.8) + flower * vec2f(0.618034, 0.732051));
    let head = vec2f((2.0 * place.x - 1.0) * (room.x - 0.17), mix(-0.3, 0.66, place.y) * room.y);
    let root = vec2f(0.7 * head.x, -room.y - 0.05);

    var petals = array(vec3f(0.02, 1.25, 0.95), vec3f(0.0, 0.5, 1.5), vec3f(1.1, 0.62, 0.0), vec3f(0.1, 1.15, 0.35));
    var pigment = mix(vec3f(0.95, 0.36, 1.1), vec3f(1.3, 0.45, 0.55), chance);
    var cover = 0.0;
    if (part == 0) {
        cover = dab(p, head - vec2f(0.0, 0.3 * size), root, 0.008, 0.05 * (chance - 0.5), done);
    } else if (part < 3) {
        let fork = mix(root, head, 0.15 + 0.25 * chance);
        let side = 2.0 * f32(part) - 3.0;
        cover = 0.75 * dab(p, fork, fork + size * vec2f(side * (0.6 + 0.5 * chance), 1.3), 0.022, 0.025 * side, done);
    } else if (part < 8) {
        let angle = 1.2566 * f32(part) + 0.45 * chance + flower;
        let tip = head + size * mix(0.85, 1.1, chance) * vec2f(cos(angle), 0.85 * sin(angle));
        pigment = mix(petals[i32(flower) % 4], petals[(i32(flower) + 3) % 4], 0.3 * chance);
        cover = 0.72 * dab(p, head, tip, 0.42 * size, 0.012, done);
    } else {
        pigment = vec3f(0.5, 0.7, 0.9);
        cover = dab(p, head - 0.11 * size, head + 0.11 * size, 0.15 * size, 0.0, done);
    }
    // Petals are laid wet, so they run a little. Stems are nearly dry.
    return vec4f(cover * pigment, select(0.1, 0.5, part >= 3) * smoothstep(0.0, 0.05, cover));
}

fn mainImage(pixel: vec2f) -> vec4f {
    let is_touched = any(iPointer.xy != vec2f(0.0));
    if (!garden || (is_touched && iFrame > 0)) {
        return vec4f(0.0);
    }
    var p = (pixel - 0.5 * iResolution.xy) / min(iResolution.x, iResolution.y);
    p += 0.016 * (vec2f(noise(p * 19.0), noise(p * 19.0 + 40.0)) - 0.5);

    if (iFrame > 0) {
        let step = f32((iFrame - 1) % STROKE_STEPS);
        let done = vec2f(step, step + 1.0) / f32(STROKE_STEPS);
        return stroke(p, FIRST_FLOWERS * STROKES + (iFrame - 1) / STROKE_STEPS, done);
    }
    var laid = vec4f(0.0);
    for (var number = 0; number < FIRST_FLOWERS * STROKES; number++) {
        let next = stroke(p, number, vec2f(0.0, 1.0));
        laid = vec4f(laid.rgb + next.rgb, max(laid.a, next.a));
    }
    return laid;
}
