//! compute.toys: compute functions that write `screen`, with a `.json` of sliders and textures beside them.

use std::collections::BTreeSet;

use serde_json::Value;

use super::context::is_identifier;
use super::{AdaptedFile, Context, Evidence, Fallback, Host, HostInput, HostInputs, HostStore, Rules, json};
use crate::base::diagnostic::Diagnostic;
use crate::project::sketch::settings::{Count, Filter, InputSettings, Positive, Wrap};
use crate::shader::{Dialect, Directive, Language, Words};

pub const RULES: Rules = Rules {
    host: Host::ComputeToys,
    language: Language::Wgsl,
    evidence,
    adapt,
    effects: "the picture is `screen`, in linear light and top row first, and stores are this file's alone",
};

/// The site adds these directives to WGSL, and strings.
static DIALECT: Dialect = Dialect {
    directives: &[
        ("storage", Directive::Declare("var<storage, read_write> SUBJECT: REST;")),
        ("calcdefine", Directive::DefineNumber),
        ("workgroup_count", Directive::Groups),
        ("dispatch_count", Directive::Repeat),
        ("dispatch_once", Directive::Once),
    ],
    library_folder: Some("std"),
    string: Some(string_constructor),
    ..Dialect::PLAIN
};

/// The array in a `String` has this length.
const LONGEST_STRING: usize = 20;
const BUFFER_BYTES: u32 = 128 << 20;
const PASS_LAYERS: u32 = 4;
const CHANNELS: [&str; 2] = ["channel0", "channel1"];
const SAMPLERS: [(&str, Filter); 3] =
    [("nearest", Filter::Nearest), ("bilinear", Filter::Linear), ("trilinear", Filter::Mipmap)];

fn evidence(words: &Words) -> Vec<Evidence> {
    let mut found = Vec::new();
    if !words.has_run(&["@", "compute"]) {
        return found;
    }
    if let Some(span) = words.find_run(&["#", "storage"]) {
        found.push(Evidence::new(span, "it has a `#storage` line"));
    }
    // An undeclared `screen` anywhere else may be a slip in an ordinary pass.
    if words.has_run(&["textureStore", "(", "screen"]) || words.has_run(&["textureDimensions", "(", "screen"]) {
        found.extend(Evidence::of_free_name(words, "screen"));
    }
    found
}

fn adapt(context: &mut Context, words: &Words) -> Result<AdaptedFile, Diagnostic> {
    let project = context.json_beside(&format!("{}.json", context.stem))?;
    let project = &project["body"];
    let has_size_in_code = words.has("SCREEN_WIDTH") || words.has("SCREEN_HEIGHT");
    let size_px = if has_size_in_code { context.picture_px } else { [0; 2] };
    let mut prelude = prelude(project, words, size_px);
    let mut adapted = AdaptedFile { has_size_in_code, ..AdaptedFile::default() };
    let mut inputs = HostInputs::default();

    for (name, filter) in SAMPLERS {
        for (suffix, wrap) in [("", Wrap::Clamp), ("_repeat", Wrap::Repeat)] {
            prelude += &format!("var {name}{suffix}: sampler;\n");
            let settings = InputSettings { filter: Some(filter), wrap: Some(wrap), ..InputSettings::default() };
            inputs.set(&format!("{name}{suffix}"), HostInput::default().with(settings));
        }
    }
    for (index, channel) in CHANNELS.into_iter().enumerate() {
        let address = project["textures"][index]["img"].as_str();
        inputs.set(channel, channel_input(context, address));
    }
    for name in words.after(&["#", "storage"]).chain(["screen", "pass_out"]) {
        let mut store = HostStore { bytes: Some(BUFFER_BYTES), ..HostStore::default() };
        if name == "pass_out" {
            store.settings.layers = Some(Count(PASS_LAYERS));
        }
        inputs.set(name, HostInput::store(&context.store_name(name)));
        adapted.stores.insert(context.store_name(name), store);
    }
    inputs.set("pass_in", HostInput::store(&context.store_name("pass_out")));

    // The file's name goes to the pass that shows `screen`, and not to its last compute function.
    let mut kernels = context.own_pass(prelude);
    kernels.name = None;
    kernels.main.framing.dialect = Some(&DIALECT);
    kernels.settings.scale = Some(Positive(1.0));
    kernels.inputs = inputs.clone();

    let mut screen = context.generated_pass("screen", Language::Wgsl, include_str!("wgsl/compute_toys_screen.wgsl"));
    screen.name = Some(context.own_name());
    screen.inputs = inputs;

    adapted.passes = vec![kernels, screen];
    Ok(adapted)
}

fn channel_input(context: &mut Context, address: Option<&str>) -> HostInput {
    let mut input = HostInput::picture(address.and_then(|address| context.find_nearby(address)));
    input.settings.filter = Some(Filter::Mipmap);
    input.settings.flip = Some(true);
    input.settings.srgb = Some(true);
    input.fallback = match address {
        Some(address) if address.ends_with("/blank.png") => Fallback::Black,
        _ => Fallback::StandIn { missing: address.map(String::from) },
    };
    input
}

fn prelude(project: &Value, words: &Words, [width, height]: [u32; 2]) -> String {
    let pass_format = if project["float32Enabled"] == true { "rgba32float" } else { "rgba16float" };
    let mut text = String::new();
    if words.has("_keyboard") {
        text += "#define WETPAINT_KEY_BITS\n";
    }
    text += &format!("#define SCREEN_WIDTH {width}\n#define SCREEN_HEIGHT {height}\n");
    text += &format!("#define STRING_MAX_LEN {LONGEST_STRING}\n#define WETPAINT_PASS_FORMAT {pass_format}\n");
    text += &type_aliases();
    text += &custom_uniform(&sliders(project, words));
    text += include_str!("wgsl/compute_toys.wgsl");
    text
}

/// Declares `int`, `float3`, `float4x4` and the rest.
fn type_aliases() -> String {
    let mut text = String::new();
    for (name, scalar) in [("int", "i32"), ("uint", "u32"), ("float", "f32"), ("bool", "bool")] {
        if name != scalar {
            text += &format!("alias {name} = {scalar}; ");
        }
        for size in 2..=4 {
            text += &format!("alias {name}{size} = vec{size}<{scalar}>; ");
        }
    }
    for columns in 2..=4 {
        for rows in 2..=4 {
            text += &format!("alias float{columns}x{rows} = mat{columns}x{rows}<f32>; ");
        }
    }
    text + "\n"
}

/// Writes a quoted text as a WGSL expression of the site's `String` type.
fn string_constructor(quoted: &str) -> Result<String, String> {
    let text: String = serde_json::from_str(quoted).unwrap_or_else(|_| quoted.trim_matches('"').into());
    let mut codes: Vec<String> = text.chars().map(|letter| format!("{}u", u32::from(letter))).collect();
    let length = codes.len();
    if length > LONGEST_STRING {
        return Err(format!("a string may have {LONGEST_STRING} characters at most"));
    }
    codes.resize(LONGEST_STRING, "0u".into());
    Ok(format!("String({length}u, array<uint, {LONGEST_STRING}>({}))", codes.join(", ")))
}

/// A member of the `custom` uniform.
struct Slider<'a> {
    name: &'a str,
    value: f64,
    least: f64,
    most: f64,
}

impl<'a> Slider<'a> {
    fn new(name: &'a str, description: &Value) -> Self {
        Self {
            name,
            value: description["value"].as_f64().unwrap_or(0.0),
            least: description["minRange"].as_f64().unwrap_or(0.0),
            most: description["maxRange"].as_f64().unwrap_or(1.0),
        }
    }
}

/// Returns the project's sliders, and then any others that the code names.
fn sliders<'a>(project: &'a Value, words: &'a Words) -> Vec<Slider<'a>> {
    let mut sliders = Vec::new();
    for description in json::items(&project["uniforms"]) {
        if let Some(name) = description["name"].as_str() {
            sliders.push(Slider::new(name, description));
        }
    }
    for name in words.after(&["custom", "."]) {
        sliders.push(Slider::new(name, &Value::Null));
    }
    let mut seen = BTreeSet::new();
    sliders.retain(|slider| is_identifier(slider.name) && seen.insert(slider.name));
    sliders
}

/// A declaration has one comment, so its range is wide enough for every slider.
fn custom_uniform(sliders: &[Slider]) -> String {
    if sliders.is_empty() {
        return String::new();
    }
    let members: String = sliders.iter().map(|slider| format!("{}: f32, ", slider.name)).collect();
    let values: String = sliders.iter().map(|slider| format!("{:?}, ", slider.value)).collect();
    let least = sliders.iter().map(|slider| slider.least).fold(0.0, f64::min);
    let most = sliders.iter().map(|slider| slider.most).fold(f64::MIN, f64::max);
    format!("struct Custom {{ {members} }}\nvar<uniform> custom: Custom = Custom({values}); // {least}..{most}\n")
}
