// The pointer starts in the middle.
vec4 wetpaint_feed_mouse() { return wetpaint_iPointerUv == vec2(0) ? vec4(0.5) : wetpaint_iPointerUv.xyxy; }
vec4 wetpaint_feed_surfaceSize() { return vec4(wetpaint_iResolution.xy / wetpaint_iResolution.y, 0, 0); }
vec4 wetpaint_feed_surfacePosition() {
    return vec4((gl_FragCoord.xy - 0.5 * wetpaint_iResolution.xy) / wetpaint_iResolution.y, 0, 1);
}
