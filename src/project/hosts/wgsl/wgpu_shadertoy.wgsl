var<private> i_resolution: vec3f;
var<private> i_time: f32;
var<private> i_time_delta: f32;
var<private> i_frame: u32;
var<private> i_framerate: f32;
var<private> i_mouse: vec4f;
var<private> i_date: vec4f;
var<private> i_channel_resolution: array<vec4f, 4>;

#define i_channel0 iChannel0
#define i_channel1 iChannel1
#define i_channel2 iChannel2
#define i_channel3 iChannel3
#define sampler0 iChannel0Sampler
#define sampler1 iChannel1Sampler
#define sampler2 iChannel2Sampler
#define sampler3 iChannel3Sampler

fn wetpaint_derive_host() {
    i_resolution = wetpaint_iResolution;
    i_time = wetpaint_iTime;
    i_time_delta = wetpaint_iTimeDelta;
    i_frame = u32(wetpaint_iFrame);
    i_framerate = wetpaint_iFrameRate;
    i_mouse = wetpaint_iMouse;
    i_date = wetpaint_iDate;
    for (var channel = 0; channel < 4; channel++) {
        i_channel_resolution[channel] = vec4f(wetpaint_iChannelResolution[channel], 0.0);
    }
}

fn mainImage(pixel: vec2f) -> vec4f {
    return shader_main(pixel);
}
