// The sheet as you find it: rgb is the strokes already on it, and alpha is how
// thirsty the paper is. It does not read the time, so it is drawn only once.
#include "noise.wgsl"
#include "pigments.wgsl"

// How much pigment a stroke leaves at p. `along` runs from 0 to 1, and `across`
// is the distance from the stroke's spine. `rough` is two kinds of noise about 0.
fn stroke(p: vec2f, rough: vec2f, along: f32, across: f32, width: f32, seed: f32) -> f32 {
    // The brush lands, presses down and lifts away.
    let lift = 1.0 - 0.72 * smoothstep(0.45, 1.05, along);
    let radius = width * lift * (0.72 + 0.5 * noise(vec2f(along * 4.5, seed)));
    let ragged = rough.x;
    let outside = length(vec2f(1.6 * max(0.07 - along, 0.0), across)) - radius - 0.033 * ragged;
    var body = 1.0 - smoothstep(-0.002, 0.002, outside);

    // As it runs dry, its hairs part and skip over the paper.
    let hairs = noise(vec2f(along * 5.0 + seed, 6.5 * across / (width * lift)));
    let contact = 0.62 * hairs + 0.38 * noise(p * 150.0);
    body *= smoothstep(0.0, 0.09, contact - smoothstep(0.58, 1.06, along) + 0.05 - max(along - 1.0, 0.0));

    // Drops of water push pigment aside, into pale blooms with frilled rims.
    let water = noise(p * 4.2 + seed * 3.0) + 0.42 * rough.y;
    let inside = smoothstep(0.66, 0.685, water);
    let bloom = mix(0.85 + 0.4 * smoothstep(0.5, 0.68, water), 0.72 - 1.1 * (water - 0.66), inside);
    let pooled = 0.9 - 0.35 * clamp(across / width, -1.0, 1.0);

    // Where the paper was damp, the edge has feathered out.
    let damp = smoothstep(0.42, 0.8, noise(p * 3.1 + seed * 1.7)) * (1.0 - smoothstep(0.55, 0.8, along));
    let feather = 1.0 - smoothstep(-0.002 - 0.03 * damp, 0.002 + damp * (0.075 + 0.16 * ragged), outside);
    return 0.88 * mix(body, feather, sqrt(damp)) * pooled * bloom * (0.94 + 0.12 * hairs);
}

// Drops flicked off the brush: at most one in each grid cell.
fn spatter(p: vec2f, rough: f32, cells: f32, chance: f32) -> f32 {
    let cell = floor(p * cells);
    let centre = 0.3 + 0.4 * vec2f(random(cell + 31.0), random(cell + 57.0));
    let size = random(cell + 83.0);
    let radius = (0.05 + 0.2 * size * size) * (1.0 + 0.7 * rough);
    let edge = (distance(p * cells - cell, centre) - radius) / cells;
    return step(random(cell), chance) * (1.0 - smoothstep(-0.0015, 0.0015, edge)) * (1.0 - 0.5 * size);
}

// Layers of pigment multiply, like sheets of coloured glass.
fn mainImage(pixel: vec2f) -> vec4f {
    let side = min(iResolution.x, iResolution.y);
    let position = (pixel - 0.5 * iResolution.xy) / side;
    let thirst = fibres(position * 13.5);
    let p = position * max(1.0, 1.7 * side / iResolution.x);
    let rough = vec2f(thirst, fibres(p * 17.0 - 3.0)) - 0.3;
    let mingle = 0.25 * rough.x;

    var along = (p.x + 0.74) / 1.56;
    let warm = mix(mix(ROSE, CORAL, smoothstep(0.15, 0.5, along + mingle)), GOLD, smoothstep(0.42, 0.78, along + mingle));
    var spine = 0.06 + 0.17 * sin(along * 6.2 + 0.1) + 0.12 * along;
    var light = pow(warm, vec3f(stroke(p, rough, along, p.y - spine, 0.135, 3.0)));

    along = (0.74 - p.x) / 1.56;
    let cool = mix(mix(VIOLET, BLUE, smoothstep(-0.05, 0.25, along + mingle)), TEAL, smoothstep(0.25, 0.65, along + mingle));
    spine = -0.14 - 0.12 * sin(along * 6.4 + 0.2) - 0.13 * along;
    light *= pow(cool, vec3f(stroke(p, rough, along, p.y - spine, 0.115, 11.0)));

    light *= pow(ROSE, vec3f(spatter(p, rough.y, 15.0, 0.6 * step(distance(floor(p * 15.0), vec2f(0.0, 4.0)), 2.9))));
    light *= pow(BLUE, vec3f(spatter(p, rough.y, 19.0, 0.45 * step(distance(floor(p * 19.0), vec2f(-11.0, -3.0)), 2.5))));
    return vec4f(min(light, vec3f(1.0)), thirst);
}
