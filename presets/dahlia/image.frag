uniform sampler2D flower;
uniform sampler2D depth;
uniform float aperture = 0.5; // 0..1 how soft things are away from the heart

// This is how far the lens spreads a point of the flower, as a share of the picture's height.
float spread(vec2 uv) {
    float distanceAway = iCameraNear * iCameraFar / mix(iCameraFar, iCameraNear, textureLod(depth, uv, 0.0).r);
    float focus = distance(iCameraPosition, vec3(0.0, 0.0, 0.45));
    return 0.012 * aperture * smoothstep(0.2, 0.65, abs(distanceAway - focus));
}

// The sharper of a pixel and its tap decides how far they mix, so the sharp heart does not smear.
vec4 throughLens(vec2 uv) {
    vec4 sum = vec4(0.0);
    float own = spread(uv);
    for (float tap = 0.0; tap < 20.0; tap++) {
        vec2 offset = sqrt(tap / 20.0) * vec2(cos(2.4 * tap), sin(2.4 * tap)) * iResolution.y / iResolution.xy;
        sum += textureLod(flower, uv + min(own, spread(uv + own * offset)) * offset, 0.0);
    }
    return sum / 20.0;
}

// The garden is far out of focus, so each glint in it is a disc.
vec3 garden(vec3 ray) {
    float leaves = 0.5 + 0.5 * sin(5.0 * ray.x + 2.0 * sin(6.0 * ray.y + 1.0)) * sin(4.0 * ray.y + 3.0 * ray.z);
    float glare = smoothstep(-0.75, 0.35, dot(ray, SUN));
    vec3 light = mix(vec3(0.002, 0.008, 0.014), vec3(0.008, 0.04, 0.036), leaves) + glare * glare * vec3(0.085, 0.075, 0.02);

    vec2 angles = vec2(atan(ray.x, -ray.z), asin(ray.y)) / 6.283185;
    for (float layer = 0.0; layer < 4.0; layer++) {
        float columns = 30.0 + 7.0 * layer;
        vec2 grid = (angles + vec2(0.0, 0.0005 * iTime * (1.0 + layer))) * columns + 0.37 * layer;
        float seed = dot(mod(floor(grid), columns), vec2(1.0, 57.0)) + 13.3 * layer;
        vec2 middle = 0.33 + 0.34 * vec2(chance(seed), chance(seed + 0.3));
        float away = distance(fract(grid), middle) / 0.3;
        float disc = (1.0 - smoothstep(0.85, 1.0, away)) * (0.8 + 0.25 * away * away);
        float glint = pow(chance(seed + 0.7), 5.0) * (0.7 + 0.3 * sin(iTime + seed)) * (1.0 - ray.y * ray.y);
        light += disc * glint * mix(vec3(0.008, 0.035, 0.04), vec3(0.3, 0.22, 0.06), glare * glare);
    }
    return light;
}

void mainImage(out vec4 color, in vec2 pixel) {
    // Any pass can read the camera, so the garden turns with the flower.
    vec2 place = (2.0 * pixel - iResolution.xy) / iResolution.y;
    vec3 ray = mat3(iCameraMatrix) * normalize(vec3(place * tan(radians(0.5 * iCameraFov)), -1.0));
    vec4 front = throughLens(pixel / iResolution.xy);
    vec3 light = front.rgb + (1.0 - front.a) * garden(ray);

    float dither = fract(dot(pixel, vec2(0.7549, 0.5698))) - 0.5;
    color = vec4(pow(1.0 - exp(-1.25 * max(light, 0.0)), vec3(1.0 / 2.2)) + dither / 255.0, 1.0);
}
