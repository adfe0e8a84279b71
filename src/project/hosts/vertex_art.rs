//! vertexshaderart: a vertex shader, with the last four seconds of the sound and of the pointer as textures.

use serde_json::Value;
use toml_edit::{Array, DocumentMut, Table, value};

use super::context::ComputedTexture;
use super::json::{self, Piece};
use super::{AdaptedFile, Context, Host, HostInput, Rules, StageText};
use crate::base::diagnostic::{Diagnostic, Span};
use crate::base::files::MemoryFolder;
use crate::project::sketch::settings::{self, Blend, Clear, Filter, Format, InputSettings};
use crate::shader::{Framing, Language, Words};

/// A piece comes as JSON, which names its host, so nothing is ever guessed.
pub const RULES: Rules = Rules {
    host: Host::VertexShaderArt,
    language: Language::Glsl,
    evidence: |_| Vec::new(),
    adapt,
    effects: "`vertexId`, `sound` and `touch` are fed",
};

const HISTORY_ROWS: u32 = 240;
const DEFAULT_VERTEX_COUNT: i64 = 10_000;
const DEFAULT_BACKGROUND: [f64; 4] = [0.0, 0.0, 0.0, 1.0];

const FRAGMENT_SHADER: &str = "varying vec4 v_color;\n\nvoid main() {\n    gl_FragColor = v_color;\n}\n";
const MOUSE: &str =
    "vec2 wetpaint_mouse() { return wetpaint_iPointerUv == vec2(0) ? vec2(0) : 2.0 * wetpaint_iPointerUv - 1.0; }\n";
const PRELUDE: &str = "vec4 wetpaint_feed_mouse() { return wetpaint_mouse().xyxy; }
attribute float vertexId; uniform float vertexCount, time; uniform vec2 resolution, mouse;
uniform sampler2D sound, floatSound, volume, touch; varying vec4 v_color; vec2 soundRes = vec2(1024, 240);\n";

/// This function gives the peak, the root mean square, the largest step and the loudest bin.
const LOUDNESS: &str = "vec4 loudness() {
    vec4 sum = vec4(0);
    for (int bin = 1; bin < 1024; bin++) {
        vec4 now = texelFetch(iSpectrum, ivec2(bin, 0), 0);
        sum = max(sum, vec4(abs(now.a), sum.y + now.a * now.a, abs(now.a - texelFetch(iSpectrum, ivec2(bin - 1, 0), 0).a), now.r));
    }
    return vec4(sum.x, sqrt(sum.y / 1024.0), sum.zw);
}";

/// A texture whose rows move up by one on each frame.
struct HistoryTexture {
    name: &'static str,
    width_px: u32,
    format: Format,
    filter: Filter,
    /// This GLSL gives a texel of the newest row.
    newest: &'static str,
}

const HISTORIES: [HistoryTexture; 4] = [
    HistoryTexture {
        name: "sound",
        width_px: 1024,
        format: Format::Rgba8,
        filter: Filter::Linear,
        newest: "texelFetch(iSpectrum, at, 0).rrrr",
    },
    HistoryTexture {
        name: "floatSound",
        width_px: 1024,
        format: Format::Rgba32f,
        filter: Filter::Linear,
        newest: "texelFetch(iSpectrum, at, 0).gggg",
    },
    HistoryTexture {
        name: "volume",
        width_px: 4,
        format: Format::Rgba8,
        filter: Filter::Linear,
        newest: "vec4(loudness()[at.x])",
    },
    HistoryTexture {
        name: "touch",
        width_px: 32,
        format: Format::Rgba32f,
        filter: Filter::Nearest,
        newest: "at.x > 0 ? vec4(0) : vec4(wetpaint_mouse(), iMouse.z > 0.0, iTime)",
    },
];

fn adapt(context: &mut Context, _: &Words) -> Result<AdaptedFile, Diagnostic> {
    let Some(file) = context.vertex_file()? else {
        let message = format!("a vertexshaderart piece needs {}.vert beside this file", context.stem);
        return Err(Diagnostic::error(message).at(Span::new(context.file, 0..0)));
    };
    let words = Words::of(&file);
    let mut passes = Vec::new();
    let mut main = context.own_pass(String::new());
    for history in HISTORIES.iter().filter(|history| words.has(history.name)) {
        passes.push(context.computed_pass(&ComputedTexture {
            name: history.name,
            size_px: [history.width_px, HISTORY_ROWS],
            format: history.format,
            declarations: &[MOUSE, LOUDNESS].concat(),
            texel: &format!("at.y > 0 ? texelFetch(iPrev, at - ivec2(0, 1), 0) : {}", history.newest),
        }));
        let sampling = InputSettings { filter: Some(history.filter), ..InputSettings::default() };
        main.inputs.set(history.name, HostInput::pass(&context.part_name(history.name)).with(sampling));
    }

    let [red, green, blue, alpha] = match context.sketch.pass_settings(&context.own_name()).and_then(|pass| pass.clear)
    {
        Some(Clear::To(color)) => color.0,
        _ => DEFAULT_BACKGROUND,
    };
    let before = format!("{MOUSE}{PRELUDE}vec4 background = vec4({red:?}, {green:?}, {blue:?}, {alpha:?});\n");
    main.vertex = Some(StageText { file, framing: Framing { before, version: Some(100), ..Framing::default() } });
    main.settings.blend = Some(Blend::Premultiplied);
    main.settings.format = Some(Format::Rgba8);
    main.settings.depth = Some(true);
    main.settings.antialias = Some(true);
    passes.push(main);
    Ok(AdaptedFile::of(passes))
}

/// Turns an `art.json` into an ordinary folder. Returns `None` if `art` is some other JSON.
pub fn read(art: &Value) -> Option<Piece> {
    // In older pieces the settings are JSON inside a string.
    let drawing: Value = match &art["settings"] {
        Value::String(text) => serde_json::from_str(text).ok()?,
        drawing => drawing.clone(),
    };
    let shader = drawing["shader"].as_str()?;
    let id = art["_id"].as_str().unwrap_or_default();
    let title = art["name"].as_str().unwrap_or_default();
    let author = art.get("username").unwrap_or(&art["owner"]["username"]).as_str().unwrap_or_default();
    let url = if id.is_empty() { String::new() } else { format!("https://www.vertexshaderart.com/art/{id}") };

    let mut passes = json::implicit_table();
    passes["image"] = pass_table(&drawing).into();
    let mut document = DocumentMut::new();
    document["host"] = value(Host::VertexShaderArt.to_string());
    document["rate"] = value(60);
    document["about"] = json::about_table(&[("title", title), ("author", author), ("url", &url)]).into();
    document["pass"] = passes.into();

    let mut files = MemoryFolder::new();
    files.insert("image.vert".into(), shader.as_bytes().into());
    files.insert("image.frag".into(), FRAGMENT_SHADER.as_bytes().into());
    files.insert(settings::FILE_NAME.into(), document.to_string().as_bytes().into());
    Some(Piece { id: id.into(), title: title.into(), files })
}

fn pass_table(drawing: &Value) -> Table {
    let mode = match drawing["mode"].as_str() {
        Some("LINES") => "lines",
        Some("LINE_STRIP") => "line-strip",
        Some("LINE_LOOP") => "line-loop",
        Some("TRIANGLES") => "triangles",
        Some("TRI_STRIP") => "triangle-strip",
        Some("TRI_FAN") => "triangle-fan",
        _ => "points",
    };
    let count = json::number(&drawing["num"]).map_or(DEFAULT_VERTEX_COUNT, |count| (count as i64).max(1));
    let mut clear = Array::new();
    for (channel, usual) in DEFAULT_BACKGROUND.into_iter().enumerate() {
        clear.push(json::number(&drawing["backgroundColor"][channel]).unwrap_or(usual));
    }
    Table::from_iter([("mode", value(mode)), ("count", value(count)), ("clear", value(clear))])
}
