// There is no vertex data. Division and remainder turn a vertex's index into
// "this corner, of this triangle, of this disc", and each instance is one ring.

override speed: f32 = 1.0;      // 0..4 how fast the wave travels
override twist: f32 = 0.5;      // 0..1 how far each ring turns from the last
override size: f32 = 1.0;       // 0.2..1.6 of the discs
override facets: bool = false;  // show the triangles

const TAU = 6.2831853;
const SLICES = 8u;

struct Corner {
    @builtin(position) position: vec4f,
    @location(0) local: vec2f, // within the disc, whose radius is 1
    @location(1) color: vec3f,
}

fn around(turns: f32) -> vec2f {
    return vec2f(cos(TAU * turns), sin(TAU * turns));
}

@vertex
fn place(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Corner {
    let corner = index % 3u;
    let slice = index / 3u % SLICES;
    let disc = f32(index / (3u * SLICES));
    let discs = f32(u32(iVertexCount) / (3u * SLICES));
    let ring = f32(instance);

    // Corner 0 is the disc's middle. The others sit just outside its rim, so
    // that a whole circle fits inside the octagon.
    let local = select(1.15 * around(f32(slice + corner) / f32(SLICES)), vec2f(0.0), corner == 0u);

    // Each ring is a fixed ratio larger than the last, like the seeds of a flower.
    let phase = 0.6 * ring - 2.0 * speed * iTime;
    let orbit = 0.075 * pow(1.22, ring) * (1.0 + 0.04 * sin(phase));
    let turns = (disc + twist * ring + 0.25 * cos(phase)) / discs + 0.01 * speed * iTime;
    let swell = 0.5 + 0.5 * sin(phase + 5.0 * TAU * (disc + twist * ring) / discs);
    let p = orbit * (around(turns) + local * size * mix(0.05, 0.118, swell));

    // Clip space runs from -1 to 1 both ways, so squeeze the longer side.
    let aspect = min(iResolution.x, iResolution.y) / iResolution.xy;
    var color = mix(vec3f(1.0, 0.85, 0.45), vec3f(1.0, 0.33, 0.42), smoothstep(3.0, 10.0, ring - 2.0 * swell));
    color = mix(color, vec3f(0.25, 0.4, 0.95), smoothstep(8.0, 15.0, ring - 2.0 * swell));
    color *= mix(0.7, 1.0, swell) * select(1.0, 0.7, facets && slice % 2u == 0u);
    return Corner(vec4f(p * aspect, 0.0, 1.0), local, color);
}

@fragment
fn shade(corner: Corner) -> @location(0) vec4f {
    // fwidth is how much r changes over one pixel, which gives a smooth rim at any size.
    let r = length(corner.local);
    let cover = saturate((1.0 - r) / max(fwidth(r), 0.0001) + 0.5);
    return vec4f(corner.color, select(cover, 1.0, facets));
}
