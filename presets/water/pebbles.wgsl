// The bed, drawn once. Red, green and blue are its colour in the shade, and alpha is how squarely it faces the sun.

struct Ground {
    color: vec3f,
    height: f32,
    facing: f32,
    shade: f32,
}

fn stone_color(chance: vec3f) -> vec3f {
    var colors = array(vec3f(0.62, 0.55, 0.45), vec3f(0.16, 0.19, 0.22), vec3f(0.6, 0.26, 0.14),
                       vec3f(0.85, 0.82, 0.75), vec3f(0.33, 0.35, 0.33), vec3f(0.68, 0.48, 0.25));
    return colors[u32(5.99 * fract(17.0 * chance.z))] * mix(0.7, 1.1, chance.y);
}

// Scatters one size of stone over the ground, with at most one in each of `cells` by `cells` squares.
fn scatter(below: Ground, uv: vec2f, cells: f32, share: f32) -> Ground {
    var ground = below;
    let p = uv * cells;
    for (var i = 0; i < 9; i++) {
        let cell = floor(p) + vec2f(f32(i % 3 - 1), f32(i / 3 - 1));
        let chance = random((cell + cells) % cells + 7.0 * cells);
        let shape = random((cell + cells) % cells + 11.0 * cells);
        // The stones lie in drifts, with bare sand between.
        let drift = sin(TAU * cell.x / cells + 1.5 * sin(TAU * cell.y / cells)) * cos(TAU * cell.y / cells);
        if (shape.z > share * (1.0 + 0.9 * drift)) { continue; }

        let turn = mat2x2f(cos(TAU * shape.x), sin(TAU * shape.x), -sin(TAU * shape.x), cos(TAU * shape.x));
        let radius = mix(0.36, 0.6, shape.y);
        var local = turn * (p - cell - 0.25 - 0.5 * chance.xy) / (radius * vec2f(1.0, 0.72));
        local += 0.07 * sin(2.6 * local.yx + 20.0 * chance.xy);
        let reach = length(local);
        let dome = sqrt(max(1.0 - reach * reach, 0.0));
        let height = radius * (0.3 + dome) / cells;

        if (reach < 1.0 && height > ground.height) {
            let lean = local * turn;
            let vein = smoothstep(0.07, 0.02, abs(local.x + 0.3 * local.y * local.y - shape.y + 0.5)) * step(0.8, chance.x);
            let color = mix(stone_color(chance), vec3f(0.8), 0.7 * vein);
            ground = Ground(color, height, dot(normalize(vec3f(lean.x, 1.3 * dome, lean.y)), SUN), mix(0.35, 1.0, dome));
        } else if (height > 0.5 * ground.height) {
            ground.shade *= mix(0.35, 1.0, smoothstep(0.9, 1.5, reach));
        }
    }
    return ground;
}

fn mainImage(pixel: vec2f) -> vec4f {
    let uv = pixel / iResolution.xy;
    let ripple = sin(TAU * (22.0 * uv.y + 5.0 * uv.x) + 2.5 * sin(3.0 * TAU * uv.x) + 1.5 * sin(4.0 * TAU * uv.y));
    var ground = Ground(vec3f(0.72, 0.62, 0.44), 0.0, 0.66 + 0.13 * ripple, 1.0);
    ground = scatter(ground, uv, 70.0, 0.22);
    ground = scatter(ground, uv, 33.0, 0.36);
    ground = scatter(ground, uv, 15.0, 0.3);
    let speckle = mix(0.86, 1.1, random(pixel).x);
    return vec4f(ground.color * ground.shade * speckle, max(ground.facing, 0.0));
}
