// A shader is a function that runs once for every pixel and returns
// its colour. Drag any number below, or change it and save.

// A uniform becomes a control. Its comment is the range and the tip.
uniform float speed = 1.0; // 0..5 how fast the hills roll by
uniform int layers = 6;    // 1..10 how many rows of hills
uniform vec3 sunset = vec3(1.0, 0.55, 0.38); // color

void mainImage(out vec4 color, in vec2 pixel) {
    // iResolution is the picture's size. This puts (0, 0) in the
    // middle, with y from -0.5 at the bottom to 0.5 at the top.
    vec2 p = (pixel - 0.5 * iResolution.xy) / iResolution.y;
    float onePixel = 1.0 / iResolution.y;

    // A colour is red, green and blue, each from 0 to 1. mix() blends
    // two, and smoothstep(a, b, x) goes 0 to 1 as x goes a to b.
    vec3 dusk = vec3(0.3, 0.24, 0.52);
    vec3 picture = mix(sunset, dusk, smoothstep(-0.05, 0.65, p.y));

    // A circle is every point near a centre. First a glow, then a disc.
    float fromSun = distance(p, vec2(0.16, 0.14));
    picture += vec3(0.5, 0.38, 0.15) * exp(-4.5 * fromSun);
    float outside = smoothstep(0.0, 2.0 * onePixel, fromSun - 0.11);
    picture = mix(vec3(1.0, 0.96, 0.82), picture, outside);

    // Paint the hills from back to front.
    for (int i = 0; i < layers; i++) {
        float near = float(i + 1) / float(layers);

        // iTime counts seconds. Nearer hills slide by faster.
        float slide = iTime * speed * 0.4 * near + 8.7 * float(i);
        float x = p.x * (6.0 - 3.0 * near) + slide;

        // A big wave plus a small one makes a skyline.
        float waves = 0.05 * sin(x) + 0.018 * sin(2.3 * x + 1.0);
        float depth = 0.13 - 0.5 * near + waves - p.y;

        // Far hills take the sky's colour, and mist lies in valleys.
        vec3 hill = mix(sunset, dusk, 0.2 + 0.8 * near);
        hill = mix(hill, vec3(0.05, 0.05, 0.16), near * near);
        float mist = 0.4 * (1.1 - near) * smoothstep(0.0, 0.16, depth);
        float inside = smoothstep(-onePixel, onePixel, depth);
        picture = mix(picture, mix(hill, sunset, mist), inside);
    }

    // The fourth number is alpha.
    color = vec4(picture, 1.0);
}
