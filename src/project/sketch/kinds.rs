//! Tells the files of a sketch apart by their names, and says what a new one starts as.

use std::path::Path;

use super::settings;
use crate::base::diagnostic::Diagnostic;
use crate::base::files::{extension, stem};
use crate::base::medium::Medium;

const COMMON_TEMPLATE: &str = "// What is here comes first in every pass of this language.\n";
const SETTINGS_TEMPLATE: &str = "# Such as:\n# rate = 60\n#\n# [pass.image]\n# scale = 0.5\n";
const WGSL_TEMPLATE: &str = "fn mainImage(pixel: vec2f) -> vec4f {
    let uv = pixel / iResolution.xy;
    return vec4f(uv, 0.5, 1.0);
}
";
const GLSL_TEMPLATE: &str = "void mainImage(out vec4 color, in vec2 pixel) {
    vec2 uv = pixel / iResolution.xy;
    color = vec4(uv, 0.5, 1.0);
}
";
const COMPUTE_TEMPLATE: &str = "layout(local_size_x = 64) in;
buffer cells { float values[]; };

void main() {
    values[gl_GlobalInvocationID.x] = iTime;
}
";
const VERTEX_TEMPLATE: &str = "void main() {\n    gl_Position = vec4(position, 1.0);\n}\n";

/// The part that a file plays in a sketch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Settings,
    /// The file is a pass if it has an entry point, and otherwise a library.
    Shader,
    VertexShader,
    /// The file comes first in every pass of its language.
    Common,
    Media,
    Other,
}

impl FileKind {
    pub fn of(path: &Path) -> Self {
        if path.file_name().is_some_and(|name| name.eq_ignore_ascii_case(settings::FILE_NAME)) {
            return Self::Settings;
        }
        match extension(path).as_str() {
            "vert" => Self::VertexShader,
            "wgsl" | "glsl" | "frag" | "fs" | "comp" => {
                if stem(path).eq_ignore_ascii_case("common") {
                    Self::Common
                } else {
                    Self::Shader
                }
            }
            _ if Medium::of(path).is_some() => Self::Media,
            _ => Self::Other,
        }
    }
}

/// Returns whether a new file of this name could change a sketch in its folder.
pub fn could_matter(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    !name.starts_with('.') && FileKind::of(path) != FileKind::Other
}

/// Returns whether this is a shader or `sketch.toml`.
pub fn is_text(path: &Path) -> bool {
    !matches!(FileKind::of(path), FileKind::Media | FileKind::Other)
}

/// Returns the text that a new file of this name starts with.
pub fn template(path: &Path) -> Result<&'static str, Diagnostic> {
    match FileKind::of(path) {
        FileKind::Settings => Ok(SETTINGS_TEMPLATE),
        FileKind::Common => Ok(COMMON_TEMPLATE),
        FileKind::VertexShader => Ok(VERTEX_TEMPLATE),
        FileKind::Shader => match extension(path).as_str() {
            "wgsl" => Ok(WGSL_TEMPLATE),
            "comp" => Ok(COMPUTE_TEMPLATE),
            _ => Ok(GLSL_TEMPLATE),
        },
        FileKind::Media | FileKind::Other => {
            Err(Diagnostic::cannot("create", path, "it is not a shader or sketch.toml"))
        }
    }
}
