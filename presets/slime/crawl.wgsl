// Each agent sniffs ahead and to both sides, turns to the strongest scent, takes a step and leaves its mark.

override reach = 14.0;  // 1..60 how far ahead it sniffs
override spread = 0.5;  // 0.05..1.5 how far to the side, in radians
override turn = 0.35;   // 0..1.5
override speed = 1.4;   // 0.2..4
override stray = 0.004; // 0..0.02 the share that start again somewhere else, each step

var smell: texture_2d<f32>;

fn sniff(agent: Agent, side: f32) -> f32 {
    let angle = agent.heading + side * spread;
    let uv = (agent.position + reach * vec2f(cos(angle), sin(angle))) / WORLD;
    // Too much of a good thing puts it off, or all would end in one lump.
    let scent = textureSampleLevel(smell, smellSampler, uv, 0.0).r;
    return scent * exp(-scent / 22.0);
}

@compute @workgroup_size(64)
fn crawl(@builtin(global_invocation_id) id: vec3u) {
    var agent = agents[id.x];
    let left = sniff(agent, 1.0);
    let right = sniff(agent, -1.0);
    agent.smelt = sniff(agent, 0.0);
    let whim = random(id.x + 262144u * u32(iFrame));
    if agent.smelt < max(left, right) {
        agent.heading += sign(left - right) * turn * (0.5 + whim);
    }
    agent.position = fract((agent.position + speed * vec2f(cos(agent.heading), sin(agent.heading))) / WORLD) * WORLD;
    if whim < stray {
        agent.position = WORLD * vec2f(random(bitcast<u32>(agent.heading)), random(bitcast<u32>(agent.position.x)));
    }
    agents[id.x] = agent;
    atomicAdd(&visits[cell(agent.position)], 1u);
}
