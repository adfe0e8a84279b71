// iTrail is a grey texture of where the pointer has been, and needs no declaration. Here it turns sequins over, from
// their peacock side to their gold one.

override rows: f32 = 26.0;  // 10..120 sequins along the shorter side
override glow: f32 = 0.4;   // 0..1 light between the sequins
override raw: bool = false; // show iTrail itself

const GOLD = vec3f(1.0, 0.52, 0.13);

fn trail(pixel: vec2f) -> f32 {
    return textureSampleLevel(iTrail, iTrailSampler, pixel / iResolution.xy, 0.0).r;
}

// Returns two repeatable numbers from -0.5 to 0.5 for a sequin.
fn random(cell: vec2f) -> vec2f {
    let c = vec2u(vec2i(cell));
    var h = c.x * 0x6d2b91a7u + c.y * 0x3c8f5e93u + 0x51c7u;
    h = (h ^ (h >> 15u)) * 0x5a1fd36bu;
    return vec2f(vec2u(h >> 22u, h >> 12u) & vec2u(1023u)) / 1023.0 - 0.5;
}

// A sequin is a mirror. This is the room that it shows, by the way that it leans.
fn room(lean: vec2f) -> f32 {
    let lamp = lean - vec2f(-0.3, 0.36);
    let window = lean - vec2f(0.42, -0.2);
    return 0.07 + 0.7 * exp(-5.0 * dot(lamp, lamp)) + 5.0 * exp(-45.0 * dot(lamp, lamp)) + 0.7 * exp(-14.0 * dot(window, window));
}

// Lays the sequin of `cell` over `behind`. Lengths are in sequins, each of which is `spacing` pixels.
fn sequin(behind: vec3f, p: vec2f, cell: vec2f, spacing: f32) -> vec3f {
    let centre = vec2f(cell.x + 0.5 * (cell.y % 2.0), 0.8 * cell.y);
    let chance = random(cell);

    // The trail is read at the sequin's middle, so that it turns as one piece. A breeze keeps the wall alive.
    let place = centre / rows;
    let breeze = vec2f(sin(4.0 * place.x + 2.0 * sin(3.0 * place.y + 0.5 * iTime) - 1.1 * iTime),
                       sin(5.0 * place.y - 2.5 * place.x + 1.5 * sin(2.6 * place.x - 0.4 * iTime) + 0.8 * iTime));
    let angle = 3.1416 * smoothstep(0.05, 0.6, trail(centre * spacing) * (1.0 + 0.7 * chance.x));
    let is_gold = cos(angle) < 0.0;

    // A turning disc looks narrower.
    let width = max(abs(cos(angle)), 0.12);
    let local = (p - centre) / (0.6 * vec2f(width, 1.0));
    let r = length(local);
    let pixel_size = 1.7 / spacing;
    let cover = saturate((1.0 - r) / pixel_size + 0.5) * saturate((r - 0.11) / pixel_size + 0.5);

    // Each is a shallow cup with a rolled rim.
    let cup = local * (0.5 * smoothstep(0.8, 1.0, r) - 0.13);
    let lean = 0.3 * breeze + 0.24 * chance + cup + vec2f(0.3 * sin(2.0 * angle), 0.0);
    let peacock = mix(vec3f(0.2, 0.04, 0.75), vec3f(0.0, 0.6, 0.62), smoothstep(-0.35, 0.4, lean.y + 0.4 * lean.x));
    let seen = room(lean);
    let light = select(peacock * seen, GOLD * (0.35 + 1.7 * seen), is_gold) + 0.035 * seen * seen;

    let shadow = mix(0.3, 1.0, smoothstep(0.85, 1.4, length(local + vec2f(-0.08, 0.2))));
    return mix(behind * shadow, light, cover);
}

fn mainImage(pixel: vec2f) -> vec4f {
    let here = trail(pixel);
    if (raw) {
        return vec4f(vec3f(here), 1.0);
    }

    // The sequins hang like roof tiles, each row over the one below it.
    let spacing = min(iResolution.x, iResolution.y) / rows;
    let p = pixel / spacing;
    var light = vec3f(0.003, 0.003, 0.012) + 3.0 * glow * here * GOLD * GOLD;
    for (var i = 0; i < 6; i++) {
        let row = floor(p.y / 0.8) + f32(i / 2);
        let column = floor(p.x - 0.5 * (row % 2.0)) + f32(i % 2);
        light = sequin(light, p, vec2f(column, row), spacing);
    }
    return vec4f(pow(1.0 - exp(-1.3 * light), vec3f(1.0 / 1.9)), 1.0);
}
