//! The file that a host is adapting, and the pieces that several hosts build their passes from.

use std::path::PathBuf;
use std::sync::Arc;

use super::{AdaptedPass, HostInputs, StageText, json};
use crate::base::diagnostic::{Diagnostic, SourceFile};
use crate::base::files::{Files, named_from};
use crate::project::plan::Solid;
use crate::project::sketch::settings::{Count, Format, MeshName, PassSettings};
use crate::project::sketch::{PassName, Sketch, StoreName};
use crate::shader::{Framing, Language, Words};

/// The type of a storage texture starts with one of these.
const STORE_TYPES: [&str; 3] = ["texture_storage", "image2D", "image3D"];

/// One shader file, with the sketch around it.
pub struct Context<'a> {
    pub sketch: &'a Sketch,
    pub stem: &'a str,
    pub file: &'a Arc<SourceFile>,
    pub files: &'a mut Files,
    pub picture_px: [u32; 2],
}

/// A texture of a fixed size that a host works out on each frame, such as a spectrum.
pub struct ComputedTexture<'a> {
    pub name: &'a str,
    pub size_px: [u32; 2],
    pub format: Format,
    /// This GLSL goes before the entry point.
    pub declarations: &'a str,
    /// This GLSL expression gives the texel at `ivec2 at`.
    pub texel: &'a str,
}

impl Context<'_> {
    pub(super) fn own_name(&self) -> PassName {
        PassName::of_file(self.stem)
    }

    pub(super) fn part_name(&self, part: &str) -> PassName {
        PassName::part_of(self.stem, part)
    }

    pub(super) fn store_name(&self, name: &str) -> StoreName {
        StoreName::Private { file: self.stem.into(), name: name.into() }
    }

    /// Makes the file's own pass, with `prelude` in front of its text.
    pub(super) fn own_pass(&self, prelude: String) -> AdaptedPass {
        let framing = Framing { before: prelude, ..Framing::default() };
        new_pass(self.own_name(), StageText { file: self.file.clone(), framing })
    }

    /// Makes a further pass whose whole text is the host's.
    pub(super) fn generated_pass(&self, part: &str, language: Language, text: &str) -> AdaptedPass {
        let extension = match language {
            Language::Glsl => "glsl",
            Language::Wgsl => "wgsl",
        };
        let file = SourceFile::generated(format!("<{part}>.{extension}"), text.into());
        new_pass(self.part_name(part), StageText::plain(file))
    }

    /// Makes the further pass that draws `texture`.
    pub(super) fn computed_pass(&self, texture: &ComputedTexture) -> AdaptedPass {
        let ComputedTexture { name, size_px, format, declarations, texel } = *texture;
        let text = format!(
            "{declarations}\nvoid mainImage(out vec4 color, vec2 pixel) {{ ivec2 at = ivec2(pixel); color = {texel}; }}"
        );
        let mut pass = self.generated_pass(name, Language::Glsl, &text);
        pass.settings.size = Some(size_px.map(Count));
        pass.settings.format = Some(format);
        pass
    }

    /// Finds a file that a shader names by a path or an address from another machine.
    ///
    /// The whole path is tried from the sketch's folder, and then its last part alone.
    pub(super) fn find_nearby(&mut self, address: &str) -> Option<PathBuf> {
        let last_part = address.rsplit(['/', '\\']).next()?;
        for name in [address.trim_start_matches('/'), last_part] {
            if let Ok(path) = named_from(&self.sketch.folder, name)
                && self.files.exists(&path)
            {
                return Some(path);
            }
        }
        None
    }

    /// Reads the JSON file called `name` beside the shader. With no such file, the value is null.
    pub(super) fn json_beside(&mut self, name: &str) -> Result<serde_json::Value, Diagnostic> {
        let path = self.sketch.folder.join(name);
        if !self.files.exists(&path) {
            return Ok(serde_json::Value::Null);
        }
        json::parse(&self.files.text(&path)?)
    }

    /// Returns whether the text of another shader or of a `common` file suggests a storage texture called `name`.
    pub fn may_be_store(&mut self, name: &str) -> bool {
        let others = self.sketch.shaders.values().flatten().chain(&self.sketch.common);
        let is_store = |ty: &str| STORE_TYPES.iter().any(|start| ty.starts_with(start));
        others.filter(|path| **path != self.file.path).filter_map(|path| self.files.text(path).ok()).any(|file| {
            // Every file of a gallery may ask this of every other, so only a likely one is split into words.
            let is_likely = STORE_TYPES.iter().any(|start| file.text.contains(start)) && file.text.contains(name);
            is_likely && Words::of(&file).uniforms().any(|it| it.name == name && is_store(&it.type_name))
        })
    }

    /// Returns what `sketch.toml` says that the file's own pass draws.
    pub(super) fn written_shapes(&self) -> PassSettings {
        self.sketch.pass_settings(&self.own_name()).map(PassSettings::shapes).unwrap_or_default()
    }

    /// Returns the mesh that the file's own pass draws, which is `usual` unless `sketch.toml` says what it draws.
    pub(super) fn mesh_or(&self, usual: Solid) -> Option<MeshName> {
        match self.sketch.pass_settings(&self.own_name()) {
            Some(written) if written.mesh.is_some() || written.count.is_some() || written.mode.is_some() => {
                written.mesh.clone()
            }
            _ => Some(MeshName::Shape(usual)),
        }
    }

    /// Reads a GLSL shader's own `.vert` file, or else the only one in the sketch that is named after no shader.
    pub fn own_or_spare_vertex_file(&mut self) -> Result<Option<Arc<SourceFile>>, Diagnostic> {
        if let Some(own) = self.vertex_file()? {
            return Ok(Some(own));
        }
        let sketch = self.sketch;
        let mut spare = sketch.vertex_shaders.iter().filter(|(stem, _)| !sketch.shaders.contains_key(*stem));
        let has_own_main = || Words::of(self.file).has_run(&["void", "main"]);
        match (spare.next(), spare.next()) {
            (Some((_, path)), None) if has_own_main() => self.files.text(path).map(Some),
            _ => Ok(None),
        }
    }

    /// Reads the `.vert` file that goes with a GLSL shader.
    pub(super) fn vertex_file(&mut self) -> Result<Option<Arc<SourceFile>>, Diagnostic> {
        match self.sketch.vertex_shaders.get(self.stem) {
            Some(path) if Language::of(&self.file.path) == Language::Glsl => self.files.text(path).map(Some),
            _ => Ok(None),
        }
    }
}

fn new_pass(name: PassName, main: StageText) -> AdaptedPass {
    AdaptedPass {
        name: Some(name),
        main,
        vertex: None,
        settings: PassSettings::default(),
        size_formula: None,
        inputs: HostInputs::default(),
        notes: Vec::new(),
        lends_shapes: false,
    }
}

/// Returns whether anyone's `text` can be written into a shader as a name.
pub fn is_identifier(text: &str) -> bool {
    let starts_well = text.starts_with(|first: char| !first.is_ascii_digit());
    starts_well && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}
