vec4 wetpaint_feed_u_play() { return vec4(1); }
vec4 wetpaint_feed_u_pixelDensity() { return vec4(1); }
vec4 wetpaint_feed_u_resolutionChange() { return vec4(wetpaint_iFrame == 0); }
#ifndef WETPAINT_HAS_VERTEX
vec4 wetpaint_feed_v_position() { return vec4(2.0 * gl_FragCoord.xy / wetpaint_iResolution.xy - 1.0, 0, 1); }
vec4 wetpaint_feed_v_color() { return vec4(1); }
vec4 wetpaint_feed_v_normal() { return vec4(0, 0, 1, 0); }
#endif
float wetpaint_feed_u_view2d() { return 1.0; }

// Raymarchers borrow the camera and the light of the 3D scene. A drag turns the camera about the origin.
#ifndef WETPAINT_HAS_SCENE
vec4 wetpaint_feed_u_camera() {
    vec2 turn = wetpaint_iMouse.xy == vec2(0) ? vec2(0) : (wetpaint_iMouse.xy / wetpaint_iResolution.xy - 0.5) * vec2(-6.28, -3.0);
    return 2.0 * vec4(sin(turn.x) * cos(turn.y), sin(turn.y), cos(turn.x) * cos(turn.y), 0);
}
vec4 wetpaint_feed_u_cameraDistance() { return vec4(2); }
#endif
vec4 wetpaint_feed_u_light() { return vec4(0, 100, 100, 0); }
vec4 wetpaint_feed_u_lightColor() { return vec4(1); }
vec4 wetpaint_feed_u_lightIntensity() { return vec4(1); }
vec4 wetpaint_feed_u_iblLuminance() { return vec4(0.78125); }
