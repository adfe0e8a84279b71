// These are the mean levels of the sound's low, middle and high notes.
vec4 wetpaint_feed_spectrum() {
    vec4 levels = vec4(0);
    for (int step = 0; step < 8; step++) {
        levels.x += texelFetch(iAudio, ivec2(2 + step, 0), 0).r;
        levels.y += texelFetch(iAudio, ivec2(16 + 12 * step, 0), 0).r;
        levels.z += texelFetch(iAudio, ivec2(140 + 48 * step, 0), 0).r;
    }
    return levels / 8.0;
}
