// The mountains from above: ridges upon ridges, each layer finer than the last.
uniform int seed = 4; // 0..20 another range of mountains

// Returns smooth hills from about -1 to 1, which repeat after `cells`.
float hills(vec2 uv, float cells, float layer) {
    vec2 p = uv * cells;
    float sum = 0.0;
    for (int i = 0; i < 4; i++) {
        vec2 corner = floor(p) + vec2(i & 1, i >> 1);
        float angle = 6.2832 * random(vec3(mod(corner, cells), layer + 16.0 * float(seed))).x;
        vec2 weight = smoothstep(0.0, 1.0, 1.0 - abs(p - corner));
        sum += weight.x * weight.y * dot(vec2(cos(angle), sin(angle)), p - corner);
    }
    return 1.6 * sum;
}

void mainImage(out vec4 color, in vec2 pixel) {
    vec2 uv = pixel / iResolution.xy;
    // The flight follows a valley along the tile's edge.
    float range = smoothstep(-0.02, 0.17, min(uv.x, 1.0 - uv.x));
    uv += 0.012 * vec2(hills(uv, 9.0, 12.0), hills(uv, 9.0, 13.0));

    float height = 0.0;
    float size = 1.0;
    float roughness = 1.0;
    for (int layer = 0; layer < 7; layer++) {
        // Folding hills at zero makes sharp crests. The crests get the most detail, as in weathered rock.
        float crest = 1.0 - abs(hills(uv + 0.37 * float(layer), 4.0 * exp2(float(layer)), float(layer)));
        crest *= crest * roughness;
        height += size * crest;
        roughness = clamp(1.7 * crest, 0.25, 1.0);
        size *= 0.47;
    }
    color = vec4(vec3(1.3 * height * mix(0.3, 1.0, range)), 1.0);
}
