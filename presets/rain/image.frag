// The picture: a lamp over wet ground, to light the drops.
precision highp float;

uniform sampler2D drops;
uniform vec2 resolution;
uniform float time;
uniform vec3 lampColor = vec3(1.0, 0.66, 0.32); // color

const float HORIZON = -0.2;

// The night above the horizon. The ground shows the same, upside down.
vec3 night(vec2 p, vec2 lamp) {
    vec3 sky = mix(vec3(0.1, 0.23, 0.36), vec3(0.03, 0.05, 0.14), smoothstep(HORIZON - 0.1, 0.5, p.y));
    vec2 q = p - lamp;
    float cone = smoothstep(0.55, 0.95, -q.y / (length(q) + 0.001));
    sky += lampColor * (0.022 + 0.07 * cone) / (length(q) + 0.05 + cone * 0.1);

    float post = max(abs(q.x) - 0.004, q.y);
    float shade = max(abs(q.x) + 1.6 * q.y - 0.07, 0.014 - q.y);
    sky *= mix(0.15, 1.0, smoothstep(0.0, 1.5 / resolution.y, min(post, shade)));
    return sky + (lampColor + 0.5) * exp(-2200.0 * dot(q, q));
}

void main() {
    vec2 p = (gl_FragCoord.xy - 0.5 * resolution) / resolution.y;
    vec2 lamp = vec2(0.17 * resolution.x / resolution.y, 0.28);

    float below = max(HORIZON - p.y, 0.0);
    float wobble = sin(9.0 / (below + 0.08) + 3.0 * time) + sin(310.0 * below - 2.0 * time + 9.0 * p.x);
    vec2 mirrored = vec2(p.x + 0.05 * below * wobble, HORIZON + 2.1 * below);
    vec3 color = night(below > 0.0 ? mirrored : p, lamp) * mix(1.0, 0.6, smoothstep(0.0, 0.02, below));

    vec3 lit = vec3(0.4, 0.58, 0.78) + 2.2 * lampColor * exp(-3.5 * length((p - lamp) * vec2(1.0, 0.5)));
    color += lit * texture2D(drops, gl_FragCoord.xy / resolution).r;
    gl_FragColor = vec4(color, 1.0);
}
