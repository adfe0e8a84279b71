// The picture: treats the eater as a height, and lights it like glazed clay.
var dish: texture_2d<f32>;

var<uniform> inner: vec3f = vec3f(1.0, 0.4, 0.36);  // color
var<uniform> outer: vec3f = vec3f(1.0, 0.78, 0.42); // color
var<uniform> water: vec3f = vec3f(0.03, 0.24, 0.32); // color
override relief: f32 = 1.0; // 0..3 how steep the ridges are

fn sample(uv: vec2f) -> vec2f {
    return textureSample(dish, dishSampler, uv).rg;
}

fn mainImage(pixel: vec2f) -> vec4f {
    let p = (pixel - 0.5 * iResolution.xy) / max(iResolution.x, iResolution.y);
    let uv = p + 0.5;

    // Four samples give both a slope and a height that hides the texels.
    let e = 0.55 / f32(textureDimensions(dish).x);
    let left = sample(uv - vec2f(e, 0.0)).g;
    let right = sample(uv + vec2f(e, 0.0)).g;
    let down = sample(uv - vec2f(0.0, e)).g;
    let up = sample(uv + vec2f(0.0, e)).g;
    let height = (left + right + down + up) / 4.0;
    let normal = normalize(vec3f(7.0 * relief * vec2f(left - right, down - up), 1.0));

    let lamp = max(dot(normal, vec3f(-0.45, 0.55, 0.7)), 0.0);
    let gloss = pow(max(dot(normal, vec3f(-0.244, 0.298, 0.923)), 0.001), 30.0);
    let coral = mix(inner, outer, smoothstep(0.05, 0.45, length(p))) * (0.4 + 0.75 * lamp) + 0.3 * gloss;

    // The water is darker where a ridge stands between it and the lamp.
    let shadow = smoothstep(0.03, 0.28, sample(uv + vec2f(-0.005, 0.006)).g);
    let ground = water * (1.25 - length(p)) * (1.0 - 0.65 * shadow);
    // The slope across one pixel smooths the edge. `fwidth` would give a coarser one on some cards than on others.
    let slope = (abs(left - right) + abs(down - up)) / (2.0 * e);
    let rim = max(slope / max(iResolution.x, iResolution.y), 0.003);
    return vec4f(mix(ground, coral, smoothstep(0.17 - rim, 0.17 + rim, height)), 1.0);
}
