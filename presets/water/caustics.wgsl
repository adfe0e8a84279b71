// A net of sunlight is laid on the surface, and each knot is bent down to the bed. Where the net bunches up, the same
// light falls on less ground, and is brighter.

var waves: texture_2d<f32>;

struct Knot {
    @builtin(position) position: vec4f,
    @location(0) surface: vec2f, // where its light entered the water, in pixels
}

@vertex
fn bend(@builtin(vertex_index) index: u32, @builtin(instance_index) row: u32) -> Knot {
    var corners = array(vec2f(0, 0), vec2f(1, 0), vec2f(0, 1), vec2f(0, 1), vec2f(1, 0), vec2f(1, 1));
    let knot = (vec2f(f32(index / 6u), f32(row)) + corners[index % 6u]) / f32(iVertexCount / 6);
    // The net is wider than the tile, since light also comes in from the tiles around it.
    let uv = mix(vec2f(-0.08), vec2f(1.08), knot);

    let slope = textureSampleLevel(waves, wavesSampler, uv, 0.0).xy;
    let ray = refract(-SUN, normal_of(slope), AIR_TO_WATER);
    let calm = refract(-SUN, vec3f(0.0, 1.0, 0.0), AIR_TO_WATER);
    let landing = uv + 2.4 * depth * (calm.xz / calm.y - ray.xz / ray.y) / TILE;
    return Knot(vec4f(2.0 * landing - 1.0, 0.0, 1.0), uv * iResolution.xy);
}

@fragment
fn gather(knot: Knot) -> @location(0) vec4f {
    // This is the area of surface whose light lands on this one pixel.
    let area = abs(determinant(mat2x2f(dpdx(knot.surface), dpdy(knot.surface))));
    return vec4f(vec3f(min(area, 7.0)), 1.0);
}
