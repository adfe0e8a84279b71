// Each section is one shader. Its heading gives what `result(1.0)` returns in Chromium's WebGL 2.

//// 123: falling through a switch, into and out of a default that is not last
float path(int n) {
    float sum = 0.0;
    switch (n) { case 4: sum += 100.0; case 9: default: sum += 20.0; case 5: sum += 3.0; break; case 6: sum = -1.0; }
    return sum;
}
float result(float one) { return path(4 * int(one)) + path(9) - path(int(one)) + path(5) - 3.0; }

//// 30: a local with no value is zero on every turn of a loop
struct Pair { float a, b; };
float result(float one) {
    float total = 0.0;
    for (int turn; turn < 5; turn++) {
        Pair pair; float list[2], lone, given = one;
        pair.b += one; list[1] += 2.0; lone += 2.0 + given;
        total += pair.b + list[1] + lone;
    }
    return total;
}

//// 6: an out parameter starts at zero on every call
void bump(out float value, out vec2 list[2]) { value += 1.0; list[1].y += 1.0; }
float result(float one) {
    float total = 0.0, value = 50.0; vec2 list[2];
    for (int i = 0; i < 3; i++) { bump(value, list); total += value + list[1].y; }
    return total;
}

//// 73: integer remainders are exact, and work on vectors
float result(float one) { ivec2 v = ivec2(2000000011, 33554433) * int(one); return float((v % 97).x + (v % ivec2(5, 2)).y - 2000000011 % 97 + 72); }

//// 9: negating an unsigned integer wraps
float result(float one) { return float(-(uvec2(one) * 7u).y & 15u); }

//// 2: falling off the end of a function gives zero
float maybe(float x) { if (x > 5.0) return x; }
float result(float one) { return maybe(one) + 2.0; }

//// 3: infinite constants, alone and in vectors
const vec2 FAR = vec2(1.0 / 0.0, -1.0 / 0.0);
float result(float one) { return min(FAR.x, one) + min(FAR, vec2(2.0 * one)).x + float(FAR.y > one); }

//// 1: NaN differs from itself
float result(float one) { vec2 v = uintBitsToFloat(uvec2(0x7fc00000u * uint(one), 0)); return float(notEqual(v, v.xy + 0.0 * one).x); }

//// 5: geometric functions of scalars
float result(float one) { return normalize(4.0 * one) + reflect(-2.0, one) + faceforward(3.0, -one, one) + refract(-one, one, 1.0); }

//// 27: modf's two parts
float result(float one) { vec2 whole, part = modf(vec2(2.5, -4.5) * one, whole); return 10.0 * whole.x - whole.y + 6.0 * part.x; }

//// 19: inverses and outer products
float result(float one) {
    mat4 m = mat4(2, 0, 1, 0, 0, 3, 0, 1, one, 0, 4, 0, 5, 6, 7, 8);
    return (inverse(m) * m * vec4(1, 2, 3, 4)).w + outerProduct(vec3(1, 2, 3), vec2(4, 5) * one)[1].z;
}

//// 7: constants made with matrix functions
const mat2 SHEAR = mat2(1, 0, 3, 1), BACK = inverse(SHEAR);
const vec2 MOVED = transpose(BACK) * vec2(-2, 1);
float result(float one) { const float area = determinant(SHEAR); return MOVED.y * area; }

//// 14: indices are clamped at both ends
float result(float one) { int i = int(one); vec3 v = vec3(2, 5, 4); float a[2] = float[](3.0, 5.0); return a[-i] + a[9 * i] + v[-i] + (v * one)[7 * i]; }

//// 1: tanh of a large number, which some drivers make NaN in any host
float result(float one) { return tanh(500.0 * one); }

//// 21: names that later versions reserve
struct texture3D { float length, shared; };
float frexp(float buffer) { return buffer + 1.0; }
float texture2D(float sampler) { return sampler * 2.0; }
float ldexp = 10.0, precise = 1.0;
float result(float one) { texture3D i = texture3D(3.0, 4.0); return frexp(i.length) + texture2D(i.shared) + ldexp - precise; }

//// 16: empty macro arguments, calls that an expansion completes, and a macro that names itself
#define JOIN(a, b) (a 4.0 b)
#define TWICE(x) (2.0 * x)
#define ALIAS TWICE
float level = 1.0;
#define level (level + 1.0)
#if defined ALIAS && (1 || 1 / 0) && 0x10 >> 2 == 4
float result(float one) { return JOIN(,) + ALIAS(JOIN(, + one)) + le\
vel; }
#endif

//// 30: a variable is read after the other operands' side effects
float shared_value = 1.0;
float change() { shared_value = 5.0; return 0.0; }
float result(float one) {
    float x = one, y = one; vec2 v = vec2(one);
    return (x + (x = 5.0)) + (v.yx * (v = vec2(3))).x + vec2(y, y = 6.0).x + (shared_value + change());
}

//// 25: but an index and the value of x++ are not
float result(float one) {
    float list[2] = float[](1.0, 2.0), x = one; int i = int(one) - 1;
    list[i++] = 20.0;
    return list[0] + list[1] + (x++ + x);
}

//// 8: undefined calls on constants are zero, and the same calls on variables are not
const float BELOW = -2.0;
float falling(float edge) { float start = 0.0, BELOW = edge; return smoothstep(BELOW, 0.0, start); }
float result(float one) { return pow(-2.0, 2.0) + sqrt(-4.0) + smoothstep(1.0, 0.0, 0.25) + acos(3.0) + log(0.0) + pow(7.0, 1.0) + falling(one); }

//// 5: and a constant is one whatever other scopes call their variables
float unused(float k) { return k; }
struct Holder { float k; };
float result(float one) { const float k = 1.0; return smoothstep(k, 0.0, 0.25) + pow(-2.0 * k, 2.0) + 5.0; }

//// 4: samplers pass through functions, and one that nothing feeds is opaque black
float opacity(sampler2D source, float scale) { return scale * texture(source, vec2(scale > 0.0 ? 0.1 : 0.9)).a; }
float result(float one) { return opacity(iChannel2, 4.0 * one); }

//// 2: mainImage may be called before it is defined
bool nested = false;
float result(float one) { if (nested) return 1.0; return 2.0; }
void unused() { vec4 color; mainImage(color, vec2(0)); }

//// 13: lookups can be overloaded, and unused samplers can be of any kind
uniform highp isampler2DArray spare;
uniform sampler2D many[4];
vec4 texelFetch(sampler2D source, int x) { return texelFetch(source, ivec2(x), 0); }
float result(float one) { return 12.0 + texelFetch(iChannel0, int(one) - 1).a; }

//// 3: a constant divisor of zero and a shift past 31 compile
float result(float one) { int n = 6 * int(one); return float((n / ivec2(0, 2)).y + (one < 0.0 ? n << 40 : 0)); }

//// 62: a constant table is the same at every use, whatever is done to copies of it
const float TABLE[3] = float[](10.0, 20.0, 30.0);
float spoil(float copy[3], int at) { copy[at] = 1.0; return copy[at]; }
float result(float one) {
    int at = int(one);
    float indexable[3] = TABLE;
    indexable[at] = one;
    return spoil(TABLE, at) + indexable[at] + TABLE[at] + TABLE[at + 1] + TABLE[at - 1];
}

//// 12: choosing between whole arrays, structs and matrices
struct Both { vec2 v; mat2 m; };
float result(float one) {
    bool is_one = one == 1.0;
    vec2[] list = is_one ? vec2[](vec2(1), vec2(2)) : vec2[](vec2(30), vec2(40));
    Both both = !is_one ? Both(vec2(50), mat2(60)) : Both(vec2(3), mat2(7));
    return list[1].y + both.v.x + both.m[1][1];
}
