// Two floors make a glitch. Flooring time makes the noise jump rather than
// flow, and flooring position makes it come in blocks.
uniform float stepRate = 10.0; // 1..30 jumps a second
uniform int gridSize = 15;     // 2..60 blocks each way
uniform float strength = 0.5;  // 0..2 how far the colours slip

// Three repeatable numbers from 0 to 1 for each block and step.
vec3 random(vec2 block, float tick) {
    uvec3 c = uvec3(ivec3(block, tick));
    uint h = c.x * 0x6d2b91a7u + c.y * 0x3c8f5e93u + c.z * 0x4be3a1d9u + 0x51c7u;
    h = (h ^ (h >> 15)) * 0x5a1fd36bu;
    h = (h ^ (h >> 14)) * 0x72e94c35u;
    return vec3(uvec3(h >> 22, h >> 12, h >> 2) & 1023u) / 1023.0;
}

void mainImage(out vec4 color, in vec2 pixel) {
    // Fit the whole source in the window, whatever its shape.
    vec2 source = max(iChannelResolution[0].xy, 1.0);
    vec2 zoom = iResolution.xy / source;
    vec2 uv = (pixel - 0.5 * iResolution.xy) / (source * min(zoom.x, zoom.y)) + 0.5;

    // The nudge keeps a time such as 0.7, stored as 0.69999, in its own step.
    float tick = floor(iTime * stepRate + 0.001);
    vec2 block = floor(uv * float(gridSize));

    // Some steps are worse than others. In each, a few rows tear sideways and
    // a few blocks break badly, while the rest only shiver.
    float storm = random(vec2(-1.0), tick).x;
    vec3 row = random(vec2(-2.0, block.y), tick);
    float tear = step(row.x, 0.05 + 0.2 * storm) * (row.y - 0.5);
    float broken = step(random(block + 100.0, tick).x, 0.06 + 0.2 * storm + abs(tear));
    float slip = strength * mix(0.012, 0.2, broken);

    // Red, green and blue each take an offset of their own.
    vec3 dx = slip * (random(block + 200.0, tick) - 0.5) + 0.2 * strength * tear;
    vec3 dy = slip * (random(block + 300.0, tick) - 0.5) * 0.5;
    vec3 signal = vec3(texture(iChannel0, uv + vec2(dx.r, dy.r)).r,
                       texture(iChannel0, uv + vec2(dx.g, dy.g)).g,
                       texture(iChannel0, uv + vec2(dx.b, dy.b)).b);

    // Broken blocks show the scan lines.
    signal *= 1.0 + 0.25 * strength * broken * sin(uv.y * 560.0);
    bool inside = all(lessThanEqual(abs(uv - 0.5), vec2(0.5)));
    color = vec4(inside ? signal : vec3(0.0), 1.0);
}
