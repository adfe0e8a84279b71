//! Every name that wetpaint feeds. Both languages and the highlighter read these tables, so a new name is one row.
//!
//! A new kind of value also needs a [`Feed`], and the arm that computes it where uniforms are written.

use super::{Number, Shape};

/// Each built-in uniform also goes by its name after this, which no author's macro or variable can hide.
pub const RESERVED_PREFIX: &str = "wetpaint_";
/// A host's function that is named with this gives the value of the uniform or varying that the rest names.
pub const FEED_PREFIX: &str = "wetpaint_feed_";
/// A texture that is named with this is the one that the rest names.
pub const SAME_TEXTURE_PREFIX: &str = "wetpaint_same_";
pub const INSTRUMENT_ARGUMENT: &str = "wetpaint_argument";
pub const CUBE_FACE: &str = "wetpaint_face";

/// A value that wetpaint computes for each pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Feed {
    Resolution,
    /// This is the resolution, and then where the part that is being drawn starts.
    Viewport,
    Time,
    TimeDelta,
    Duration,
    Frame,
    FrameRate,
    Mouse,
    Date,
    ChannelResolution,
    ChannelTime,
    SampleRate,
    Bands,
    Beat,
    Pointer,
    /// This is the hover position, from 0 to 1.
    PointerUv,
    VertexCount,
    /// These are the matrices of a camera that leaves positions as they are.
    Identity,
    Camera(CameraFeed),
    /// This is a cube map's face, or a compute pass's repeat.
    Part,
    InstrumentArgument,
    /// For a dispatch that is run in parts, this is two vectors: the part's first workgroup, and how many more
    /// workgroups the whole has along each axis. Both are zero for a dispatch that is run whole.
    Dispatch,
    /// The built-in is declared or mentioned, but no running code reads it.
    Unused,
}

/// A value that follows from the orbit camera.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CameraFeed {
    Position,
    Target,
    Fov,
    Near,
    Far,
    WorldFromView,
    ViewFromWorld,
    ClipFromView,
    ClipFromWorld,
}

impl Feed {
    pub fn changes_with_time(self) -> bool {
        matches!(self, Self::Time | Self::TimeDelta | Self::Frame | Self::FrameRate | Self::Date | Self::ChannelTime)
            || matches!(self, Self::Bands | Self::Beat)
    }
}

/// A uniform that needs no declaration.
pub struct BuiltIn {
    pub name: &'static str,
    pub glsl_type: &'static str,
    pub wgsl_type: &'static str,
    pub feed: Feed,
    /// These names get the same value when a shader declares them.
    pub aliases: &'static [&'static str],
}

/// One type, as GLSL and then WGSL spell it.
type TypeNames = [&'static str; 2];

const FLOAT: TypeNames = ["float", "f32"];
const INT: TypeNames = ["int", "i32"];
const VEC2: TypeNames = ["vec2", "vec2f"];
const VEC3: TypeNames = ["vec3", "vec3f"];
const VEC4: TypeNames = ["vec4", "vec4f"];
const MAT3: TypeNames = ["mat3", "mat3x3f"];
const MAT4: TypeNames = ["mat4", "mat4x4f"];

const fn uniform(name: &'static str, types: TypeNames, feed: Feed, aliases: &'static [&'static str]) -> BuiltIn {
    BuiltIn { name, glsl_type: types[0], wgsl_type: types[1], feed, aliases }
}

pub const UNIFORMS: &[BuiltIn] = &[
    uniform("iResolution", VEC3, Feed::Resolution, &["resolution", "uResolution", "u_resolution"]),
    uniform("iTime", FLOAT, Feed::Time, &["time", "uTime", "u_time", "iGlobalTime"]),
    uniform("iTimeDelta", FLOAT, Feed::TimeDelta, &["delta", "deltaTime", "uDelta", "uDeltaTime", "u_delta"]),
    uniform("iDuration", FLOAT, Feed::Duration, &[]),
    uniform("iFrame", INT, Feed::Frame, &["frame", "uFrame", "u_frame"]),
    uniform("iFrameRate", FLOAT, Feed::FrameRate, &[]),
    uniform("iMouse", VEC4, Feed::Mouse, &[]),
    uniform("iDate", VEC4, Feed::Date, &["uDate", "u_date"]),
    uniform("iChannelResolution", ["vec3[4]", "array<vec3f, 4>"], Feed::ChannelResolution, &[]),
    uniform("iChannelTime", ["float[4]", "array<f32, 4>"], Feed::ChannelTime, &[]),
    uniform("iSampleRate", FLOAT, Feed::SampleRate, &[]),
    uniform("iBands", VEC4, Feed::Bands, &[]),
    uniform("iBeat", VEC4, Feed::Beat, &[]),
    uniform("iPointer", VEC4, Feed::Pointer, &["u_mouse"]),
    uniform("iPointerUv", VEC2, Feed::PointerUv, &["mouse", "uMouse", "uPointer"]),
    uniform("iVertexCount", INT, Feed::VertexCount, &["numVerts", "vertexCount"]),
    uniform("iRepeat", INT, Feed::Part, &[]),
    uniform("iCameraPosition", VEC3, Feed::Camera(CameraFeed::Position), &[]),
    uniform("iCameraTarget", VEC3, Feed::Camera(CameraFeed::Target), &[]),
    uniform("iCameraFov", FLOAT, Feed::Camera(CameraFeed::Fov), &[]),
    uniform("iCameraNear", FLOAT, Feed::Camera(CameraFeed::Near), &[]),
    uniform("iCameraFar", FLOAT, Feed::Camera(CameraFeed::Far), &[]),
    uniform("iCameraMatrix", MAT4, Feed::Camera(CameraFeed::WorldFromView), &[]),
    uniform("iCameraView", MAT4, Feed::Camera(CameraFeed::ViewFromWorld), &[]),
    uniform("iCameraProjection", MAT4, Feed::Camera(CameraFeed::ClipFromView), &[]),
    uniform(CUBE_FACE, INT, Feed::Part, &[]),
    uniform(INSTRUMENT_ARGUMENT, ["uvec3", "vec3u"], Feed::InstrumentArgument, &[]),
];

/// In a pass with no mesh these leave positions as they are, so that its one triangle covers the target.
pub const CAMERA_MATRICES: &[BuiltIn] = &[
    uniform("u_modelViewProjectionMatrix", MAT4, Feed::Identity, &[]),
    uniform("projectionMatrix", MAT4, Feed::Identity, &[]),
    uniform("modelViewMatrix", MAT4, Feed::Identity, &[]),
    uniform("modelMatrix", MAT4, Feed::Identity, &[]),
    uniform("viewMatrix", MAT4, Feed::Identity, &[]),
    uniform("normalMatrix", MAT3, Feed::Identity, &[]),
];

/// These are three.js's uniforms, and glslViewer's one for all three matrices. They need no declaration in GLSL, or in a
/// mesh pass. The aliases are fed only in a mesh pass.
///
/// A model is neither moved nor scaled, so the matrix for its normals is a part of the view's.
pub const MESH_UNIFORMS: &[BuiltIn] = &[
    uniform("modelMatrix", MAT4, Feed::Identity, &["u_modelMatrix", "uModelMatrix"]),
    uniform(
        "viewMatrix",
        MAT4,
        Feed::Camera(CameraFeed::ViewFromWorld),
        &["u_viewMatrix", "uViewMatrix", "view_matrix"],
    ),
    uniform(
        "modelViewMatrix",
        MAT4,
        Feed::Camera(CameraFeed::ViewFromWorld),
        &["u_modelViewMatrix", "uModelViewMatrix", "worldViewMatrix"],
    ),
    uniform("normalMatrix", MAT3, Feed::Camera(CameraFeed::ViewFromWorld), &["u_normalMatrix", "uNormalMatrix"]),
    uniform(
        "projectionMatrix",
        MAT4,
        Feed::Camera(CameraFeed::ClipFromView),
        &["u_projectionMatrix", "uProjectionMatrix", "projection_matrix", "projMatrix", "proj_matrix"],
    ),
    uniform(
        "u_modelViewProjectionMatrix",
        MAT4,
        Feed::Camera(CameraFeed::ClipFromWorld),
        &[
            "modelViewProjectionMatrix",
            "uModelViewProjectionMatrix",
            "worldViewProjectionMatrix",
            "worldViewProjMatrix",
            "viewProjectionMatrix",
            "cameraViewProjMatrix",
            "viewProjection",
            "viewProj",
            "view_proj",
            "u_view_proj",
        ],
    ),
    uniform("cameraPosition", VEC3, Feed::Camera(CameraFeed::Position), &["u_camera", "view_pos"]),
    uniform("isOrthographic", ["bool", "bool"], Feed::Unused, &[]),
];

/// Returns the value that a uniform of this name and shape is fed in a mesh pass, besides what [`feed_for`] gives.
pub fn mesh_feed(name: &str, shape: Shape) -> Option<Feed> {
    let name = last_part(name);
    let found = MESH_UNIFORMS.iter().find(|uniform| uniform.name == name || uniform.aliases.contains(&name))?;
    let is_matrix = found.glsl_type.starts_with("mat");
    (shape.length.is_none() && is_matrix == (shape.columns > 1)).then_some(found.feed)
}

/// A fragment shader's output of this name is the depth buffer, unless the shader has one of its own.
pub const DEPTH_OUTPUT: &str = "depth";
/// `gl_FragData` has this many elements.
pub const MOST_OUTPUTS: u32 = 8;

/// Returns the name of the target of one element of an output that is an array.
pub fn element_name(array: &str, index: u32) -> String {
    format!("{}{index}", if array == "gl_FragData" { "fragData" } else { array })
}

/// One of the values that the stock vertex shader hands to a fragment shader.
#[derive(Debug)]
pub struct SurfaceValue {
    /// This name needs no declaration.
    pub name: &'static str,
    pub location: u32,
    pub width: usize,
    pub aliases: &'static [&'static str],
}

/// Each one's location is its index.
pub static SURFACE: [SurfaceValue; 5] = [
    SurfaceValue { name: "vUv", location: 0, width: 2, aliases: &["uv", "v_texcoord"] },
    SurfaceValue { name: "vNormal", location: 1, width: 3, aliases: &["normal", "vWorldNormal", "v_normal"] },
    SurfaceValue { name: "vPosition", location: 2, width: 3, aliases: &["position", "vWorldPosition", "v_position"] },
    SurfaceValue { name: "vColor", location: 3, width: 4, aliases: &["color", "v_color"] },
    SurfaceValue { name: "vTangent", location: 4, width: 4, aliases: &["tangent", "v_tangent"] },
];

/// Returns the name of a built-in uniform that generated code uses.
pub fn reserved_name(name: &str) -> String {
    [RESERVED_PREFIX, name].concat()
}

/// Returns each built-in uniform twice: by its own name, and by its reserved one.
pub fn undeclared_uniforms() -> impl Iterator<Item = (String, &'static BuiltIn)> {
    UNIFORMS.iter().flat_map(|uniform| [(uniform.name.into(), uniform), (reserved_name(uniform.name), uniform)])
}

/// Returns the value that goes by `name`, whatever type it is declared with.
pub fn feed(name: &str) -> Option<Feed> {
    let is_named = |uniform: &&BuiltIn| {
        uniform.name == name
            || name.strip_prefix(RESERVED_PREFIX) == Some(uniform.name)
            || uniform.aliases.contains(&name)
    };
    UNIFORMS.iter().chain(CAMERA_MATRICES).find(is_named).map(|uniform| uniform.feed)
}

/// Returns the built-in uniform that `name` is another name for. A struct's member goes by the last part of its name.
pub fn alias_of(name: &str) -> Option<&'static BuiltIn> {
    UNIFORMS.iter().find(|uniform| uniform.aliases.contains(&last_part(name)))
}

/// Returns the built-in that a uniform of this name gets, unless something shows that it is the author's own control.
///
/// That goes for every alias, and for the names that no other host has and that an author may well have thought of.
pub fn yielding(name: &str) -> Option<&'static BuiltIn> {
    let is_named = |uniform: &&BuiltIn| {
        matches!(uniform.feed, Feed::Duration | Feed::Bands | Feed::Beat) && uniform.name == last_part(name)
    };
    alias_of(name).or_else(|| UNIFORMS.iter().find(is_named))
}

/// Returns the value that a uniform of this name and shape is fed. An alias is fed only if its type suits the value.
pub fn feed_for(name: &str, shape: Shape) -> Option<Feed> {
    let Some(built_in) = yielding(name) else { return feed(last_part(name)) };
    let is_scalar = matches!(built_in.glsl_type, "float" | "int");
    let is_numbers = shape.number != Number::Bool && shape.columns == 1 && shape.length.is_none();
    let is_music = matches!(built_in.feed, Feed::Bands | Feed::Beat);
    let has_width = if is_music { shape.width == 4 } else { shape.width == 1 || !is_scalar };
    (is_numbers && has_width).then_some(built_in.feed)
}

fn last_part(name: &str) -> &str {
    name.rsplit_once('.').map_or(name, |(_, member)| member)
}

/// What a texture that needs no declaration shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HostTexture {
    Previous,
    Trail,
    Keyboard,
    Audio,
    Spectrum,
    Webcam,
    /// Only `sketch.toml` feeds a channel.
    Channel,
}

/// A texture that needs no declaration.
struct BuiltInTexture {
    name: &'static str,
    shows: HostTexture,
    /// These names get the same texture when a shader declares them.
    aliases: &'static [&'static str],
}

pub const CHANNELS: [&str; 4] = ["iChannel0", "iChannel1", "iChannel2", "iChannel3"];

const fn texture(name: &'static str, shows: HostTexture, aliases: &'static [&'static str]) -> BuiltInTexture {
    BuiltInTexture { name, shows, aliases }
}

const TEXTURES: &[BuiltInTexture] = &[
    texture("iPrev", HostTexture::Previous, &["uPrev", "u_prev", "backbuffer", "u_backbuffer"]),
    texture("iTrail", HostTexture::Trail, &["uTrail", "u_trail"]),
    texture("iKeyboard", HostTexture::Keyboard, &[]),
    texture("iAudio", HostTexture::Audio, &[]),
    texture("iSpectrum", HostTexture::Spectrum, &[]),
    texture("iWebcam", HostTexture::Webcam, &[]),
    texture(CHANNELS[0], HostTexture::Channel, &[]),
    texture(CHANNELS[1], HostTexture::Channel, &[]),
    texture(CHANNELS[2], HostTexture::Channel, &[]),
    texture(CHANNELS[3], HostTexture::Channel, &[]),
];

/// Returns the built-in texture that goes by `name`, which may be an alias.
pub fn host_texture(name: &str) -> Option<HostTexture> {
    let found = TEXTURES.iter().find(|texture| texture.name == name || texture.aliases.contains(&name))?;
    Some(found.shows)
}

/// Returns the built-in textures' own names.
pub fn undeclared_textures<'a>() -> impl Iterator<Item = &'a str> {
    TEXTURES.iter().map(|texture| texture.name)
}

/// What a vertex shader's input holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attribute {
    VertexIndex,
    InstanceIndex,
    Data(VertexData),
    /// This is one column of an instance's matrix, which leaves the instance where it is.
    IdentityColumn(usize),
    /// This is worked out from the normal and the tangent.
    Bitangent,
}

/// What a mesh has for each vertex, in the order of their locations. With no mesh, one triangle covers the target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VertexData {
    Position,
    Normal,
    Uv,
    Color,
    Tangent,
}

impl VertexData {
    /// Returns how many floats it has.
    pub fn width(self) -> usize {
        match self {
            Self::Uv => 2,
            Self::Position | Self::Normal => 3,
            Self::Color | Self::Tangent => 4,
        }
    }
}

/// An input of a vertex shader.
pub struct VertexInput {
    pub holds: Attribute,
    pub glsl_type: &'static str,
    /// These names need no declaration.
    pub names: &'static [&'static str],
    /// These names get the same value when a shader declares them.
    aliases: &'static [&'static str],
}

const fn input(
    holds: Attribute,
    glsl_type: &'static str,
    names: &'static [&'static str],
    aliases: &'static [&'static str],
) -> VertexInput {
    VertexInput { holds, glsl_type, names, aliases }
}

pub const VERTEX_INPUTS: &[VertexInput] = &[
    input(Attribute::VertexIndex, "int", &["gl_VertexID", "gl_VertexIndex"], &["vertexId"]),
    input(Attribute::InstanceIndex, "int", &["gl_InstanceID", "gl_InstanceIndex"], &["instanceId"]),
    input(
        Attribute::Data(VertexData::Position),
        "vec3",
        &["position"],
        &["a_position", "aPosition", "aVertexPosition", "vertex", "pos"],
    ),
    input(
        Attribute::Data(VertexData::Uv),
        "vec2",
        &["uv"],
        &[
            "a_texcoord",
            "a_texCoord",
            "aTexCoord",
            "aTextureCoord",
            "texCoord",
            "texcoord",
            "tex_coord",
            "tex_coords",
            "uvs",
        ],
    ),
    input(Attribute::Data(VertexData::Normal), "vec3", &["normal"], &["a_normal", "aNormal", "aVertexNormal"]),
    input(Attribute::Data(VertexData::Color), "vec3", &["color"], &["a_color", "aColor", "aVertexColor"]),
    input(Attribute::Data(VertexData::Tangent), "vec4", &["tangent"], &["a_tangent", "aTangent"]),
    input(Attribute::Bitangent, "vec3", &[], &["bitangent", "a_bitangent", "aBitangent"]),
];

/// Returns what the vertex input `name` holds.
pub fn attribute(name: &str) -> Option<Attribute> {
    if let Some((_, column @ ("0" | "1" | "2" | "3"))) = name.rsplit_once("_matrix_") {
        return column.parse().ok().map(Attribute::IdentityColumn);
    }
    let found = VERTEX_INPUTS.iter().find(|input| input.names.contains(&name) || input.aliases.contains(&name))?;
    Some(found.holds)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shape(number: Number, width: usize) -> Shape {
        Shape { number, width, columns: 1, length: None }
    }

    #[test]
    fn an_alias_is_fed_only_in_a_type_that_suits_its_value() {
        assert_eq!(feed_for("delta", shape(Number::Float, 1)), Some(Feed::TimeDelta));
        assert_eq!(feed_for("globals.frame", shape(Number::Uint, 1)), Some(Feed::Frame));
        assert_eq!(feed_for("resolution", shape(Number::Float, 1)), Some(Feed::Resolution));
        assert_eq!(feed_for("delta", shape(Number::Float, 2)), None);
        assert_eq!(feed_for("time", shape(Number::Bool, 1)), None);
        assert_eq!(feed_for("mouse", Shape { length: Some(3), ..shape(Number::Float, 2) }), None);
    }

    #[test]
    fn no_name_has_two_meanings() {
        let mut names = Vec::new();
        for uniform in UNIFORMS.iter().chain(CAMERA_MATRICES) {
            names.push(uniform.name);
            names.extend(uniform.aliases);
        }
        for texture in TEXTURES {
            names.push(texture.name);
            names.extend(texture.aliases);
        }
        for input in VERTEX_INPUTS {
            names.extend(input.names.iter().chain(input.aliases));
        }
        let distinct: std::collections::HashSet<_> = names.iter().collect();
        assert_eq!(distinct.len(), names.len());
    }
}
