// iTrail is taken as the height of a liquid that lies on the picture. Its slope bends the view, and catches the light.

override strength: f32 = 0.5; // 0..2 how far the picture is bent
override ripples: f32 = 2.5;  // 0..8 rings from the wake's edge to its middle
override fringe: f32 = 0.4;   // 0..1 how far the colours part
override shine: f32 = 0.5;    // 0..2

fn height(uv: vec2f) -> f32 {
    let trail = smoothstep(0.0, 1.0, textureSample(iTrail, iTrailSampler, uv).r);
    return trail + 0.4 * sqrt(trail) * sin(6.2832 * ripples * trail + 5.0 * iTime) / (1.0 + ripples);
}

fn source(uv: vec2f) -> vec4f {
    return textureSample(iChannel0, iChannel0Sampler, on_source(uv));
}

fn mainImage(pixel: vec2f) -> vec4f {
    let uv = pixel / iResolution.xy;
    let unit = min(iResolution.x, iResolution.y) / iResolution.xy;
    let across = vec2f(0.006 * unit.x, 0.0);
    let up = vec2f(0.0, 0.006 * unit.y);
    let slope = 6.0 * vec2f(height(uv + across) - height(uv - across), height(uv + up) - height(uv - up));

    let bend = 0.09 * strength * slope * unit;
    let middle = source(uv + bend);
    let color = vec3f(source(uv + bend * (1.0 - 0.4 * fringe)).r, middle.g, source(uv + bend * (1.0 + 0.4 * fringe)).b);

    // A lamp at the top left glints on the slopes that face it, and still water stays as it was.
    let facing = dot(slope, vec2f(0.6, -0.8));
    let glint = 0.7 * smoothstep(0.35, 1.3, facing);
    return vec4f(color * (1.0 + 0.25 * shine * clamp(facing, -1.0, 1.0)) + shine * glint, middle.a);
}
