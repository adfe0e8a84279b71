// This file comes first in every GLSL pass.

// A repeatable number from 0 to 1 for each grid cell.
float random(vec3 cell) {
    uvec3 c = uvec3(ivec3(cell));
    uint h = c.x * 0x6d2b91a7u + c.y * 0x3c8f5e93u + c.z * 0x4be3a1d9u + 0x51c7u;
    h = (h ^ (h >> 15)) * 0x5a1fd36bu;
    h = (h ^ (h >> 14)) * 0x72e94c35u;
    return float(h >> 8) / 16777216.0;
}

// Where a pixel falls on the 2:1 sign, once that is fitted inside the window.
vec2 onSign(vec2 pixel, vec2 window) {
    float height = min(window.y, 0.48 * window.x);
    return (pixel - 0.5 * window) / (height * vec2(2.0, 1.0)) + 0.5;
}

// The tubes follow the contour where the softened letters are half covered.
// This is 0 on a tube's axis and 1 at its wall.
float offAxis(vec4 letters) {
    return abs(letters.a - 0.53) / 0.34;
}

// The colour of the gas. Text is premultiplied, so divide the coverage out.
vec3 gas(vec4 letters) {
    vec3 color = letters.rgb / max(letters.a, 0.001);
    return color * color;
}
