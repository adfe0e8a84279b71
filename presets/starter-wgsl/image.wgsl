// A shader is a function that runs once for every pixel and returns
// its colour. Drag any number below, or change it and save.

// An override becomes a control. Its comment is the range and the tip.
override speed: f32 = 1.0;  // 0..4 how fast the threads sway
override threads: i32 = 14; // 1..32 how many there are
override hue: f32 = 0.0;    // 0..1 a turn of the colour wheel

// A colour is red, green and blue, each from 0 to 1. Three waves that
// are out of step make a rainbow as t goes from 0 to 1.
fn rainbow(t: f32) -> vec3f {
    return 0.55 + 0.45 * cos(6.283 * t - vec3f(0.0, 2.1, 4.2));
}

fn mainImage(pixel: vec2f) -> vec4f {
    // iResolution is the picture's size. This puts (0, 0) in the
    // middle, with y from -0.5 at the bottom to 0.5 at the top.
    let p = (pixel - 0.5 * iResolution.xy) / iResolution.y;

    // iTime counts seconds. Anything that depends on it moves.
    let t = iTime * speed;

    // `let` names a value, and `var` makes one that can change.
    var light = vec3f(0.01, 0.012, 0.04);

    for (var i = 0; i < threads; i++) {
        // WGSL never converts a number for you, hence f32().
        let n = f32(i) / f32(threads);

        // A thread is a graph: a height for every x. Two waves make it
        // wander, and n shifts it a little from its neighbour.
        let height = 0.17 * sin(2.6 * p.x + 0.7 * t + 2.4 * n)
                   + 0.11 * sin(4.3 * p.x - 0.5 * t + 4.5 * n);

        // The nearer this pixel is to the thread, the more light it
        // gets. The second 0.002 keeps us from dividing by zero.
        let away = abs(p.y - height);
        let shine = 0.002 / (away + 0.002);

        // Light adds up, so the threads burn white where they cross.
        let tint = rainbow(hue + 0.52 + 0.42 * n + 0.12 * p.x);
        light += (tint * tint + 0.08) * shine * 28.0 / f32(threads);
    }

    // Ease bright values toward 1. The fourth number is alpha.
    return vec4f(1.0 - exp(-light), 1.0);
}
