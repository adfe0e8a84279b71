struct Time { elapsed: f32, delta: f32, frame: u32 }
struct Mouse { pos: vec2i, zoom: f32, click: i32, start: vec2i, delta: vec2i }
struct DispatchInfo { id: u32 }

var<private> time: Time;
var<private> mouse: Mouse;
var<private> dispatch: DispatchInfo;

var screen: texture_storage_2d<rgba16float, write>;
var pass_in: texture_2d_array<f32>;
var pass_out: texture_storage_2d_array<WETPAINT_PASS_FORMAT, write>;
var channel0: texture_2d<f32>;
var channel1: texture_2d<f32>;

// That host's y runs down, and its pointer starts in the middle.
fn wetpaint_from_top(place: vec2f) -> vec2i {
    let size = wetpaint_iResolution.xy;
    return vec2i(select(vec2f(place.x, size.y - 1.0 - place.y), 0.5 * size, all(place == vec2f())));
}

fn wetpaint_derive_host() {
    time = Time(wetpaint_iTime, wetpaint_iTimeDelta, u32(wetpaint_iFrame));
    let is_held = wetpaint_iMouse.z > 0.0;
    let moved = select(vec2f(), round(wetpaint_iPointer.zw * wetpaint_iTimeDelta) * vec2f(1.0, -1.0), is_held);
    mouse = Mouse(wetpaint_from_top(wetpaint_iMouse.xy), 1.0, i32(is_held), wetpaint_from_top(abs(wetpaint_iMouse.zw)), vec2i(moved));
    dispatch.id = u32(wetpaint_iRepeat);
}

fn keyDown(code: u32) -> bool {
    return textureLoad(iKeyboard, vec2u(code, 0u), 0).r > 0.5;
}

#ifdef WETPAINT_KEY_BITS
var<private> _keyboard: array<vec4u, 2>;

fn wetpaint_derive_keys() {
    for (var code = 0u; code < 256u; code++) {
        _keyboard[code / 128u][code / 32u % 4u] |= u32(keyDown(code)) << (code % 32u);
    }
}
#endif

fn assert(index: i32, holds: bool) {}

fn passStore(layer: i32, texel: vec2i, value: vec4f) {
    textureStore(pass_out, texel, layer, value);
}

fn passLoad(layer: i32, texel: vec2i, level: i32) -> vec4f {
    return textureLoad(pass_in, texel, layer, level);
}

fn passSampleLevelBilinearRepeat(layer: i32, uv: vec2f, level: f32) -> vec4f {
    return textureSampleLevel(pass_in, bilinear, fract(uv), layer, level);
}
