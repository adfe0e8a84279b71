//! Writes a GLSL sketch as Shadertoy's tabs, in the JSON of that site's API.
//!
//! [`fit`] gives each pass a tab and each texture a channel, or says what the site lacks. [`code`] restates the shaders.

mod code;
mod fit;

use serde_json::{Value, json};

use super::Subject;
use crate::base::diagnostic::{Diagnostic, Faults};
use code::TabCode;
use fit::{Channel, SiteTab, TabKind};

/// The picture is copied from a buffer with this, if its own pass must be one.
const COPY_CODE: &str =
    "void mainImage(out vec4 color, in vec2 pixel) {\n    color = texelFetch(iChannel0, ivec2(pixel), 0);\n}\n";

pub fn write(subject: Subject) -> Result<String, Faults> {
    let program = &subject.opened.program;
    let tabs = fit::tabs(program, subject.params)?;
    let restate = |tab: &SiteTab| match tab.pass {
        Some(pass) => code::restate(pass, tab, subject.params),
        None => Ok(TabCode { common: String::new(), own: COPY_CODE.into() }),
    };
    let codes = Faults::gather(tabs.iter().map(restate))?;

    // The site puts one Common in front of every tab, so each must have made the same of it.
    let common = &codes[0].common;
    let has_common = !common.is_empty() && codes.iter().all(|code| code.common == *common);
    let mut passes = Vec::new();
    for (tab, code) in tabs.iter().zip(&codes) {
        let credits = if tab.kind == TabKind::Image { credits(subject) } else { String::new() };
        let text = [credits.as_str(), if has_common { "" } else { &code.common }, &code.own].concat();
        passes.push(tab_json(tab, text));
    }
    if has_common {
        passes.push(
            json!({"name": "Common", "type": "common", "code": common, "description": "", "inputs": [], "outputs": []}),
        );
    }

    let about = &program.sketch.settings.about;
    let info = json!({
        "id": "",
        "name": about.title.as_ref().unwrap_or(&program.sketch.title),
        "username": about.author.clone().unwrap_or_default(),
        "description": about.description.clone().unwrap_or_default(),
        "tags": [],
    });
    Ok(format!("{:#}\n", json!({"Shader": {"ver": "0.1", "info": info, "renderpass": passes}})))
}

/// The site has no field for a licence, so its authors state theirs in a comment.
fn credits(subject: Subject) -> String {
    let about = &subject.opened.program.sketch.settings.about;
    let mut comment = String::new();
    for (label, text) in [("By", &about.author), ("License:", &about.license), ("Source:", &about.url)] {
        if let Some(text) = text {
            // A line break would end the comment, and a backslash would carry it on.
            comment += &format!("// {label} {}\n", text.replace(|it: char| it.is_control() || it == '\\', " "));
        }
    }
    if comment.is_empty() { comment } else { comment + "\n" }
}

fn tab_json(tab: &SiteTab, code: String) -> Value {
    let inputs: Vec<Value> = tab.channels.iter().map(channel_json).collect();
    let outputs = json!([{"id": tab.kind.id(), "channel": 0}]);
    json!({"name": tab.kind.title(), "type": tab.kind.type_name(), "code": code, "description": "", "inputs": inputs, "outputs": outputs})
}

fn channel_json(channel: &Channel) -> Value {
    let Channel { number, id, type_name, address, filter, wrap, is_flipped, is_srgb, .. } = channel;
    let sampler = json!({"filter": filter, "wrap": wrap, "vflip": is_flipped.to_string(), "srgb": is_srgb.to_string(), "internal": "byte"});
    json!({"channel": number, "id": id, "ctype": type_name, "src": address, "sampler": sampler, "published": 1})
}

fn misfit(what: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(format!("{what}, which does not fit Shadertoy"))
}
