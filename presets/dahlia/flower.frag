uniform vec3 heart = vec3(0.62, 0.04, 0.3); // color
uniform vec3 body = vec3(1.0, 0.4, 0.33);   // color
uniform vec3 tips = vec3(1.0, 0.86, 0.72);  // color
uniform sampler2D sunDepth;

in vec3 place;
in vec3 alongPetal;
in vec3 acrossPetal;
in vec2 sheet;
in float age;

// The first number is the share of the sun that reaches a point, and the second is what soaks through the petals above it.
vec2 sunlight(vec3 point) {
    vec3 seen = 0.5 + 0.5 * fromSun(point);
    vec2 sum = vec2(0.0);
    for (float tap = 0.5; tap < 12.0; tap++) {
        vec2 offset = 0.002 * sqrt(tap) * vec2(cos(2.4 * tap), sin(2.4 * tap));
        float buried = max(seen.z - textureLod(sunDepth, seen.xy + offset, 0.0).r, 0.0);
        sum += vec2(1.0 - smoothstep(0.002, 0.02, buried), exp(-9.0 * buried));
    }
    return sum / 12.0;
}

void main() {
    float across = clamp(2.0 * sheet.x - 1.0, -1.0, 1.0);
    vec3 view = normalize(cameraPosition - place);
    vec3 smoothNormal = normalize(cross(alongPetal, acrossPetal)) * (gl_FrontFacing ? -1.0 : 1.0);
    float veins = 0.14 * sin(11.0 * across) + 0.05 * sin(37.0 * across + 40.0 * age);
    vec3 normal = normalize(smoothNormal + veins * acrossPetal);

    float paleness = sheet.y * mix(0.45, 1.0, smoothstep(0.0, 0.55, age)) + 0.16 * across * across;
    vec3 tint = mix(mix(heart, body, smoothstep(0.3, 0.72, paleness)), tips, smoothstep(0.62, 1.15, paleness));
    tint = pow(tint, vec3(2.2));

    // Less of the sky reaches the root of a petal, and the bottom of its cup.
    float openness = smoothstep(0.15, 1.1, sheet.y + 0.15 * across * across) * mix(0.6, 1.0, sqrt(age));
    vec2 sun = sunlight(place + 0.01 * smoothNormal);
    vec3 light = vec3(2.7, 2.35, 1.9) * sun.x * max(dot(normal, SUN), 0.0);
    light += vec3(1.5, 0.55, 0.3) * sun.y * (0.35 + 0.65 * max(-dot(normal, SUN), 0.0));
    light += openness * mix(vec3(0.34, 0.13, 0.2), vec3(0.3, 0.36, 0.62), 0.5 + 0.5 * dot(normal, vec3(0.7, 0.3, 0.6)));

    // Velvet shines where it is seen at a slant.
    float sheen = pow(1.0 - clamp(abs(dot(normal, view)), 0.0, 1.0), 3.0) * openness * (0.06 + 0.3 * sun.x);
    gl_FragColor = vec4(tint * light + sheen * vec3(1.0, 0.7, 0.8), 1.0);
}
