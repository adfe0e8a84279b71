// The scent spreads and fades, and gains from the agents' visits and from the pointer.

override linger = 0.9; // 0.7..0.99

// A pass that samples what it also writes is given a copy from just before.
var smell: texture_2d<f32>;
var scent: texture_storage_2d<rgba16float, write>;

@compute @workgroup_size(8, 8)
fn diffuse(@builtin(global_invocation_id) id: vec3u) {
    let uv = (vec2f(id.xy) + 0.5) / WORLD;
    // Two filtered samples a little off centre blur as much as is needed.
    let nudge = 0.3 * vec2f(1.0, select(1.0, -1.0, iFrame % 2 == 0)) / WORLD;
    let near = textureSampleLevel(smell, smellSampler, uv + nudge, 0.0).r + textureSampleLevel(smell, smellSampler, uv - nudge, 0.0).r;
    let visitors = f32(atomicExchange(&visits[cell(vec2f(id.xy))], 0u));
    let food = 5.0 * textureSampleLevel(iTrail, iTrailSampler, uv, 0.0).r;
    textureStore(scent, id.xy, vec4f(min(0.5 * near * linger + visitors + food, 1000.0), visitors, 0.0, 1.0));
}
