// Glass has no look of its own: all that you see is the room, bent. This is the room.
uniform vec3 warm = vec3(1.0, 0.36, 0.16); // color of the left lamp
uniform vec3 cool = vec3(0.1, 0.5, 1.0);   // color of the right lamp

// Returns how much of a rectangular lamp is seen along `ray`.
float lamp(vec3 ray, vec3 towards, vec2 size) {
    towards = normalize(towards);
    vec3 across = normalize(cross(towards, vec3(0.1, 1.0, 0.0)));
    vec2 place = vec2(dot(ray, across), dot(ray, cross(across, towards))) / max(dot(ray, towards), 0.001);
    vec2 inside = smoothstep(0.0, 0.1, size - abs(place));
    // A lamp that fades from one end to the other shows the shape of what reflects it.
    return inside.x * inside.y * exp(clamp(dot(place / size, vec2(0.8)), -2.0, 2.0) - 0.5);
}

vec3 backdrop(vec3 ray) {
    float left = pow(max(dot(ray, normalize(vec3(-0.62, -0.22, -1.0))), 0.0), 13.0);
    float right = pow(max(dot(ray, normalize(vec3(0.62, 0.26, -1.0))), 0.0), 13.0);
    return vec3(0.001, 0.001, 0.004) + 0.16 * warm * warm * left + 0.25 * cool * cool * right;
}

vec3 studio(vec3 ray) {
    vec3 light = backdrop(ray);
    // The sides of the room glow, out of the camera's sight.
    light += mix(warm * warm, cool * cool, smoothstep(-0.5, 0.5, ray.x + 0.5 * ray.y)) * 0.9 * smoothstep(-0.88, -0.3, ray.z);
    light += 5.0 * warm * lamp(ray, vec3(-1.0, -0.1, 0.1), vec2(0.3, 1.1));
    light += 5.0 * cool * lamp(ray, vec3(1.0, 0.1, 0.2), vec2(0.3, 1.1));
    light += 9.0 * lamp(ray, vec3(-0.2, 1.0, 0.45), vec2(0.75, 0.16));
    light += 6.0 * lamp(ray, vec3(0.0, 0.55, -1.0), vec2(1.3, 0.1));
    light += 5.0 * lamp(ray, vec3(0.15, -0.55, -1.0), vec2(1.3, 0.09));
    light += 4.0 * warm * lamp(ray, vec3(-0.55, 0.0, -1.0), vec2(0.13, 0.9));
    light += 4.0 * cool * lamp(ray, vec3(0.55, 0.0, -1.0), vec2(0.13, 0.9));
    light += 4.0 * lamp(ray, vec3(0.5, -0.35, 1.0), vec2(0.09, 0.6));
    return light;
}
