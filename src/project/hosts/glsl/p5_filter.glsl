// A filter has no vertex shader of its own, and counts from the top left.
vec4 wetpaint_feed_vTexCoord() {
    return vec4(0, 1, 0, 1) + vec4(1, -1, 0, 0) * gl_FragCoord.xyxy / wetpaint_iResolution.xyxy;
}
