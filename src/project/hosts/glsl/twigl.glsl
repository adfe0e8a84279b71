vec4 wetpaint_feed_r() { return wetpaint_iResolution.xyzz; }
vec4 wetpaint_feed_m() { return wetpaint_iPointerUv.xyxy; }
vec4 wetpaint_feed_t() { return vec4(wetpaint_iTime); }
vec4 wetpaint_feed_f() { return vec4(wetpaint_iFrame + 1); }
vec4 wetpaint_feed_frame() { return wetpaint_feed_f(); }

// The mean level of the spectrum.
vec4 wetpaint_feed_s() {
    float sum = 0.0;
    for (int bin = 0; bin < 1024; bin += 32) sum += texelFetch(iSpectrum, ivec2(bin, 0), 0).r;
    return vec4(sum / 32.0);
}
vec4 wetpaint_feed_sound() { return wetpaint_feed_s(); }
