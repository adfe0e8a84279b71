// A ray enters the glass and bounces about inside it. At each bounce some light gets out, fanned into a spectrum.
#include "studio.glsl"

uniform float density = 1.7;     // 1.1..2.4 the refractive index, from water to diamond
uniform float dispersion = 0.16; // 0..0.3 how far the colours part
uniform float roundness = 0.07;  // 0.02..0.3 of the edges
uniform float spin = 0.25;       // -1..1 radians a second

const float BOUND = 1.5;
const int COLORS = 12;

mat2 turn(float angle) { return mat2(cos(angle), sin(angle), -sin(angle), cos(angle)); }

// The ring stays put, and the eye and the room turn around it.
mat3 pose() {
    float tilt = 0.5 * sin(0.8 * spin * iTime) - 0.55;
    float swing = 0.55 * cos(spin * iTime);
    mat3 nod = mat3(1.0, 0.0, 0.0, 0.0, cos(tilt), sin(tilt), 0.0, -sin(tilt), cos(tilt));
    return nod * mat3(cos(swing), 0.0, sin(swing), 0.0, 1.0, 0.0, -sin(swing), 0.0, cos(swing));
}

// Returns the distance to a square bar that is bent into a ring, with three quarters of a twist.
float ring(vec3 p) {
    vec2 section = vec2(length(p.xy) - 0.95, p.z);
    section = abs(turn(0.75 * atan(p.y, p.x) + spin * iTime) * section) - 0.34 + roundness;
    return length(max(section, 0.0)) + min(max(section.x, section.y), 0.0) - roundness;
}

vec3 normalAt(vec3 p) {
    vec2 e = vec2(0.002, 0.0);
    return normalize(vec3(ring(p + e.xyy), ring(p + e.yxy), ring(p + e.yyx)) - ring(p));
}

// Returns the share of light that a surface reflects, from the cosine of the angle on the air's side.
float reflectance(float cosine) {
    float headOn = (density - 1.0) / (density + 1.0);
    return mix(headOn * headOn, 1.0, pow(1.0 - clamp(cosine, 0.0, 1.0), 5.0));
}

// Returns the light that comes in through the surface, where each colour comes from a direction of its own.
vec3 spectrum(vec3 ray, vec3 normal, mat3 toRoom) {
    vec3 sum = vec3(0.0);
    vec3 white = vec3(0.0);
    for (int i = 0; i < COLORS; i++) {
        float hue = (float(i) + 0.5) / float(COLORS);
        vec3 color = max(1.0 - abs(hue - vec3(0.17, 0.5, 0.83)) / 0.36, 0.0);
        vec3 outward = refract(ray, -normal, density + dispersion * (hue - 0.5));
        if (outward != vec3(0.0)) sum += color * studio(toRoom * outward) * (1.0 - reflectance(dot(outward, normal)));
        white += color;
    }
    return sum / white;
}

vec3 shadeGlass(vec3 p, vec3 ray, mat3 toRoom) {
    vec3 normal = normalAt(p);
    float mirrored = reflectance(dot(-ray, normal));
    vec3 light = 0.5 * mirrored * studio(toRoom * reflect(ray, normal));
    vec3 carried = vec3(1.0 - mirrored);
    ray = refract(ray, normal, 1.0 / density);
    p -= 0.004 * normal;

    for (int bounce = 0; bounce < 4 && carried.g > 0.04; bounce++) {
        float far = 0.01;
        for (int i = 0; i < 28; i++) {
            float inside = -ring(p + ray * far);
            far += inside + 0.004 * step(0.0, inside);
            if (abs(inside) < 0.0005) break;
        }
        p += ray * far;
        normal = normalAt(p);
        // Thick glass is a little green.
        carried *= exp(-far * vec3(0.2, 0.07, 0.08));
        light += carried * spectrum(ray, normal, toRoom);

        // At a shallow angle nothing gets out, and the surface is a perfect mirror.
        carried *= reflectance(dot(refract(ray, -normal, density), normal));
        ray = reflect(ray, normal);
        p -= 0.004 * normal;
    }
    return light;
}

void mainImage(out vec4 color, in vec2 pixel) {
    vec2 screen = (pixel - 0.5 * iResolution.xy) / min(iResolution.x, iResolution.y);
    vec3 view = normalize(vec3(screen, -1.55));
    mat3 toRing = pose();
    vec3 eye = toRing * vec3(0.0, 0.0, 5.0);
    vec3 ray = toRing * view;
    vec3 light = backdrop(view);

    // Only the stretch of the ray that is inside the ring's bounding ball is marched.
    float middle = -dot(eye, ray);
    float miss = length(eye + ray * middle);
    float chord = sqrt(max(BOUND * BOUND - miss * miss, 0.0));
    float far = middle - chord;
    for (int i = 0; i < 70 && far < middle + chord; i++) {
        float gap = ring(eye + ray * far);
        far += 0.85 * gap;
        if (gap < 0.0008) {
            light = shadeGlass(eye + ray * far, ray, transpose(toRing));
            break;
        }
    }
    color = vec4(light, 1.0);
}
