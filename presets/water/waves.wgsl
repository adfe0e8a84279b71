// The surface is a sum of waves. Red and green are its slope, and blue is its height.

override wind: f32 = 1.0;  // 0..2 how steep the waves are
override speed: f32 = 0.5; // 0..2

fn mainImage(pixel: vec2f) -> vec4f {
    let place = TILE * pixel / iResolution.xy;
    var slope = vec2f(0.0);
    var height = 0.0;
    for (var i = 0; i < 30; i++) {
        let chance = random(vec2f(f32(i), 3.0));
        let angle = 2.39996 * f32(i) + chance.x;
        // Each wave fits the tile a whole number of times, so that the tile has no seam.
        let crests = round(2.6 * pow(1.07, f32(i)) * vec2f(cos(angle), sin(angle)));
        let wave = TAU * crests / TILE;
        let number = length(wave);

        // Long waves travel faster than short ones, as on real water.
        let phase = dot(wave, place) - speed * sqrt(2.0 * number) * iTime + TAU * chance.y;
        let size = 0.165 * wind * pow(number, -1.72);
        height += size * sin(phase);
        slope += size * wave * cos(phase);
    }
    return vec4f(slope, height, 1.0);
}
