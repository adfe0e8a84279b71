//! Shadertoy's JSON, in the spellings of its API and its site, as an ordinary sketch folder.
//!
//! Playing a `.json` and importing it use the same folder, so both give the same picture.

use serde::Deserialize;
use serde_json::Value;
use toml_edit::{DocumentMut, InlineTable, Item, Table, value};

use super::{settings, stock};
use crate::base::files::MemoryFolder;

/// The API's and the site's ids for each output, and the name that its pass gets.
const OUTPUTS: [(&str, &str, &str); 5] = [
    ("257", "4dXGR8", "buffer_a"),
    ("258", "XsXGR8", "buffer_b"),
    ("259", "4sXGR8", "buffer_c"),
    ("260", "XdfGR8", "buffer_d"),
    ("41", "4dX3Rr", "cube_a"),
];
const SITE_LICENSE: &str = "CC BY-NC-SA 3.0, unless the source code states another";

#[derive(Debug, Deserialize)]
pub struct Shader {
    #[serde(default)]
    pub info: Info,
    renderpass: Vec<Pass>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Info {
    pub id: String,
    pub name: String,
    username: String,
    description: String,
}

#[derive(Debug, Deserialize)]
struct Pass {
    #[serde(rename = "type")]
    kind: String,
    code: String,
    #[serde(default)]
    inputs: Vec<Input>,
    #[serde(default)]
    outputs: Vec<Output>,
}

#[derive(Debug, Deserialize)]
struct Output {
    id: Value,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct Input {
    channel: usize,
    id: Value,
    ctype: Option<String>,
    #[serde(rename = "type")]
    kind: Option<String>,
    src: Option<String>,
    filepath: Option<String>,
    sampler: Value,
}

/// Ids and flags are strings in some files and numbers or bools in others.
fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}

/// Every shader in the file; at least one.
pub fn read(whole: &Value) -> Result<Vec<Shader>, String> {
    let listed = whole.get("shaders").unwrap_or(whole);
    let entries = listed.as_array().map_or(std::slice::from_ref(listed), Vec::as_slice);
    if entries.is_empty() {
        return Err("the list is empty".into());
    }
    entries
        .iter()
        .map(|entry| Shader::deserialize(entry.get("Shader").unwrap_or(entry)).map_err(|cause| cause.to_string()))
        .collect()
}

impl Shader {
    /// The passes in the order that they run, each with a name of our own choosing.
    fn named_passes(&self) -> Vec<(String, &Pass)> {
        let mut named: Vec<(String, &Pass)> = Vec::new();
        for kind in ["common", "sound", "buffer", "cubemap", "image"] {
            for pass in self.renderpass.iter().filter(|pass| pass.kind == kind) {
                let has_outputs = matches!(kind, "buffer" | "cubemap");
                let usual = pass
                    .outputs
                    .first()
                    .filter(|_| has_outputs)
                    .and_then(|output| output_name(&output.id))
                    .unwrap_or(kind);
                let taken = named.iter().any(|(name, _)| name == usual);
                named.push((if taken { format!("{usual}_{}", named.len()) } else { usual.into() }, pass));
            }
        }
        named
    }

    pub fn to_folder(&self) -> MemoryFolder {
        let passes = self.named_passes();
        let mut document = DocumentMut::new();
        let drawn: Vec<&str> = passes
            .iter()
            .filter(|(_, pass)| !matches!(&*pass.kind, "common" | "sound"))
            .map(|(name, _)| &**name)
            .collect();
        if drawn.len() > 1 {
            document["order"] = value(toml_edit::Array::from_iter(drawn));
        }
        document["host"] = value("shadertoy");
        document["about"] = Item::Table(self.about());
        let mut tables = implicit_table();
        for (name, pass) in passes.iter().filter(|(_, pass)| pass.kind != "common") {
            let (mut table, mut inputs) = (Table::new(), implicit_table());
            // Common may define any entry point, so each pass says which is its own.
            table["entry"] = value(match pass.kind.as_str() {
                "sound" => "mainSound",
                "cubemap" => "mainCubemap",
                _ => "mainImage",
            });
            for input in pass.inputs.iter().filter(|input| input.channel < 4) {
                if let Some(wiring) = input.wiring(&passes) {
                    inputs[&format!("iChannel{}", input.channel)] = value(wiring);
                }
            }
            inputs.sort_values();
            table["inputs"] = Item::Table(inputs);
            tables[name.as_str()] = Item::Table(table);
        }
        document["pass"] = Item::Table(tables);
        let shaders = passes.iter().map(|(name, pass)| (format!("{name}.glsl"), pass.code.as_bytes().into()));
        shaders.chain([(settings::FILE_NAME.into(), document.to_string().as_bytes().into())]).collect()
    }

    fn about(&self) -> Table {
        let Info { id, name, username, description } = &self.info;
        let url = if id.is_empty() { String::new() } else { format!("https://www.shadertoy.com/view/{id}") };
        let entries = [
            ("title", &**name),
            ("author", username),
            ("url", &url),
            ("license", SITE_LICENSE),
            ("description", description),
        ];
        entries.into_iter().filter(|(_, text)| !text.is_empty()).collect()
    }
}

pub fn implicit_table() -> Table {
    let mut table = Table::new();
    table.set_implicit(true);
    table
}

fn output_name(id: &Value) -> Option<&'static str> {
    let id = plain(id);
    OUTPUTS.iter().find(|(api, site, _)| id == *api || id == *site).map(|(.., name)| *name)
}

impl Input {
    /// Nothing, for a buffer that the shader does not have: that channel reads black.
    fn wiring(&self, passes: &[(String, &Pass)]) -> Option<InlineTable> {
        let kind = self.ctype.as_deref().or(self.kind.as_deref())?;
        let file = stock::file_name(self.src.as_deref().or(self.filepath.as_deref()).unwrap_or_default());
        let same_id = |output: &Output| {
            plain(&output.id) == plain(&self.id)
                || output_name(&output.id).is_some_and(|name| Some(name) == output_name(&self.id))
        };
        let writer = passes.iter().find(|(_, pass)| pass.kind == kind && pass.outputs.iter().any(same_id));
        let (key, source) = match (kind, writer) {
            (_, Some((name, _))) => ("source", name.as_str()),
            ("keyboard", _) => return Some(InlineTable::from_iter([("source", "iKeyboard"), ("filter", "nearest")])),
            ("mic" | "musicstream", _) => return Some(InlineTable::from_iter([("source", "iAudio")])),
            ("webcam", _) => ("source", "iWebcam"),
            ("cubemap", None) if output_name(&self.id).is_some() => {
                return Some(InlineTable::from_iter([("cube", true)]));
            }
            ("texture" | "cubemap" | "volume" | "video" | "music", _) => ("stock", file.as_str()),
            _ => return None,
        };
        let setting = |name: &str| plain(&self.sampler[name]);
        let filter = setting("filter");
        let mut table = InlineTable::from_iter([
            (key, source),
            ("filter", if matches!(&*filter, "linear" | "mipmap") { &filter } else { "nearest" }),
            ("wrap", if setting("wrap") == "clamp" { "clamp" } else { "repeat" }),
        ]);
        let is_stock_cube = kind == "cubemap" && key == "stock";
        if is_stock_cube {
            table.insert("cube", true.into());
        }
        // Shadertoy's flip is what makes an image upright, and here upright is the default.
        let vflip = setting("vflip") == "true";
        if is_stock_cube && vflip || matches!(kind, "texture" | "video" | "webcam") && !vflip {
            table.insert("flip", true.into());
        }
        Some(table)
    }
}
