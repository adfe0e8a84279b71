// Drifting smoke: a slice through 3D noise, with time as the third axis.

// Simplex noise, from about -1 to 1. Space is cut into tetrahedra, and each of
// the four corners around p adds a small slope in a random direction.
float simplex(vec3 p) {
    vec3 skewed = p + (p.x + p.y + p.z) / 3.0;
    vec3 cell = floor(skewed), f = skewed - cell;
    // Walk to the far corner of the cell, along the axis with the largest f first.
    vec3 rank = vec3(f.x >= f.y, f.y >= f.z, f.z > f.x) + vec3(f.x >= f.z, f.y > f.x, f.z > f.y);
    float sum = 0.0;
    for (int i = 0; i < 4; i++) {
        vec3 corner = cell + step(2.5 - float(i), rank);
        vec3 away = p - corner + (corner.x + corner.y + corner.z) / 6.0;
        vec3 slope = 2.0 * fract(random(corner) * vec3(1.0, 64.0, 4096.0)) - 1.0;
        float near = max(0.5 - dot(away, away), 0.0);
        sum += near * near * near * dot(slope, away);
    }
    return 36.0 * sum;
}

void mainImage(out vec4 color, in vec2 pixel) {
    vec2 p = onSign(pixel, iResolution.xy) * vec2(2.0, 1.0);
    float large = simplex(vec3(1.3 * p - vec2(0.06, 0.03) * iTime, 0.12 * iTime));
    float small = simplex(vec3(3.2 * p + 0.5 * large, 0.2 * iTime + 9.0));
    color = vec4(vec3(smoothstep(-0.8, 1.0, large + 0.4 * small)), 1.0);
}
