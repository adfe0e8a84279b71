// There is no vertex data. Division and remainder turn a vertex's index into "this corner, of this triangle, of this
// disc", and each instance is one ring. The rings are threaded on a knot, and seen through a lens.

override speed: f32 = 1.0;      // 0..4 how fast the wave travels
override twist: f32 = 0.5;      // 0..1 how far each ring turns from the last
override size: f32 = 1.0;       // 0.2..1.6 of the discs
override aperture: f32 = 1.0;   // 0..2 how much near and far discs blur
override facets: bool = false;  // show the triangles

const TAU = 6.2831853;
const SLICES = 8u;
const RINGS = 360.0; // sketch.toml draws this many instances.
const EYE = 4.4;

struct Corner {
    @builtin(position) position: vec4f,
    @location(0) local: vec2f, // within the disc, whose radius is 1
    @location(1) light: vec3f,
}

fn around(turns: f32) -> vec2f {
    return vec2f(cos(TAU * turns), sin(TAU * turns));
}

// Returns a point of a trefoil knot, which closes when `along` reaches 1.
fn knot(along: f32) -> vec3f {
    let coil = 0.55 * around(3.0 * along);
    return vec3f((1.25 + coil.x) * around(2.0 * along + 0.012 * speed * iTime), 1.15 * coil.y);
}

@vertex
fn place(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Corner {
    let corner = index % 3u;
    let slice = index / 3u % SLICES;
    let disc = f32(index / (3u * SLICES));
    let discs = f32(u32(iVertexCount) / (3u * SLICES));
    let along = f32(instance) / RINGS;

    // Each ring stands square to the knot, and swells as the wave passes.
    let forward = normalize(knot(along + 0.001) - knot(along));
    let side = normalize(cross(forward, vec3f(0.0, 0.0, 1.0)));
    let wave = 0.5 + 0.5 * sin(TAU * 5.0 * along - 1.2 * speed * iTime);
    let turns = (disc + round(twist * 80.0) * along * 2.0) / discs + 0.03 * speed * iTime;
    let spoke = mix(0.13, 0.3, wave * wave) * around(turns);

    // One disc in a dozen has come loose, and drifts around the knot.
    let chance = fract(vec2f(0.7548777, 0.5698403) * (f32(instance) * discs + disc) + 7.0 * along * along);
    let loose = step(0.92, chance.x);
    var p = knot(along) + (1.0 + loose * 7.0 * chance.y) * (spoke.x * side + spoke.y * cross(side, forward));
    p = vec3f(p.x, mat2x2f(0.62, 0.785, -0.785, 0.62) * p.yz);
    let far = max(EYE - p.z, 0.3);

    // A lens spreads a point that is out of focus into a disc, which is dimmer for being larger.
    let sharp = max(0.009 * size * EYE / far / 2.0, 1.6 / iResolution.y);
    let radius = length(vec2f(sharp, 0.13 * aperture * (far - 3.5) / far));
    let spread = sharp * sharp / (radius * radius);

    var light = mix(vec3f(0.05, 0.4, 1.0), vec3f(1.0, 0.1, 0.3), smoothstep(0.15, 0.7, wave));
    light = mix(light, vec3f(1.0, 0.55, 0.16), smoothstep(0.7, 1.0, wave));
    light *= spread * (3.4 + 26.0 * loose * chance.y * chance.y) * select(1.0, 0.5, facets && slice % 2u == 0u);

    // Corner 0 is the disc's middle. The others sit just outside its rim, so that a whole circle fits in the octagon.
    let local = select(1.15 * around(f32(slice + corner) / f32(SLICES)), vec2f(0.0), corner == 0u);
    // Clip space runs from -1 to 1 both ways, so the longer side is squeezed.
    let aspect = min(iResolution.x, iResolution.y) / iResolution.xy;
    let middle = 2.3 * p.xy / far - vec2f(0.0, 0.08);
    return Corner(vec4f((middle + radius * local) * aspect, 0.0, 1.0), local, light);
}

@fragment
fn shade(corner: Corner) -> @location(0) vec4f {
    // fwidth is how much r changes over one pixel, which gives a smooth rim at any size.
    let r = length(corner.local);
    let cover = saturate((1.0 - r) / max(fwidth(r), 0.0001) + 0.5) * (0.75 + 0.5 * r * r * r);
    return vec4f(corner.light * select(cover, 1.0, facets), 1.0);
}
