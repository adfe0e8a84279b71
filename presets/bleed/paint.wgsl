// Wet paint runs into its paler neighbours, and slowly gives way to the newest wash.

var paper: texture_2d<f32>;
var wash: texture_2d<f32>;

override run: f32 = 0.6;    // 0..1 how far the paint runs
override linger: f32 = 0.3; // 0.02..3 seconds that old paint stays

fn previous(uv: vec2f) -> vec3f {
    return textureSampleLevel(iPrev, iPrevSampler, uv, 0.0).rgb;
}

fn mainImage(pixel: vec2f) -> vec4f {
    let uv = pixel / iResolution.xy;
    let fresh = textureSampleLevel(wash, washSampler, uv, 0.0).rgb;
    // Alpha is 0 until something has been painted.
    if (textureSampleLevel(iPrev, iPrevSampler, uv, 0.0).a < 0.5) {
        return vec4f(fresh, 1.0);
    }

    // The paint looks four ways, and further where the paper is thirsty.
    let thirst = smoothstep(-0.1, 0.45, textureSampleLevel(paper, paperSampler, uv, 0.0).z);
    let angle = 0.6 * f32(iFrame % 8);
    let arm = 0.012 * run * thirst * vec2f(cos(angle), sin(angle));
    let along = arm * span(1.0);
    let across = vec2f(-arm.y, arm.x) * span(1.0);
    let darkest = min(min(previous(uv - along), previous(uv + along)), min(previous(uv - across), previous(uv + across)));

    // Both changes go by the time that has passed, so they look alike at any frame rate.
    var color = previous(uv);
    color = mix(color, min(color, mix(darkest, vec3f(1.0), 0.06)), 1.0 - exp(-20.0 * iTimeDelta));
    color = mix(color, fresh, 1.0 - exp(-iTimeDelta / linger));
    return vec4f(min(color, mix(fresh, vec3f(1.0), 0.25)), 1.0);
}
