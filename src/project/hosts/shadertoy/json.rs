//! Turns Shadertoy's JSON, in the spellings of its API and its site, into ordinary sketch folders.

use serde::Deserialize;
use serde_json::Value;
use toml_edit::{Array, DocumentMut, InlineTable, Table, value};

use super::stock;
use crate::base::files::MemoryFolder;
use crate::project::hosts::json::{Piece, about_table, implicit_table};
use crate::project::sketch::settings;

const SITE_LICENSE: &str = "CC BY-NC-SA 3.0, unless the source code states another";

/// The site runs its kinds of tab in this order.
const TAB_KINDS: [&str; 5] = ["common", "sound", "buffer", "cubemap", "image"];

#[derive(Debug, Deserialize)]
struct SiteShader {
    #[serde(default)]
    info: SiteInfo,
    #[serde(rename = "renderpass")]
    tabs: Vec<Tab>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct SiteInfo {
    id: String,
    name: String,
    username: String,
    description: String,
}

#[derive(Debug, Deserialize)]
struct Tab {
    #[serde(rename = "type")]
    kind: String,
    code: String,
    #[serde(default)]
    inputs: Vec<TabInput>,
    #[serde(default)]
    outputs: Vec<TabOutput>,
}

#[derive(Debug, Deserialize)]
struct TabOutput {
    id: Value,
}

/// What one channel reads. The API writes `ctype` and `src`, and the site writes `type` and `filepath`.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct TabInput {
    channel: usize,
    id: Value,
    ctype: Option<String>,
    #[serde(rename = "type")]
    kind: Option<String>,
    src: Option<String>,
    filepath: Option<String>,
    sampler: Value,
}

/// A tab, with the stem of the file that it becomes.
struct NamedTab<'a> {
    name: String,
    tab: &'a Tab,
}

/// Returns every shader in the file. There is at least one.
pub fn read(whole: &Value) -> Result<Vec<Piece>, String> {
    let listed = whole.get("shaders").unwrap_or(whole);
    let entries = listed.as_array().map_or(std::slice::from_ref(listed), Vec::as_slice);
    if entries.is_empty() {
        return Err("the list is empty".into());
    }
    let mut pieces = Vec::new();
    for entry in entries {
        let shader =
            SiteShader::deserialize(entry.get("Shader").unwrap_or(entry)).map_err(|cause| cause.to_string())?;
        pieces.push(Piece { files: shader.to_folder(), id: shader.info.id, title: shader.info.name });
    }
    Ok(pieces)
}

impl SiteShader {
    fn to_folder(&self) -> MemoryFolder {
        let tabs = self.named_tabs();
        let mut folder = MemoryFolder::new();
        for NamedTab { name, tab } in &tabs {
            folder.insert(format!("{name}.glsl"), tab.code.as_bytes().into());
        }
        folder.insert(settings::FILE_NAME.into(), self.settings(&tabs).to_string().as_bytes().into());
        folder
    }

    /// Returns the tabs in the order that they run. The names are ours, since those in the JSON vary and are anyone's text.
    fn named_tabs(&self) -> Vec<NamedTab<'_>> {
        let mut named: Vec<NamedTab> = Vec::new();
        for kind in TAB_KINDS {
            for tab in self.tabs.iter().filter(|tab| tab.kind == kind) {
                let usual = match (kind, tab.outputs.first()) {
                    ("buffer" | "cubemap", Some(output)) => output_name(&output.id).unwrap_or(kind),
                    _ => kind,
                };
                let is_taken = named.iter().any(|earlier| earlier.name == usual);
                let name = if is_taken { format!("{usual}_{}", named.len()) } else { usual.into() };
                named.push(NamedTab { name, tab });
            }
        }
        named
    }

    fn settings(&self, tabs: &[NamedTab]) -> DocumentMut {
        let mut order = Array::new();
        let mut passes = implicit_table();
        for NamedTab { name, tab } in tabs.iter().filter(|named| named.tab.kind != "common") {
            passes[name.as_str()] = tab.settings(tabs).into();
            if tab.kind != "sound" {
                order.push(name);
            }
        }
        let mut document = DocumentMut::new();
        if order.len() > 1 {
            document["order"] = value(order);
        }
        document["host"] = value("shadertoy");
        document["about"] = self.about().into();
        document["pass"] = passes.into();
        document
    }

    fn about(&self) -> Table {
        let SiteInfo { id, name, username, description } = &self.info;
        let url = if id.is_empty() { String::new() } else { format!("https://www.shadertoy.com/view/{id}") };
        about_table(&[
            ("title", name),
            ("author", username),
            ("url", &url),
            ("license", SITE_LICENSE),
            ("description", description),
        ])
    }
}

impl Tab {
    fn settings(&self, tabs: &[NamedTab]) -> Table {
        let mut inputs = implicit_table();
        for input in self.inputs.iter().filter(|input| input.channel < 4) {
            if let Some(settings) = input.settings(tabs) {
                inputs[&format!("iChannel{}", input.channel)] = value(settings);
            }
        }
        inputs.sort_values();

        let mut table = Table::new();
        // Common may define any entry point, so each pass says which is its own.
        table["entry"] = value(match self.kind.as_str() {
            "sound" => "mainSound",
            "cubemap" => "mainCubemap",
            _ => "mainImage",
        });
        table["inputs"] = inputs.into();
        table
    }
}

impl TabInput {
    /// Returns `None` for a buffer that the shader does not have. That channel reads black.
    fn settings(&self, tabs: &[NamedTab]) -> Option<InlineTable> {
        let kind = self.ctype.as_deref().or(self.kind.as_deref())?;
        if let Some(writer) = tabs.iter().find(|named| named.tab.kind == kind && self.reads(named.tab)) {
            return Some(self.sampled("source", &writer.name));
        }
        let mut table = match kind {
            "keyboard" => return Some(InlineTable::from_iter([("source", "iKeyboard"), ("filter", "nearest")])),
            "mic" | "musicstream" => return Some(InlineTable::from_iter([("source", "iAudio")])),
            "cubemap" if output_name(&self.id).is_some() => return Some(InlineTable::from_iter([("cube", true)])),
            "webcam" => self.sampled("source", "iWebcam"),
            "texture" | "cubemap" | "volume" | "video" | "music" => {
                let address = self.src.as_deref().or(self.filepath.as_deref()).unwrap_or_default();
                self.sampled("stock", &stock::file_name(address))
            }
            _ => return None,
        };
        if kind == "cubemap" {
            table.insert("cube", true.into());
        }
        // The site's `vflip` is what makes a picture upright, and here upright is the default.
        let has_vflip = as_text(&self.sampler["vflip"]) == "true";
        let is_flipped = match kind {
            "cubemap" => has_vflip,
            "texture" | "video" | "webcam" => !has_vflip,
            _ => false,
        };
        if is_flipped {
            table.insert("flip", true.into());
        }
        Some(table)
    }

    fn reads(&self, tab: &Tab) -> bool {
        let name = output_name(&self.id);
        let is_same = |id: &Value| as_text(id) == as_text(&self.id) || name.is_some() && output_name(id) == name;
        tab.outputs.iter().any(|output| is_same(&output.id))
    }

    /// Makes a table that has `source` under `key`, with this channel's filter and wrap.
    fn sampled(&self, key: &str, source: &str) -> InlineTable {
        let filter = match self.sampler["filter"].as_str() {
            Some("linear") => "linear",
            Some("mipmap") => "mipmap",
            _ => "nearest",
        };
        let wrap = if self.sampler["wrap"] == "clamp" { "clamp" } else { "repeat" };
        InlineTable::from_iter([(key, source), ("filter", filter), ("wrap", wrap)])
    }
}

/// Ids and flags are strings in some files, and numbers or bools in others.
fn as_text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}

/// Returns the name of the pass that draws the output with this id, as the API or the site writes it.
fn output_name(id: &Value) -> Option<&'static str> {
    match as_text(id).as_str() {
        "257" | "4dXGR8" => Some("buffer_a"),
        "258" | "XsXGR8" => Some("buffer_b"),
        "259" | "4sXGR8" => Some("buffer_c"),
        "260" | "XdfGR8" => Some("buffer_d"),
        "41" | "4dX3Rr" => Some("cube_a"),
        _ => None,
    }
}
