//! compute.toys: compute functions that write `screen`, with a `.json` of sliders and textures beside them.

use std::collections::BTreeSet;
use std::fmt::Write;

use serde_json::Value;

use super::{Adapted, Context, Inputs, Recipe, is_identifier};
use crate::base::diagnostic::Diagnostic;
use crate::project::sketch::settings::{Count, Fallback, Filter, InputTable, Positive, StorageSettings, Wrap};
use crate::shader::{LONGEST_STRING, Words};

const BUFFER_BYTES: u32 = 128 << 20;
const SAMPLERS: [(&str, Filter); 3] =
    [("nearest", Filter::Nearest), ("bilinear", Filter::Linear), ("trilinear", Filter::Mipmap)];

pub fn recognise(words: &Words) -> bool {
    let uses_undeclared = |name| words.has(name) && !words.has_run(&["var", name]) && !words.has_run(&[">", name, ":"]);
    words.has_run(&["@", "compute"])
        && (words.has_run(&["#", "storage"]) || words.has_run(&["(", "screen"]) && uses_undeclared("screen"))
}

fn aliases() -> String {
    let mut text = String::new();
    for (name, scalar) in [("int", "i32"), ("uint", "u32"), ("float", "f32"), ("bool", "bool")] {
        if name != scalar {
            _ = write!(text, "alias {name} = {scalar}; ");
        }
        (2..=4).for_each(|size| _ = write!(text, "alias {name}{size} = vec{size}<{scalar}>; "));
    }
    (0..9).for_each(|index| _ = write!(text, "alias float{0}x{1} = mat{0}x{1}<f32>; ", 2 + index / 3, 2 + index % 3));
    text
}

/// The `custom` uniform: the project's sliders, and any others that the code names.
fn sliders(project: &Value, words: &Words) -> String {
    let listed = project["uniforms"].as_array().into_iter().flatten();
    let listed: Vec<(&str, &Value)> = listed.filter_map(|slider| Some((slider["name"].as_str()?, slider))).collect();
    let mut seen = BTreeSet::new();
    let named = words.after(&["custom", "."]).map(|name| (name, &Value::Null));
    let sliders: Vec<_> =
        listed.iter().copied().chain(named).filter(|(name, _)| is_identifier(name) && seen.insert(*name)).collect();
    if sliders.is_empty() {
        return String::new();
    }
    let numbers =
        |key: &'static str, usual: f64| sliders.iter().map(move |(_, slider)| slider[key].as_f64().unwrap_or(usual));
    let members: String = sliders.iter().map(|(name, _)| format!("{name}: f32, ")).collect();
    let values: String = numbers("value", 0.0).map(|value| format!("{value:?}, ")).collect();
    let (low, high) = (numbers("minRange", 0.0).fold(0.0, f64::min), numbers("maxRange", 1.0).fold(f64::MIN, f64::max));
    format!("struct Custom {{ {members} }}\nvar<uniform> custom: Custom = Custom({values}); // {low}..{high}\n")
}

pub fn adapt(context: &mut Context, words: &Words) -> Result<Adapted, Diagnostic> {
    let project =
        context.json_beside(&format!("{}.json", context.stem))?.map(|mut json| json["body"].take()).unwrap_or_default();
    let uses_size = words.has("SCREEN_WIDTH") || words.has("SCREEN_HEIGHT");
    let [width, height] = if uses_size { context.picture_px } else { [0; 2] };
    let format = if project["float32Enabled"] == true { "rgba32float" } else { "rgba16float" };
    let mut before = format!(
        "#define SCREEN_WIDTH {width}\n#define SCREEN_HEIGHT {height}\n#define STRING_MAX_LEN {LONGEST_STRING}\n\
         #define WETPAINT_PASS_FORMAT {format}\n{}\n{}{}",
        aliases(),
        sliders(&project, words),
        include_str!("wgsl/compute_toys.wgsl"),
    );
    before.insert_str(0, if words.has("_keyboard") { "#define WETPAINT_KEY_BITS\n" } else { "" });
    let (mut inputs, mut adapted) = (Inputs::default(), Adapted { uses_size, ..Adapted::default() });
    for (name, filter) in SAMPLERS {
        for (name, wrap) in [(name.to_owned(), Wrap::Clamp), (format!("{name}_repeat"), Wrap::Repeat)] {
            _ = writeln!(before, "var {name}: sampler;");
            inputs.named.insert(name, InputTable { filter, wrap, ..InputTable::default() });
        }
    }
    for (index, channel) in ["channel0", "channel1"].into_iter().enumerate() {
        let address = project["textures"][index]["img"].as_str().unwrap_or(channel);
        let fallback =
            if address.ends_with("/blank.png") { Fallback::Black } else { Fallback::StandIn(address.into()) };
        let table = InputTable {
            source: context.nearby(address),
            filter: Filter::Mipmap,
            flip: true,
            srgb: true,
            fallback,
            ..InputTable::default()
        };
        inputs.named.insert(channel.into(), table);
    }
    let stores = words.after(&["#", "storage"]).map(|name| (name, name));
    for (name, store) in stores.chain([("screen", "screen"), ("pass_out", "pass_out"), ("pass_in", "pass_out")]) {
        inputs = inputs.with(name, &context.part(store), InputTable::default());
        let layers = (store == "pass_out").then_some(Count(4));
        adapted.storage.insert(
            context.part(store),
            StorageSettings { layers, bytes: Some(BUFFER_BYTES), ..StorageSettings::default() },
        );
    }
    let mut kernels = Recipe { name: context.part(""), inputs: inputs.clone(), ..context.main(before) };
    (kernels.framing.is_extended, kernels.settings.scale) = (true, Some(Positive(1.0)));
    let screen = context.helper("screen.wgsl", include_str!("wgsl/compute_toys_screen.wgsl"));
    adapted.recipes = vec![kernels, Recipe { name: context.stem.into(), inputs, ..screen }];
    Ok(adapted)
}
