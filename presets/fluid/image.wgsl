// The picture: colours the three inks, and lights them as if they had thickness.
var dye: texture_2d<f32>;

var<uniform> first: vec3f = vec3f(1.0, 0.13, 0.32);  // color
var<uniform> second: vec3f = vec3f(1.0, 0.58, 0.12); // color
var<uniform> third: vec3f = vec3f(0.06, 0.5, 1.0);   // color
override relief: f32 = 1.0; // 0..3 how solid the ink looks

fn mainImage(pixel: vec2f) -> vec4f {
    let p = place(pixel);
    let ink = at(dye, dyeSampler, p).rgb;

    // Brighter where there is less ink toward the lamp.
    let toward = at(dye, dyeSampler, p + vec2f(-0.004, 0.005)).rgb;
    let slope = dot(ink - toward, vec3f(1.0)) / (dot(ink + toward, vec3f(0.5)) + 0.15);
    let lamp = clamp(1.0 + 1.3 * relief * slope, 0.3, 2.5);

    let light = vec3f(0.015, 0.02, 0.05) + 2.2 * lamp * (mat3x3f(first, second, third) * ink);
    return vec4f(1.0 - exp(-light), 1.0);
}
