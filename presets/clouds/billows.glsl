// A block of cloud, 64 texels each way, laid out as 8 by 8 slices. Each holds its own depth in red and the next in green.

// Returns 1 in the middle of a puff and 0 between puffs. The block has `cells` puffs each way, and repeats.
float puffs(vec3 p, float cells) {
    p *= cells;
    float nearest = 1.0;
    for (int i = 0; i < 8; i++) {
        vec3 cell = floor(p - 0.5) + vec3(i & 1, (i >> 1) & 1, i >> 2);
        vec3 middle = cell + 0.2 + 0.6 * random(mod(cell, cells));
        nearest = min(nearest, dot(p - middle, p - middle));
    }
    return 1.0 - nearest;
}

float cloud(vec3 p) { return 0.58 * puffs(p, 3.0) + 0.29 * puffs(p, 7.0) + 0.13 * puffs(p, 15.0); }

void mainImage(out vec4 color, in vec2 pixel) {
    vec2 slice = floor(pixel / 64.0);
    // A slice's last texel repeats its first, so that filtering never reaches into the next slice.
    vec3 p = vec3(floor(mod(pixel, 64.0)) / 63.0, (slice.x + 8.0 * slice.y) / 64.0);
    color = vec4(cloud(p), cloud(p + vec3(0.0, 0.0, 1.0 / 64.0)), 0.0, 1.0);
}
