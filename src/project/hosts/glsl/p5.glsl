vec4 wetpaint_feed_canvasSize() { return wetpaint_iResolution.xyxy; }
vec4 wetpaint_feed_texelSize() { return 1.0 / wetpaint_iResolution.xyxy; }
