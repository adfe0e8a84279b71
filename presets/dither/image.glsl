// Each cell rounds up or down by a threshold of its own, so from a distance the cells average to the right tone.
uniform int palette = 0;      // 0=Dusk, 1=Ink, 2=Handheld, 3=Own colours
uniform int pattern = 0;      // 0=Crosshatch, 1=Scatter, 2=Dots
uniform float rows = 180.0;   // 40..720 cells along the shorter side
uniform int levels = 3;       // 2..8 of red, green and blue, with its own colours
uniform float lightness = 0.0; // -1..1

// Returns the cell's threshold, from 0 to 1.
float threshold(ivec2 cell) {
    if (pattern == 1) return fract(dot(vec2(cell), vec2(0.7548777, 0.5698403)));
    if (pattern == 2) return 0.5 + 0.24 * (cos(0.7854 * float(cell.x + cell.y)) + cos(0.7854 * float(cell.x - cell.y)));
    // Bayer's order puts each next cell as far as it can from those before it.
    int rank = 0;
    for (int bit = 0; bit < 3; bit++) {
        ivec2 corner = (cell >> bit) & 1;
        rank = 4 * rank + 2 * (corner.x ^ corner.y) + corner.y;
    }
    return (float(rank) + 0.5) / 64.0;
}

vec3 ink(float tone, float cut) {
    vec3 dusk[6] = vec3[](vec3(0.05, 0.04, 0.14), vec3(0.18, 0.14, 0.38), vec3(0.5, 0.22, 0.5),
                          vec3(0.89, 0.38, 0.42), vec3(1.0, 0.68, 0.42), vec3(1.0, 0.95, 0.78));
    vec3 handheld[4] = vec3[](vec3(0.06, 0.16, 0.12), vec3(0.2, 0.4, 0.26), vec3(0.55, 0.68, 0.3), vec3(0.86, 0.93, 0.66));
    if (palette == 0) return dusk[min(int(5.0 * tone + cut), 5)];
    if (palette == 2) return handheld[min(int(3.0 * tone + cut), 3)];
    return tone + cut < 1.0 ? vec3(0.08, 0.08, 0.1) : vec3(0.95, 0.93, 0.87);
}

void mainImage(out vec4 color, in vec2 pixel) {
    // Cells are a whole number of pixels wide, or some would be fatter than others.
    float width = max(round(min(iResolution.x, iResolution.y) / rows), 1.0);
    ivec2 cell = ivec2(pixel / width);
    vec2 uv = (vec2(cell) + 0.5) * width / iResolution.xy;
    vec4 source = textureLod(iChannel0, onSource(uv), log2(width * iChannelResolution[0].y / iResolution.y) - 0.5);
    vec3 tone = pow(clamp(source.rgb, 0.0, 1.0), vec3(exp2(-lightness)));

    float cut = threshold(cell);
    float steps = float(levels - 1);
    vec3 woven = palette == 3 ? floor(tone * steps + cut) / steps : ink(dot(tone, vec3(0.3, 0.59, 0.11)), cut);
    color = vec4(woven, source.a);
}
