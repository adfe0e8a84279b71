// These are what Processing's own vertex shader gives a white rectangle that covers the picture.
vec4 wetpaint_feed_vertTexCoord() { return vec4(gl_FragCoord.xy / wetpaint_iResolution.xy, 1, 1); }
vec4 wetpaint_feed_vertColor() { return vec4(1); }
vec4 wetpaint_feed_backVertColor() { return vec4(1); }
