// A pierced metal shell around a flame. Raymarching draws it from one function
// that says how far away the nearest surface is.
uniform float holes = 9.0;                 // 4..16 how fine the piercing is
uniform float spin = 0.3;                  // -2..2 radians a second
uniform vec3 flame = vec3(1.0, 0.30, 0.07); // color

const float FLOOR = -1.25;

// Three woven waves. The metal is wherever this is near zero.
float weave(vec3 p) {
    float c = cos(spin * iTime), s = sin(spin * iTime);
    p.xz = mat2(c, s, -s, c) * p.xz;
    p.xy = mat2(0.8, 0.6, -0.6, 0.8) * p.xy;
    return abs(dot(sin(p * holes), cos(p.zxy * holes))) - 0.36;
}

// The distance to the shell: a hollow ball, cut by the weave with rounded edges.
float shell(vec3 p) {
    vec2 d = vec2(abs(length(p) - 0.95) - 0.02, 0.6 * weave(p) / holes + 0.02);
    return length(max(d, 0.0)) + min(max(d.x, d.y), 0.0) - 0.025;
}

vec3 background(vec3 eye, vec3 ray) {
    vec3 sky = vec3(0.002, 0.004, 0.014) * (1.0 + 1.5 * exp(-8.0 * abs(ray.y)));
    if (ray.y > -0.01) return sky;

    // Light reaches the floor if the way to the flame passes through a hole.
    vec3 p = eye + ray * (FLOOR - eye.y) / ray.y;
    float far = length(p);
    float open = smoothstep(-0.05, 0.1 + 0.06 * far, weave(0.95 * p / far));
    return sky + flame * (0.05 + open) * 2.4 / (far * far * far) * exp(-0.12 * far);
}

void mainImage(out vec4 color, in vec2 pixel) {
    vec2 screen = (pixel - 0.5 * iResolution.xy) / min(iResolution.x, iResolution.y);
    vec3 eye = vec3(0.0, 1.3, 4.6);
    vec3 ahead = normalize(vec3(0.0, -0.22, 0.0) - eye);
    vec3 ray = normalize(vec3(screen.x, 0.0, 0.0) + screen.y * cross(vec3(1.0, 0.0, 0.0), ahead) + 1.6 * ahead);
    vec3 light = background(eye, ray);

    // Only march the stretch of the ray that is inside the shell's bounding ball.
    float middle = -dot(eye, ray);
    float miss = length(eye + ray * middle);
    float chord = sqrt(max(1.0 - miss * miss, 0.0));
    float t = middle - chord;
    bool hit = false;
    for (int i = 0; i < 48 && t < middle + chord && !hit; i++) {
        // Nothing is nearer than d, so it is safe to step that far.
        float d = shell(eye + ray * t);
        hit = d < 0.003;
        t += d;
    }

    if (hit) {
        // The surface faces the way in which the distance grows fastest.
        vec3 p = eye + ray * t;
        vec2 e = vec2(0.004, 0.0);
        vec3 slope = vec3(shell(p + e.xyy), shell(p + e.yxy), shell(p + e.yyx)) - shell(p);
        vec3 normal = slope / max(length(slope), 1e-6);
        vec3 bounce = reflect(ray, normal);
        float moon = max(dot(bounce, vec3(-0.6, 0.74, 0.3)), 0.0);
        float fire = smoothstep(-0.55, 0.9, dot(normal, -p));
        light = vec3(0.1, 0.22, 0.45) * (0.04 + 0.07 * normal.y * normal.y + 0.3 * moon * moon + 3.0 * pow(moon + 1e-4, 24.0));
        light += flame * (2.4 * fire * fire * fire + 0.12 * smoothstep(0.2, 1.0, -bounce.y));
    }

    // The flame shows unless the near side of the shell is in the way.
    if (!hit || t > middle) {
        float breath = 1.0 + 0.12 * sin(2.3 * iTime) + 0.06 * sin(7.1 * iTime);
        light += breath * (flame + 0.04) * 30.0 * exp(-13.0 * miss * miss);
    }
    color = vec4(light, 1.0);
}
