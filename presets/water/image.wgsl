// Each ray splits at the surface. Some of it bounces to the sky, and the rest bends down to the bed.

var waves: texture_2d<f32>;
var caustics: texture_2d<f32>;
var pebbles: texture_2d<f32>;

var<uniform> tint: vec3f = vec3f(0.32, 0.84, 0.95); // color what is left of white after one unit of water
override rainbow: f32 = 1.0;                       // 0..3 how far the colours part

fn sky(ray: vec3f) -> vec3f {
    let facing = max(dot(ray, SUN), 0.0);
    let blue = mix(vec3f(0.4, 0.95, 1.4), vec3f(0.1, 0.4, 1.0), sqrt(saturate(ray.y)));
    return blue + vec3f(1.0, 0.9, 0.7) * (0.7 * pow(facing, 80.0) + 160.0 * pow(facing, 2500.0));
}

// The pointer's trail makes rings, which are steepest where the trail is.
fn stirring(uv: vec2f) -> vec2f {
    let here = textureSample(iTrail, iTrailSampler, uv).r;
    let right = textureSample(iTrail, iTrailSampler, uv + vec2f(0.006, 0.0)).r;
    let above = textureSample(iTrail, iTrailSampler, uv + vec2f(0.0, 0.01)).r;
    return 2.5 * (vec2f(right, above) - here) * cos(14.0 * here + 5.0 * iTime);
}

// Water bends blue more than red, so each colour's caustic lands a little apart.
fn sunlight(place: vec2f) -> vec3f {
    let uv = place / TILE;
    let apart = 0.0014 * rainbow * SUN.xz;
    return vec3f(textureSampleBias(caustics, causticsSampler, uv - apart, 0.6).r,
                 textureSampleBias(caustics, causticsSampler, uv, 0.6).r,
                 textureSampleBias(caustics, causticsSampler, uv + apart, 0.6).r);
}

fn mainImage(pixel: vec2f) -> vec4f {
    let screen = (pixel - 0.5 * iResolution.xy) / max(iResolution.y, 0.5625 * iResolution.x);
    let eye = vec3f(0.03 * iTime, 1.7, 0.0);
    let ahead = normalize(vec3f(0.0, -0.82, 1.0));
    let ray = normalize(vec3f(screen.x, 0.0, 0.0) + screen.y * vec3f(0.0, ahead.z, -ahead.y) + 1.25 * ahead);

    let surface = eye.xz - ray.xz * eye.y / ray.y;
    let wave = textureSample(waves, wavesSampler, surface / TILE);
    // A small, turned copy of the waves adds the ripples that glitter.
    let ripple = textureSample(waves, wavesSampler, 2.7 * surface.yx / TILE).yx;
    let normal = normal_of(wave.xy + 0.22 * ripple + stirring(pixel / iResolution.xy));

    // The bed shelves away from the eye.
    let down = refract(ray, normal, AIR_TO_WATER);
    let deep = depth * (0.1 + 0.11 * surface.y * surface.y) + wave.z;
    let path = deep / -down.y;
    let bed = surface + down.xz * path;
    let ground = textureSample(pebbles, pebblesSampler, bed / 3.7);
    var light = ground.rgb * (vec3f(0.2, 0.26, 0.3) + vec3f(2.0, 1.85, 1.55) * ground.a * sunlight(bed));

    // Water takes the red out of light, on its way down and on its way up.
    light *= pow(max(tint, vec3f(0.01)), vec3f(path + deep));
    light = mix(0.3 * tint * tint * vec3f(0.0, 0.6, 1.0), light, exp(-0.4 * path));

    // The surface is a better mirror the more it is seen from the side.
    let mirror = 0.02 + 0.98 * pow(1.0 - saturate(dot(-ray, normal)), 5.0);
    light = mix(light, sky(reflect(ray, normal)), mirror);

    light = 1.0 - exp(-1.35 * light);
    light = mix(light, smoothstep(vec3f(0.0), vec3f(1.0), light), 0.5);
    return vec4f(pow(light, vec3f(1.0 / 2.0)), 1.0);
}
