//! The files that a new sketch starts with.

use std::path::Path;

use crate::base::diagnostic::{Diagnostic, SourceFile};
use crate::base::files::{MemoryFolder, stem, text_of};
use crate::project::hosts::json;
use crate::project::sketch::{PICTURE_PASS, is_text, settings, template};
use crate::shader::Language;

/// The files of a sketch that has yet to be written.
#[derive(Debug)]
pub struct SketchSeed {
    pub title: String,
    pub files: MemoryFolder,
    /// This is the name of the file to edit first.
    pub shader: String,
    /// It came from a `.json`, which no one would want inside a shader.
    pub is_whole_sketch: bool,
    /// This sentence says what was pasted.
    pub description: String,
}

impl SketchSeed {
    pub fn blank(language: Language) -> Self {
        let name = shader_name(language);
        Self::of_code(language, template(Path::new(&name)).unwrap_or_default())
    }

    fn of_code(language: Language, code: &str) -> Self {
        let shader = shader_name(language);
        Self {
            title: "sketch".into(),
            files: MemoryFolder::from([(shader.clone(), code.as_bytes().into())]),
            description: format!("The pasted code becomes {shader}."),
            is_whole_sketch: false,
            shader,
        }
    }

    pub fn pasted(text: &str) -> Result<Self, Diagnostic> {
        let text = text_of(text.as_bytes());
        let trimmed = text.trim();
        if trimmed.starts_with(['{', '[']) {
            return Self::of_json(text);
        }
        match language_of(&text) {
            Some(language) => Ok(Self::of_code(language, &text)),
            None if trimmed.starts_with("http") && !trimmed.contains('\n') => {
                Err(Diagnostic::error("wetpaint fetches nothing, so an address makes no sketch")
                    .note("copy the shader's code or its JSON from that page, and paste that"))
            }
            None => Err(Diagnostic::error("what was pasted is not a shader")
                .note("code with a `mainImage` or a `main` makes a sketch, and so does a Shadertoy's JSON")),
        }
    }

    fn of_json(text: String) -> Result<Self, Diagnostic> {
        let mut pieces = json::read(&SourceFile::new(Path::new("what was pasted"), text))?;
        let count = pieces.len();
        let piece = pieces.swap_remove(0);
        let shaders = || piece.files.keys().filter(|name| is_text(Path::new(name)) && *name != settings::FILE_NAME);
        let shader = shaders().find(|name| stem(name) == PICTURE_PASS).or(shaders().next());
        let shader = shader.ok_or_else(|| Diagnostic::error("the JSON that was pasted has no code"))?.clone();
        let description = match count {
            1 => "Each tab of the pasted shader becomes a file, and its channels are wired as they were.".into(),
            _ => format!("This is the first of {count} pasted shaders. Open their .json as a file to reach the rest."),
        };
        Ok(Self { title: piece.title, files: piece.files, shader, is_whole_sketch: true, description })
    }
}

fn shader_name(language: Language) -> String {
    let extension = if language == Language::Wgsl { "wgsl" } else { "glsl" };
    format!("{PICTURE_PASS}.{extension}")
}

/// Tells the language by how an entry point is declared. Text with none is no shader.
fn language_of(code: &str) -> Option<Language> {
    let uncommented = code.lines().map(|line| line.split("//").next().unwrap_or_default());
    let is_separator = |character: char| !character.is_alphanumeric() && !matches!(character, '_' | '@' | '#');
    let words: Vec<&str> =
        uncommented.flat_map(|line| line.split(is_separator)).filter(|word| !word.is_empty()).collect();
    words.windows(2).find_map(|pair| match pair {
        ["fn", "mainImage" | "main"] | ["@fragment" | "@compute", _] => Some(Language::Wgsl),
        ["void" | "#define", "mainImage" | "main"] => Some(Language::Glsl),
        _ => None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pasted_code_gets_the_file_of_its_language() {
        for (code, name) in [
            ("void mainImage( out vec4 o, in vec2 p )\r\n{ o = vec4(1); }", "image.glsl"),
            ("// fn main is how Rust starts\nvoid\nmain() {}", "image.glsl"),
            ("#define mainImage(o, p) o = vec4(p, 0, 1)", "image.glsl"),
            ("fn mainImage(p: vec2f) -> vec4f { return vec4f(1); }", "image.wgsl"),
            ("@fragment fn shade() -> @location(0) vec4f { return vec4f(1); }", "image.wgsl"),
        ] {
            assert_eq!(SketchSeed::pasted(code).unwrap().shader, name, "{code}");
        }
    }

    #[test]
    fn what_is_no_shader_is_refused_with_the_reason() {
        for (text, reason) in [
            ("milk, eggs", "not a shader"),
            ("https://example.invalid/view/abc", "fetches nothing"),
            ("{\"renderpass\": []}", "has no code"),
            ("[]", "the list is empty"),
            ("{\"Shader\": ", "cannot read what was pasted"),
        ] {
            let message = SketchSeed::pasted(text).unwrap_err().message;
            assert!(message.contains(reason), "{text}: {message}");
        }
    }
}
