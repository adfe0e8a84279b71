//! Joins the modules of the runtime that a sketch uses, and its packed files, into one script.
//!
//! The modules share one scope once they are joined, so no two may declare the same name.

use std::collections::BTreeSet;
use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::GzEncoder;

use super::manifest::Manifest;
use crate::project::sketch::Sketch;

macro_rules! runtime_file {
    ($name:literal) => {
        include_str!(concat!("../../web/runtime/", $name))
    };
}

pub const TYPES: &str = include_str!("../../web/sketch.d.ts");
const CORE: [&str; 9] = [
    runtime_file!("files.js"),
    runtime_file!("stepping.js"),
    runtime_file!("clock.js"),
    runtime_file!("parameters.js"),
    runtime_file!("uniforms.js"),
    runtime_file!("targets.js"),
    runtime_file!("engine.js"),
    runtime_file!("canvas.js"),
    runtime_file!("player.js"),
];
/// The best compression of a larger file would take long, and gain little.
const MOST_BYTES_PACKED_TIGHTLY: usize = 1 << 20;

/// A module of the runtime that is only included where a sketch uses it. Each comes after those that it imports.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Feature {
    WebGl,
    WebGpu,
    Shapes,
    Trail,
    Pictures,
    Text,
    Keyboard,
    Video,
    Animation,
    Sound,
    Analysis,
    Music,
    Camera,
    Controls,
}

impl Feature {
    fn source(self) -> &'static str {
        match self {
            Self::WebGl => runtime_file!("webgl.js"),
            Self::WebGpu => runtime_file!("webgpu.js"),
            Self::Shapes => runtime_file!("shapes.js"),
            Self::Trail => runtime_file!("trail.js"),
            Self::Pictures => runtime_file!("pictures.js"),
            Self::Text => runtime_file!("text.js"),
            Self::Keyboard => runtime_file!("keyboard.js"),
            Self::Video => runtime_file!("video.js"),
            Self::Animation => runtime_file!("animation.js"),
            Self::Sound => runtime_file!("sound.js"),
            Self::Analysis => runtime_file!("analysis.js"),
            Self::Music => concat!(runtime_file!("levels.js"), runtime_file!("beat.js"), runtime_file!("music.js")),
            Self::Camera => runtime_file!("camera.js"),
            Self::Controls => runtime_file!("controls.js"),
        }
    }
}

/// The cargo is what a manifest refers to: its files, and the modules that must run it.
#[derive(Default)]
pub struct Cargo {
    files: Vec<Vec<u8>>,
    pub features: BTreeSet<Feature>,
}

impl Cargo {
    /// Returns the file's index. Index 0 is the manifest's own.
    pub fn add_file(&mut self, bytes: Vec<u8>) -> usize {
        if let Some(known) = self.files.iter().position(|file| *file == bytes) {
            return known + 1;
        }
        self.files.push(bytes);
        self.files.len()
    }
}

/// A package is a whole sketch, ready for a browser.
pub struct Package {
    pub manifest: Manifest,
    pub cargo: Cargo,
}

impl Package {
    pub fn needs_webgpu(&self) -> bool {
        self.cargo.features.contains(&Feature::WebGpu)
    }

    /// Returns a script that declares `create`, which reads `FILES`.
    fn runtime(&self) -> String {
        let features = &self.cargo.features;
        let script: String = CORE.into_iter().chain(features.iter().map(|it| it.source())).map(shrink).collect();
        let adders: Vec<String> = features.iter().map(|feature| format!("add{feature:?}")).collect();
        format!("{script}const create=(canvas,options={{}})=>start(canvas,options,FILES,[{}]);\n", adders.join(","))
    }

    /// Returns a script that declares `FILES`.
    fn files(&self) -> String {
        let manifest = self.manifest.to_json();
        let files: Vec<String> = std::iter::once(&manifest).chain(&self.cargo.files).map(|file| pack(file)).collect();
        format!("const FILES=[\"{}\"];\n", files.join("\",\n\""))
    }
}

/// Returns the text of an ES module.
pub fn module(package: &Package, sketch: &Sketch) -> String {
    let about = &sketch.settings.about;
    let title = about.title.as_ref().unwrap_or(&sketch.title);
    let credits =
        serde_json::json!({"title": title, "author": about.author, "license": about.license, "url": about.url});
    // The escapes keep the credits inside their comment, and inside a page that inlines the module.
    let credits = credits.to_string().replace("*/", r"*\/").replace('<', r"\u003c");
    format!("/*! Published with wetpaint. {credits} */\n{}{}export{{create}};\n", package.runtime(), package.files())
}

/// Returns the script of a page. Its runtime is packed too, since a file on a disk or in a mail has no server to do that.
pub fn page_script(package: &Package) -> String {
    let runtime = format!("function openRuntime(FILES){{\"use strict\";{}return create}}", package.runtime());
    let loader = [runtime_file!("files.js"), runtime_file!("page.js")].map(shrink).concat();
    format!("{}{loader}showPage(\"{}\",FILES);", package.files(), pack(runtime.as_bytes()))
}

fn pack(bytes: &[u8]) -> String {
    let level = if bytes.len() > MOST_BYTES_PACKED_TIGHTLY { Compression::fast() } else { Compression::best() };
    let mut encoder = GzEncoder::new(Vec::new(), level);
    // Writing to memory cannot fail.
    _ = encoder.write_all(bytes);
    BASE64_STANDARD.encode(encoder.finish().unwrap_or_default())
}

/// Takes out a module's comments, imports, exports and needless spaces.
///
/// This is no parser. It counts on the runtime's habits: a `//` comment and an import have a line to themselves, no
/// text holds `/**` or a line break, and every statement ends with a semicolon.
fn shrink(source: &str) -> String {
    let mut parts = source.split("/**");
    let mut code = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        code += part.split_once("*/").map_or("", |(_, rest)| rest);
    }
    let mut shrunk = String::new();
    for line in code.lines().map(str::trim) {
        if !line.starts_with("//") && !line.starts_with("import ") {
            push_without_spaces(&mut shrunk, line.strip_prefix("export ").unwrap_or(line));
        }
    }
    shrunk + "\n"
}

/// A space stays only inside quotes, between two words, and between two signs that would run together.
fn push_without_spaces(shrunk: &mut String, line: &str) {
    let is_word = |character: char| character.is_alphanumeric() || "_$".contains(character);
    let mut open_quote = None;
    let mut follows_space = true;
    for character in line.chars() {
        if open_quote.is_none() && character == ' ' {
            follows_space = true;
            continue;
        }
        let last = shrunk.chars().next_back().unwrap_or(';');
        let would_join = is_word(last) && is_word(character) || last == character && "+-".contains(last);
        if std::mem::take(&mut follows_space) && would_join {
            shrunk.push(' ');
        }
        shrunk.push(character);
        if open_quote == Some(character) {
            open_quote = None;
        } else if open_quote.is_none() && "\"`".contains(character) {
            open_quote = Some(character);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shrinking_keeps_texts_and_the_spaces_that_matter() {
        let source = "import { a } from \"./a.js\";\n/**\n * Doc.\n */\nexport const b = (/** @type {T} */ c) => {\n  \
            // Why.\n  return c - -1 + `a  ${c} \"` + typeof c;\n};\n";
        assert_eq!(shrink(source), "const b=(c)=>{return c- -1+`a  ${c} \"`+typeof c;};\n");
    }

    #[test]
    fn the_core_with_webgl_is_under_15_kb_gzipped() {
        let core: String = CORE.into_iter().chain([Feature::WebGl.source()]).map(shrink).collect();
        let gzipped = BASE64_STANDARD.decode(pack(core.as_bytes())).unwrap();
        assert!(gzipped.len() < 15_000, "{}", gzipped.len());
    }
}
