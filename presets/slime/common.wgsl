struct Agent {
    position: vec2f,
    heading: f32,
    // How strong the scent was where it last stood.
    smelt: f32,
}

// Passes that use a buffer of the same name share it, and it keeps what they write.
var<storage, read_write> agents: array<Agent, 262144>;

// With no length, it has an element for each pixel of its size in sketch.toml.
var<storage, read_write> visits: array<atomic<u32>>;

const WORLD = vec2f(1024, 576);

fn cell(position: vec2f) -> u32 {
    return u32(position.y) * u32(WORLD.x) + u32(position.x);
}

fn random(seed: u32) -> f32 {
    var bits = seed * 747796405u + 2891336453u;
    bits = (bits ^ (bits >> 16u)) * 2246822519u;
    bits = (bits ^ (bits >> 13u)) * 3266489917u;
    return f32(bits >> 8u) / 16777216.0;
}
