uniform float bloom = 0.85; // 0..1 how far the flower has opened
uniform float curl = 1.0;   // 0.2..1.6 how tightly each petal is rolled
uniform float breeze = 0.5; // 0..1

const float PETALS = 320.0;
const vec3 SUN = vec3(-0.58, 0.62, 0.53);

float chance(float seed) {
    return fract(43.7 * fract(0.1031 * seed) * (seed + 33.3));
}

// This is a point of one petal. `sheet.y` runs from its root to its tip, and the oldest petals are outermost.
vec3 petal(int index, vec2 sheet) {
    float seed = float(index);
    float age = (seed + 1.0) / PETALS;
    float along = sheet.y * (1.5 - 0.5 * sheet.y);
    float across = 2.0 * sheet.x - 1.0;

    // Each petal is turned from the last by the golden angle, which makes the spirals.
    float turn = 2.399963 * seed + 0.04 * iTime;
    vec3 outward = vec3(cos(turn), sin(turn), 0.0);
    vec3 side = vec3(-outward.y, outward.x, 0.0);

    // Young petals bend in over the heart, and old ones bend back.
    float wave = breeze * (0.10 * sin(1.1 * iTime - 7.0 * age) + 0.05 * sin(1.7 * iTime + turn + 4.0 * chance(seed)));
    float lean = mix(0.7, 2.0, bloom) * pow(age, 0.72) + age * (wave + 0.07 * chance(seed + 0.5));
    float bend = mix(-1.5, 0.55, bloom * smoothstep(0.0, 0.4, age)) + wave;
    float size = mix(0.36, 1.0, pow(age, 0.55)) * (0.96 + 0.08 * chance(seed));
    float chord = lean + 0.5 * bend * (along - 1.0);
    vec3 spine = size * along * (sin(chord) * outward + vec3(0, 0, cos(chord))) + 0.16 * sqrt(age) * outward;
    float slope = lean + bend * (along - 0.5);
    vec3 up = vec3(0, 0, sin(slope)) - cos(slope) * outward;

    // A cut across the petal is an arc. It is nearly a tube at the root, and opens towards a pointed tip.
    float outline = (0.25 + along) * pow(1.001 - pow(abs(along), 5.0), 0.75);
    float width = mix(0.05, 0.21, pow(age, 0.5)) * outline;
    float roll = curl * mix(2.2, 0.9, along * along);
    return spine + width / roll * (sin(roll * across) * side + (1.0 - cos(roll * across)) * up);
}

// This is where the sun sees a point, with each axis from -1 to 1.
vec3 fromSun(vec3 point) {
    vec3 right = normalize(cross(vec3(0, 1, 0), SUN));
    return point * mat3(right, cross(SUN, right), -SUN) / 1.35;
}
