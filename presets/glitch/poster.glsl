// Something to break: a still poster of chrome balls on an endless floor.
uniform sampler2D words;

const vec4 BALLS[3] = vec4[](vec4(0.0, 1.55, 0.0, 1.15), vec4(-2.7, 0.7, 1.0, 0.7), vec4(2.6, 0.55, 0.2, 0.55));

vec3 sky(vec3 ray) {
    float up = max(ray.y, 0.0);
    vec3 light = mix(vec3(1.0, 0.16, 0.3), vec3(0.13, 0.02, 0.32), smoothstep(0.0, 0.22, up));
    light = mix(light, vec3(0.0, 0.02, 0.1), smoothstep(0.1, 0.55, up));
    light += vec3(1.0, 0.5, 0.1) * exp(-28.0 * up);
    // A striped sun hangs behind the eye and another before it, so that the chrome has something to show.
    float fromSun = distance(vec3(ray.xy, abs(ray.z)), normalize(vec3(0.0, 0.1, 1.0)));
    float sun = smoothstep(0.25, 0.247, fromSun) * smoothstep(-0.1, 0.1, sin(210.0 * up) + 9.0 * up - 0.4);
    light = mix(light, mix(vec3(1.4, 0.15, 0.3), vec3(1.6, 1.1, 0.2), 3.5 * up), sun);
    return light + vec3(0.1, 0.8, 1.0) * smoothstep(0.6, 0.9, up);
}

vec3 trace(vec3 eye, vec3 ray) {
    vec3 light = vec3(0.0);
    vec3 carried = vec3(1.0);
    for (int bounce = 0; bounce < 4; bounce++) {
        float far = ray.y < 0.0 ? -eye.y / ray.y : 1e4;
        vec3 normal = vec3(0.0, 1.0, 0.0);
        bool isFloor = true;
        for (int i = 0; i < 3; i++) {
            vec3 toBall = BALLS[i].xyz - eye;
            float middle = dot(toBall, ray);
            float chord = middle * middle - dot(toBall, toBall) + BALLS[i].w * BALLS[i].w;
            float hit = middle - sqrt(max(chord, 0.0));
            if (chord > 0.0 && hit > 0.0 && hit < far) {
                far = hit;
                normal = (ray * hit - toBall) / BALLS[i].w;
                isFloor = false;
            }
        }
        if (far >= 1e4) return light + carried * sky(ray);

        eye += ray * far + 0.001 * normal;
        if (isFloor) {
            vec2 toLine = abs(fract(1.2 * eye.xz) - 0.5);
            light += carried * vec3(0.02, 0.75, 1.0) * exp(-45.0 * min(toLine.x, toLine.y)) * exp(-0.09 * far);
        }
        carried *= isFloor ? vec3(0.04 + 0.8 * pow(1.0 + ray.y, 14.0)) : vec3(0.85, 0.85, 0.95);
        ray = reflect(ray, normal);
    }
    return light;
}

void mainImage(out vec4 color, in vec2 pixel) {
    float height = min(iResolution.y, iResolution.x / 1.5);
    vec2 p = (pixel - 0.5 * iResolution.xy) / height;

    // The poster is drawn only once, so it can afford four rays a pixel.
    vec3 ink = vec3(0.0);
    for (int i = 0; i < 4; i++) {
        vec2 within = mat2(0.9, 0.45, -0.45, 0.9) * (vec2(i & 1, i >> 1) - 0.5) * 0.55 / height;
        ink += sqrt(min(trace(vec3(0.0, 1.0, -7.0), normalize(vec3(p + within + vec2(0.0, 0.03), 1.3))), 1.0)) / 4.0;
    }

    vec2 onWords = p * vec2(9.0 / 16.0, 1.0) + 0.5;
    vec4 text = texture(words, onWords);
    ink = mix(ink, vec3(0.9, 0.1, 0.5), texture(words, onWords + vec2(-0.004, 0.008)).a);
    color = vec4(ink * (1.0 - text.a) + text.rgb, 1.0);
}
