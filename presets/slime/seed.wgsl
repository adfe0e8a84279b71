// Runs once, on each agent: they start in an oval, facing out.

@compute @workgroup_size(64)
fn seed(@builtin(global_invocation_id) id: vec3u) {
    let angle = 6.2832 * random(2u * id.x);
    let radius = 0.36 * WORLD * sqrt(random(2u * id.x + 1u));
    agents[id.x] = Agent(0.5 * WORLD + radius * vec2f(cos(angle), sin(angle)), angle, 0.0);
}
