#define FC gl_FragCoord
const float PI = 3.141592653589793;
const float PI2 = 2.0 * PI;

vec3 hsv(float hue, float saturation, float value) {
    vec3 pure = clamp(abs(6.0 * fract(hue + vec3(3, 2, 1) / 3.0) - 3.0) - 1.0, 0.0, 1.0);
    return value * mix(vec3(1), pure, saturation);
}

mat2 rotate2D(float angle) { return mat2(cos(angle), sin(angle), -sin(angle), cos(angle)); }

mat3 rotate3D(float angle, vec3 axis) {
    vec3 a = normalize(axis);
    return mat3(cos(angle)) + sin(angle) * mat3(0, a.z, -a.y, -a.z, 0, a.x, a.y, -a.x, 0) + (1.0 - cos(angle)) * outerProduct(a, a);
}

float fsnoise(vec2 p) { return fract(43758.5453 * sin(dot(p, vec2(12.9898, 78.233)))); }
float fsnoiseDigits(vec2 p) { return fract(437.585453 * sin(dot(p, vec2(0.129898, 0.78233)))); }

// Simplex noise. Pictures depend on the exact gradients, so the hash, the gradients and the constants are those of
// McEwan, Sheets, Richardson and Gustavson, "Efficient Computational Noise in GLSL" (2012).
float wetpaint_hash(float sofar, float coordinate) {
    int x = int(sofar + mod(coordinate, 289.0));
    return float((34 * x + 1) * x % 289);
}

// What one corner adds. `squared` is the gradient's length squared, which a line stands in for the root of.
float wetpaint_corner(float radius2, float distance2, float slope, float squared) {
    float weight = max(radius2 - distance2, 0.0);
    return weight * weight * weight * weight * slope * (1.79284291400159 - 0.85373472095314 * squared);
}

float snoise2D(vec2 p) {
    const float unskew = 0.211324865405187;
    vec2 cell = floor(p + 0.366025403784439 * (p.x + p.y)), inside = p - cell + unskew * (cell.x + cell.y);
    vec2 rank = inside.x > inside.y ? vec2(0, 1) : vec2(1, 0);
    float sum = 0.0;
    for (float corner = 0.0; corner < 3.0; corner++) {
        vec2 moved = step(rank + 0.5, vec2(corner)), at = cell + moved, d = inside - moved + corner * unskew;
        float across = 2.0 * fract(wetpaint_hash(wetpaint_hash(0.0, at.y), at.x) * 0.024390243902439) - 1.0;
        vec2 gradient = vec2(across - floor(across + 0.5), abs(across) - 0.5);
        sum += wetpaint_corner(0.5, dot(d, d), dot(gradient, d), dot(gradient, gradient));
    }
    return 130.0 * sum;
}

float snoise3D(vec3 p) {
    vec3 cell = floor(p + (p.x + p.y + p.z) / 3.0), inside = p - cell + (cell.x + cell.y + cell.z) / 6.0;
    // How many of the other coordinates come before each.
    vec3 wins = step(inside.yzx, inside), rank = 1.0 - wins + wins.zxy;
    float sum = 0.0;
    for (float corner = 0.0; corner < 4.0; corner++) {
        vec3 moved = step(rank + 0.5, vec3(corner)), at = cell + moved, d = inside - moved + corner / 6.0;
        int hash = int(wetpaint_hash(wetpaint_hash(wetpaint_hash(0.0, at.z), at.y), at.x)) % 49;
        // A 7 by 7 grid, folded over an octahedron. Some points lie on the fold, so the rounding here matters.
        vec2 square = vec2(hash / 7, hash % 7) * (2.0 / 7.0) + (1.0 / 14.0 - 1.0);
        float height = 1.0 - abs(square.x) - abs(square.y);
        vec3 gradient = vec3(height > 0.0 ? square : square - sign(square), height);
        sum += wetpaint_corner(0.6, dot(d, d), dot(gradient, d), dot(gradient, gradient));
    }
    return 42.0 * sum;
}

float snoise4D(vec4 p) {
    const float unskew = 0.138196601125011;
    vec4 cell = floor(p + 0.309016994374947 * dot(p, vec4(1))), inside = p - cell + unskew * dot(cell, vec4(1)), rank = vec4(0);
    for (int a = 0; a < 3; a++)
        for (int b = a + 1; b < 4; b++) rank[inside[a] >= inside[b] ? b : a]++;
    float sum = 0.0;
    for (float corner = 0.0; corner < 5.0; corner++) {
        vec4 moved = step(rank + 0.5, vec4(corner)), at = cell + moved, d = inside - moved + corner * unskew;
        float hash = wetpaint_hash(wetpaint_hash(wetpaint_hash(wetpaint_hash(0.0, at.w), at.z), at.y), at.x);
        vec3 cube = floor(7.0 * fract(hash * vec3(1.0 / 294.0, 1.0 / 49.0, 1.0 / 7.0))) / 7.0 - 1.0;
        float height = 1.5 - dot(abs(cube), vec3(1));
        vec4 gradient = vec4(height < 0.0 ? cube + 1.0 : cube, height);
        sum += wetpaint_corner(0.6, dot(d, d), dot(gradient, d), dot(gradient, gradient));
    }
    return 49.0 * sum;
}
