//! Every name that the host feeds: wetpaint's own, and other hosts' usual ones.

use super::{Number, Shape};

/// A value that the host computes for each pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Feed {
    Resolution,
    /// The resolution, then where the part that is being drawn starts.
    Viewport,
    Time,
    TimeDelta,
    Frame,
    FrameRate,
    Mouse,
    Date,
    ChannelResolution,
    ChannelTime,
    SampleRate,
    Pointer,
    /// The hover position from 0 to 1.
    PointerUv,
    VertexCount,
    /// The matrices of a camera that leaves positions as they are.
    Identity,
    /// A cube map's face, or a compute pass's repeat.
    Part,
    ProbeArgument,
    /// A built-in that is declared or mentioned, but that no running code reads.
    Unused,
}

impl Feed {
    pub fn changes_with_time(self) -> bool {
        matches!(self, Self::Time | Self::TimeDelta | Self::Frame | Self::FrameRate | Self::Date | Self::ChannelTime)
    }
}

/// A uniform that needs no declaration.
pub struct BuiltIn {
    pub name: &'static str,
    pub glsl_type: &'static str,
    pub wgsl_type: &'static str,
    pub feed: Feed,
    /// Names that get the same value when a shader declares them.
    pub aliases: &'static [&'static str],
}

const fn built_in(
    name: &'static str,
    [glsl_type, wgsl_type]: [&'static str; 2],
    feed: Feed,
    aliases: &'static [&'static str],
) -> BuiltIn {
    BuiltIn { name, glsl_type, wgsl_type, feed, aliases }
}

const FLOAT: [&str; 2] = ["float", "f32"];
const INT: [&str; 2] = ["int", "i32"];
const VEC4: [&str; 2] = ["vec4", "vec4f"];
pub const PROBE_ARGUMENT: &str = "wetpaint_argument";
/// Each built-in uniform also goes by its name after this, for generated code.
pub const RESERVED_PREFIX: &str = "wetpaint_";
/// A function named with this gives the value of the uniform or varying that the rest names.
pub const FEED_PREFIX: &str = "wetpaint_feed_";
/// A texture named with this is the one that the rest names.
pub const SAME_TEXTURE_PREFIX: &str = "wetpaint_same_";
/// What each host calls the picture that a filter works on.
pub const PICTURE_INPUTS: [&str; 5] = [CHANNELS[0], "u_tex0", "inputImage", "startImage", "channel0"];
pub const CUBE_FACE: &str = "wetpaint_face";

pub const UNIFORMS: &[BuiltIn] = &[
    built_in("iResolution", ["vec3", "vec3f"], Feed::Resolution, &["resolution", "uResolution", "u_resolution"]),
    built_in("iTime", FLOAT, Feed::Time, &["time", "uTime", "u_time", "iGlobalTime"]),
    built_in("iTimeDelta", FLOAT, Feed::TimeDelta, &["delta", "deltaTime", "uDelta", "uDeltaTime", "u_delta"]),
    built_in("iFrame", INT, Feed::Frame, &["frame", "uFrame", "u_frame"]),
    built_in("iFrameRate", FLOAT, Feed::FrameRate, &[]),
    built_in("iMouse", VEC4, Feed::Mouse, &[]),
    built_in("iDate", VEC4, Feed::Date, &["uDate", "u_date"]),
    built_in("iChannelResolution", ["vec3[4]", "array<vec3f, 4>"], Feed::ChannelResolution, &[]),
    built_in("iChannelTime", ["float[4]", "array<f32, 4>"], Feed::ChannelTime, &[]),
    built_in("iSampleRate", FLOAT, Feed::SampleRate, &[]),
    built_in("iPointer", VEC4, Feed::Pointer, &["u_mouse"]),
    built_in("iPointerUv", ["vec2", "vec2f"], Feed::PointerUv, &["mouse", "uMouse", "uPointer"]),
    built_in("iVertexCount", INT, Feed::VertexCount, &["numVerts", "vertexCount"]),
    built_in("iRepeat", INT, Feed::Part, &[]),
    built_in(CUBE_FACE, INT, Feed::Part, &[]),
    built_in(PROBE_ARGUMENT, ["uvec3", "vec3u"], Feed::ProbeArgument, &[]),
];

/// The matrices that three.js declares for every material, and glslViewer's.
pub const CAMERA: [(&str, &str); 6] = [
    ("u_modelViewProjectionMatrix", "mat4"),
    ("projectionMatrix", "mat4"),
    ("modelViewMatrix", "mat4"),
    ("modelMatrix", "mat4"),
    ("viewMatrix", "mat4"),
    ("normalMatrix", "mat3"),
];

/// Every name of a built-in uniform that needs no declaration.
pub fn undeclared_uniforms() -> impl Iterator<Item = (String, &'static BuiltIn)> {
    UNIFORMS
        .iter()
        .flat_map(|uniform| ["", RESERVED_PREFIX].map(|prefix| (format!("{prefix}{}", uniform.name), uniform)))
}

pub fn feed(name: &str) -> Option<Feed> {
    let known = UNIFORMS.iter().find(|uniform| {
        uniform.name == name
            || name.strip_prefix(RESERVED_PREFIX) == Some(uniform.name)
            || uniform.aliases.contains(&name)
    });
    known.map(|uniform| uniform.feed).or(CAMERA.iter().any(|(matrix, _)| *matrix == name).then_some(Feed::Identity))
}

/// The built-in uniform that `name` is another name for. A struct's member goes by the last part of its name.
pub fn alias_of(name: &str) -> Option<&'static BuiltIn> {
    UNIFORMS.iter().find(|uniform| uniform.aliases.contains(&last_part(name)))
}

/// The value that a uniform of this name and shape is fed. An alias is fed only if its type suits the value.
pub fn feed_for(name: &str, shape: Shape) -> Option<Feed> {
    let Some(built_in) = alias_of(name) else { return feed(last_part(name)) };
    let is_scalar = matches!(built_in.glsl_type, "float" | "int");
    let is_numbers = shape.number != Number::Bool && shape.columns == 1 && shape.length.is_none();
    (is_numbers && (shape.width == 1 || !is_scalar)).then_some(built_in.feed)
}

fn last_part(name: &str) -> &str {
    name.rsplit_once('.').map_or(name, |(_, member)| member)
}

/// A texture that needs no declaration.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HostTexture {
    Previous,
    Trail,
    Keyboard,
    Audio,
    Spectrum,
    Webcam,
    /// Fed by `sketch.toml` alone.
    Channel,
}

pub const CHANNELS: [&str; 4] = ["iChannel0", "iChannel1", "iChannel2", "iChannel3"];

/// Each texture's own name, then its aliases.
pub const TEXTURES: &[(HostTexture, &[&str])] = &[
    (HostTexture::Previous, &["iPrev", "uPrev", "u_prev", "backbuffer", "u_backbuffer"]),
    (HostTexture::Trail, &["iTrail", "uTrail", "u_trail"]),
    (HostTexture::Keyboard, &["iKeyboard"]),
    (HostTexture::Audio, &["iAudio"]),
    (HostTexture::Spectrum, &["iSpectrum"]),
    (HostTexture::Webcam, &["iWebcam"]),
    (HostTexture::Channel, &[CHANNELS[0]]),
    (HostTexture::Channel, &[CHANNELS[1]]),
    (HostTexture::Channel, &[CHANNELS[2]]),
    (HostTexture::Channel, &[CHANNELS[3]]),
];

pub fn host_texture(name: &str) -> Option<HostTexture> {
    TEXTURES.iter().find(|(_, names)| names.contains(&name)).map(|(texture, _)| *texture)
}

pub fn undeclared_textures<'a>() -> impl Iterator<Item = &'a str> {
    TEXTURES.iter().map(|(_, names)| names[0])
}

/// What a vertex shader's input holds, although there is no vertex data.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attribute {
    VertexIndex,
    InstanceIndex,
    /// The corners of one triangle that covers the target.
    Position,
    Uv,
    Normal,
}

/// Each attribute's GLSL type and the names that need no declaration, then the names that do.
pub const ATTRIBUTES: &[(Attribute, &str, &[&str], &[&str])] = &[
    (Attribute::VertexIndex, "int", &["gl_VertexID", "gl_VertexIndex"], &["vertexId"]),
    (Attribute::InstanceIndex, "int", &["gl_InstanceID", "gl_InstanceIndex"], &["instanceId"]),
    (Attribute::Position, "vec3", &["position"], &["a_position", "aPosition", "aVertexPosition"]),
    (Attribute::Uv, "vec2", &["uv"], &["a_texcoord", "a_texCoord", "aTexCoord", "aTextureCoord"]),
    (Attribute::Normal, "vec3", &["normal"], &[]),
];

pub fn attribute(name: &str) -> Option<Attribute> {
    let found =
        ATTRIBUTES.iter().find(|(_, _, undeclared, declared)| undeclared.contains(&name) || declared.contains(&name));
    found.map(|(attribute, ..)| *attribute)
}
