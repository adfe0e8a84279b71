// Each ray is marched twice: until it meets the land, and then through the cloud in front of that.
#include "sky.glsl"
uniform sampler2D billows;
uniform sampler2D height;
uniform sampler2D land;

uniform float cloudTop = 1.3; // 0.6..1.9 how high the sea of cloud stands
uniform float speed = 0.25;   // 0..2 of the flight
uniform float exposure = 1.0; // 0.3..3

const float FAR = 60.0;
const float CLOUD_DEPTH = 0.9;

float billow(vec3 p) {
    p = fract(p);
    float depth = 64.0 * p.y;
    vec2 slice = vec2(mod(floor(depth), 8.0), floor(depth / 8.0));
    vec2 pair = textureLod(billows, (64.0 * slice + 63.0 * p.xz + 0.5) / 512.0, 0.0).rg;
    return mix(pair.x, pair.y, fract(depth));
}

// Returns roughly how far inside the cloud `p` is, which is negative in clear air.
float intoCloud(vec3 p) {
    vec3 wind = iTime * vec3(0.006, -0.003, 0.0);
    float heaps = billow(0.13 * p + wind);
    float tufts = billow(0.62 * p + 3.0 * wind);
    return cloudTop - p.y + 1.35 * (heaps - 0.92) + 0.5 * (tufts - 0.7);
}

float sunShare(vec3 p) { return smoothstep(-0.09, 0.03, p.y - textureLod(land, p.xz / TILE, 0.0).b); }

float distanceToLand(vec3 eye, vec3 ray) {
    float far = 0.5;
    for (int i = 0; i < 110; i++) {
        vec3 p = eye + ray * far;
        float above = p.y - textureLod(height, p.xz / TILE, 0.0).r;
        if (above < 0.0008 * far) break;
        if (far > FAR || p.y > 2.6) return FAR;
        far += 0.55 * above + 0.002 * far;
    }
    return far;
}

vec3 shadeLand(vec3 p) {
    vec4 ground = textureLod(land, p.xz / TILE, 0.0);
    // A small copy of the whole range serves as the texture of the rock.
    vec4 crags = textureLod(land, p.zx * 5.3 / TILE, 0.0);
    vec2 slope = ground.xy + 0.4 * crags.yx;
    vec3 normal = normalize(vec3(-slope.x, 1.0, -slope.y));

    // Snow lies where it is high and not too steep.
    float snow = smoothstep(0.56, 0.68, normal.y + 0.22 * (p.y - 1.5));
    vec3 surface = mix(vec3(0.12, 0.095, 0.09) * (0.4 + crags.a), vec3(0.85), snow);
    vec3 direct = 1.3 * sunlight() * max(dot(normal, towardsSun()), 0.0) * sunShare(p);
    return surface * (direct + 1.1 * SKYLIGHT * ground.a * (0.6 + 0.4 * normal.y));
}

// Returns the cloud's light, and in alpha how much shows through it.
vec4 marchCloud(vec3 eye, vec3 ray, float end, float jitter) {
    vec4 sum = vec4(0.0, 0.0, 0.0, 1.0);
    if (ray.y >= 0.0) return sum;
    // Droplets scatter mostly forwards, which gives cloud its silver lining.
    float lining = 0.75 + 1.3 * pow(0.5 + 0.5 * dot(ray, towardsSun()), 14.0);
    float far = max((cloudTop + 0.15 - eye.y) / ray.y, 0.0);
    far += jitter * (0.02 + 0.012 * far);
    for (int i = 0; i < 64 && far < end && sum.a > 0.02; i++) {
        vec3 p = eye + ray * far;
        float inside = intoCloud(p);
        float stride = max(0.02 + 0.012 * far, -0.8 * inside);
        if (inside > 0.0) {
            // Two looks towards the sun stand in for a whole march.
            float shade = max(intoCloud(p + 0.09 * towardsSun()), 0.0) + max(intoCloud(p + 0.45 * towardsSun()), 0.0);
            float lit = (0.88 * exp(-17.0 * shade) + 0.12 * exp(-3.0 * shade)) * mix(0.08, 1.0, sunShare(p));
            float open = smoothstep(-CLOUD_DEPTH, -0.1, p.y - cloudTop);
            vec3 light = 0.36 * sunlight() * lining * lit + SKYLIGHT * mix(0.3, 1.15, open);
            float cover = 1.0 - exp(-min(160.0 * inside, 24.0) * min(stride, end - far));
            sum.rgb += sum.a * cover * throughAir(light, ray, far);
            sum.a *= 1.0 - cover;
        }
        far += stride;
    }
    return sum;
}

// The thin cloud overhead is a flat sheet.
vec3 upperSky(vec3 ray) {
    vec2 p = ray.xz / (max(ray.y, 0.0) + 0.09) * vec2(0.06, 0.16) + 0.002 * iTime;
    float wisps = billow(vec3(p.x, 0.3, p.y));
    wisps += 0.45 * billow(vec3(4.0 * p.x + wisps, 0.7, 5.0 * p.y));
    float cover = smoothstep(1.02, 1.4, wisps) * smoothstep(0.02, 0.16, ray.y);
    vec3 light = mix(sky(ray), 0.3 * sunlight() + 0.8 * sky(ray), 0.8 * cover);
    return light + 12.0 * sunlight() * smoothstep(0.99982, 0.99992, dot(ray, towardsSun()));
}

void mainImage(out vec4 color, in vec2 pixel) {
    vec2 screen = (pixel - 0.5 * iResolution.xy) / iResolution.y;
    float flown = speed * iTime;
    vec3 eye = vec3(0.4 * sin(0.2 * flown), 2.0, flown);
    vec3 ahead = normalize(vec3(0.3 + 0.12 * sin(0.13 * flown), -0.1, 1.0));
    vec3 right = normalize(vec3(ahead.z, 0.0, -ahead.x));
    vec3 ray = normalize(screen.x * right + screen.y * cross(ahead, right) + 1.15 * ahead);

    float far = distanceToLand(eye, ray);
    vec3 light = far < FAR ? throughAir(shadeLand(eye + ray * far), ray, far) : upperSky(ray);
    // Starting each ray a little later than its neighbour hides the steps of the march.
    vec3 chance = random(vec3(pixel, 0.0));
    vec4 cloud = marchCloud(eye, ray, min(far, FAR), fract(dot(pixel, vec2(0.7549, 0.5698))));
    light = cloud.rgb + cloud.a * light;

    // Roll the highlights off, deepen the shadows, and encode for the screen.
    light = 1.0 - exp(-1.25 * exposure * light);
    light = mix(light, smoothstep(0.0, 1.0, light), 0.45);
    color = vec4(pow(light, vec3(1.0 / 2.0)) + (chance - 0.5) / 255.0, 1.0);
}
