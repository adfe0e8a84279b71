//! The names that a shader has without declaring them: its language's, wetpaint's and its host's.

use naga::ShaderStage;

use super::{CodeView, comment_on};
use crate::language::reference::{self, ReferenceEntry, tag_of};
use crate::language::{Completion, Kind};
use crate::project::hosts::Host;
use crate::shader::{Language, Name, NameKind, ProvidedName, names};

/// Returns the language's own words that may stand in code: its functions, types, keywords and variables.
pub fn of_language(view: &CodeView) -> impl Iterator<Item = &'static ReferenceEntry> {
    let stage = match view.symbols().stage() {
        ShaderStage::Vertex => "vertex",
        ShaderStage::Compute => "compute",
        _ => "fragment",
    };
    let language = tag_of(view.language());
    let kinds = [stage, "function", "type", "keyword", "macro"];
    kinds.into_iter().flat_map(move |kind| reference::tagged(&[language, kind]).collect::<Vec<_>>())
}

/// Returns the entry for a word of the language, wherever it may stand.
pub fn entry(view: &CodeView, word: &str) -> Option<&'static ReferenceEntry> {
    of_language(view).find(|entry| entry.name == word)
}

pub fn provided(name: &ProvidedName, language: Language) -> Completion {
    let code = match language {
        Language::Glsl => format!("{} {}", name.ty, name.name),
        Language::Wgsl => format!("{}: {}", name.name, name.ty),
    };
    let about = match name.name.strip_suffix("Sampler") {
        Some(texture) => format!("Reads `{texture}` with the `filter` and `wrap` that sketch.toml gives it."),
        None => about_input(&name.name).unwrap_or_default(),
    };
    Completion::new(&name.name, if name.is_texture { Kind::Texture } else { Kind::Uniform }, code, about)
}

fn about_input(name: &str) -> Option<String> {
    reference::find(&["input"], name)
        .or(reference::find(&["glsl"], name).filter(|_| name.starts_with("gl_")))
        .map(|entry| entry.about.clone())
}

/// Returns the built-in that a uniform or a texture called `name` is fed as.
pub fn fed_as(name: &str) -> Option<&'static str> {
    let texture = names::host_texture(name).filter(|texture| *texture != names::HostTexture::Channel);
    match texture {
        Some(texture) => names::undeclared_textures().find(|own| names::host_texture(own) == Some(texture)),
        None => names::alias_of(name).map(|uniform| uniform.name),
    }
}

pub fn of_host(host: Host, name: &str) -> Option<&'static ReferenceEntry> {
    reference::find(&[&host.to_string()], name)
}

/// Returns the line for a declared name: its host's, or wetpaint's if it is fed, or else the author's own comment.
pub fn about(name: &Name, host: Host) -> String {
    let is_generated = name.span.file.is_generated();
    let has_default = name.code.contains('=');
    let may_be_fed = matches!(name.kind, NameKind::Uniform | NameKind::Texture | NameKind::Varying) && !has_default;
    let comment = comment_on(name);
    // The author's own vertex shader may feed a varying, whatever it is called.
    let is_authors_varying = name.kind == NameKind::Varying && !is_generated && !comment.is_empty();
    if (is_generated || may_be_fed) && !is_authors_varying {
        let mut entry = of_host(host, &name.text);
        if is_generated {
            entry = entry.or(reference::find(&["chunk"], &name.text)).or(reference::find(&["supplement"], &name.text));
        }
        if let Some(about) = entry.map(|entry| entry.about.clone()).or_else(|| about_input(&name.text)) {
            return about;
        }
    }
    if !comment.is_empty() {
        return comment;
    }
    if may_be_fed && let Some(about) = about_alias(&name.text) {
        return about;
    }
    match reference::find(&["entry"], &name.text) {
        Some(entry) if name.kind == NameKind::Function => entry.about.clone(),
        _ if is_generated => format!("The `{host}` host declares this."),
        _ => String::new(),
    }
}

fn about_alias(alias: &str) -> Option<String> {
    if let Some(own_name) = fed_as(alias) {
        return Some(format!("Another name for `{own_name}`. {}", about_input(own_name)?));
    }
    let uniform = names::MESH_UNIFORMS.iter().find(|uniform| uniform.aliases.contains(&alias))?;
    Some(format!("In a mesh pass, another name for `{}`. {}", uniform.name, about_input(uniform.name)?))
}

/// Returns the uniforms that are fed once they are declared. Each detail is a declaration without its `;`.
pub fn declarable(view: &CodeView) -> Vec<Completion> {
    let host = view.stage.host.to_string();
    let mut uniforms: Vec<Completion> =
        reference::tagged(&[&host]).filter(|entry| entry.needs_declaring()).map(ReferenceEntry::completion).collect();
    for uniform in names::UNIFORMS {
        for alias in uniform.aliases {
            // Other hosts give the size and the pointer as two numbers.
            let is_pair = matches!(uniform.feed, names::Feed::Resolution | names::Feed::Pointer);
            let declaration = match view.language() {
                Language::Glsl => format!("uniform {} {alias}", if is_pair { "vec2" } else { uniform.glsl_type }),
                Language::Wgsl => {
                    format!("var<uniform> {alias}: {}", if is_pair { "vec2f" } else { uniform.wgsl_type })
                }
            };
            let about = about_alias(alias).unwrap_or_default();
            uniforms.push(Completion::new(*alias, Kind::Uniform, declaration, about));
        }
    }
    uniforms
}
