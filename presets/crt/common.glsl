// This file comes first in every GLSL pass.

// Returns where `uv` falls on iChannel0, which is cropped to fill the picture if its shape differs.
vec2 onSource(vec2 uv) {
    vec2 zoom = iResolution.xy / max(iChannelResolution[0].xy, 1.0);
    return 0.5 + (uv - 0.5) * zoom / max(zoom.x, zoom.y);
}
