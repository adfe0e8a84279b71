//! vertexshaderart: a vertex shader, with the last four seconds of the sound and of the pointer as textures.

use super::{Adapted, Context, Inputs};
use crate::base::diagnostic::{Diagnostic, Span};
use crate::project::sketch::settings::{Blend, Clear, Filter, Format, InputTable, PassSettings};
use crate::shader::{Framing, Words};

const HISTORY_ROWS: u32 = 240;

const SHARED: &str =
    "vec2 wetpaint_mouse() { return wetpaint_iPointerUv == vec2(0) ? vec2(0) : 2.0 * wetpaint_iPointerUv - 1.0; }\n";
const PRELUDE: &str = "vec4 wetpaint_feed_mouse() { return wetpaint_mouse().xyxy; }
attribute float vertexId; uniform float vertexCount, time; uniform vec2 resolution, mouse;
uniform sampler2D sound, floatSound, volume, touch; varying vec4 v_color; vec2 soundRes = vec2(1024, 240);\n";

/// The peak, the root mean square, the largest step and the loudest bin.
const VOLUME: &str = "vec4 loudness() {
    vec4 sum = vec4(0);
    for (int bin = 1; bin < 1024; bin++) {
        vec4 now = texelFetch(iSpectrum, ivec2(bin, 0), 0);
        sum = max(sum, vec4(abs(now.a), sum.y + now.a * now.a, abs(now.a - texelFetch(iSpectrum, ivec2(bin - 1, 0), 0).a), now.r));
    }
    return vec4(sum.x, sqrt(sum.y / 1024.0), sum.zw);
}";

/// Each texture's name, width and format, and the texel of its newest row.
const HISTORIES: [(&str, u32, Format, &str); 4] = [
    ("sound", 1024, Format::Rgba8, "texelFetch(iSpectrum, at, 0).rrrr"),
    ("floatSound", 1024, Format::Rgba32f, "texelFetch(iSpectrum, at, 0).gggg"),
    ("volume", 4, Format::Rgba8, "vec4(loudness()[at.x])"),
    ("touch", 32, Format::Rgba32f, "at.x > 0 ? vec4(0) : vec4(wetpaint_mouse(), iMouse.z > 0.0, iTime)"),
];

pub fn adapt(context: &mut Context, _: &Words) -> Result<Adapted, Diagnostic> {
    let missing = || {
        Diagnostic::error(format!("a vertexshaderart piece needs {}.vert beside this file", context.stem))
            .at(Span::new(context.file, 0..0))
    };
    let missing = missing();
    let file = context.vertex_file()?.ok_or(missing)?;
    let (words, mut recipes, mut inputs) = (Words::of(&file), Vec::new(), Inputs::default());
    for (name, width, format, newest) in HISTORIES.into_iter().filter(|(name, ..)| words.has(name)) {
        let value = format!("at.y > 0 ? texelFetch(iPrev, at - ivec2(0, 1), 0) : {newest}");
        recipes.push(context.table(name, [width, HISTORY_ROWS], format, &[SHARED, VOLUME].concat(), &value));
        let filter = if name == "touch" { Filter::Nearest } else { Filter::Linear };
        inputs = inputs.with(name, &context.part(name), InputTable { filter, ..InputTable::default() });
    }
    let clear = context.sketch.settings.pass.get(context.stem).and_then(|pass| pass.clear);
    let [red, green, blue, alpha] = if let Some(Clear::To(color)) = clear { color.0 } else { [0.0, 0.0, 0.0, 1.0] };
    let before = format!("{SHARED}{PRELUDE}vec4 background = vec4({red:?}, {green:?}, {blue:?}, {alpha:?});\n");

    let mut main = context.main(String::new());
    (main.vertex, main.inputs) =
        (Some((file.clone(), Framing { before, version: Some(100), ..Framing::default() })), inputs);
    let (blend, format) = (Some(Blend::Premultiplied), Some(Format::Rgba8));
    main.settings = PassSettings { blend, format, depth: Some(true), antialias: Some(true), ..PassSettings::default() };
    recipes.push(main);
    Ok(recipes.into())
}
