// This file comes first in every WGSL pass.

// Returns where `uv` falls on iChannel0, which is cropped to fill the picture if its shape differs.
fn on_source(uv: vec2f) -> vec2f {
    let zoom = iResolution.xy / max(iChannelResolution[0].xy, vec2f(1.0));
    return 0.5 + (uv - 0.5) * zoom / max(zoom.x, zoom.y);
}

// Returns a share of the shorter side as a step in uv.
fn span(share: f32) -> vec2f {
    return share * min(iResolution.x, iResolution.y) / iResolution.xy;
}
