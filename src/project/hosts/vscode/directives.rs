//! Reads the extension's directives, each of which is one line.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::base::diagnostic::{Diagnostic, SourceFile, Span};
use crate::project::hosts::context::is_identifier;
use crate::project::sketch::settings::{Filter, InputSettings, Wrap};
use crate::shader::Words;

pub const CHANNELS: [&str; 10] = [
    "iChannel0",
    "iChannel1",
    "iChannel2",
    "iChannel3",
    "iChannel4",
    "iChannel5",
    "iChannel6",
    "iChannel7",
    "iChannel8",
    "iChannel9",
];

/// What the directives of one file ask for.
#[derive(Default)]
pub struct Requests {
    pub channels: BTreeMap<&'static str, Channel>,
    /// This GLSL declares a control for each `#iUniform`.
    pub uniforms: String,
    pub vertex: Option<Address>,
}

/// What feeds one channel, and how it is sampled.
#[derive(Default)]
pub struct Channel {
    pub address: Option<Address>,
    pub settings: InputSettings,
}

/// A path from the shader's folder, a web address, or `self`.
pub struct Address {
    pub text: String,
    pub span: Span,
}

impl Requests {
    pub fn of(words: &Words) -> Result<Self, Diagnostic> {
        let mut requests = Self::default();
        for span in words.find_runs(&["#", "iUniform"]) {
            let line = Line::after(&span);
            let form = "`#iUniform` takes a form such as `float gain = 1.0 in { 0.0, 4.0 }`";
            requests.uniforms += &uniform(line.text).ok_or_else(|| line.error(form))?;
        }
        if let Some(span) = words.find_run(&["#", "iVertex"]) {
            requests.vertex = Some(Line::after(&span).address()?);
        }
        for name in CHANNELS {
            for span in words.find_runs(&["#", name]) {
                requests.channels.entry(name).or_default().read(&Line::after(&span))?;
            }
        }
        Ok(requests)
    }
}

/// What follows a directive's name.
struct Line<'a> {
    file: &'a Arc<SourceFile>,
    start: usize,
    text: &'a str,
}

impl<'a> Line<'a> {
    fn after(name: &'a Span) -> Self {
        let text = name.file.text[name.bytes.end..].lines().next().unwrap_or_default();
        Self { file: &name.file, start: name.bytes.end, text }
    }

    fn span(&self) -> Span {
        let indent = self.text.len() - self.text.trim_start().len();
        Span::new(self.file, self.start + indent..self.start + self.text.len())
    }

    fn error(&self, message: &str) -> Diagnostic {
        Diagnostic::error(message).at(self.span())
    }

    fn quoted(&self) -> Result<&'a str, Diagnostic> {
        match self.text.splitn(3, ['"', '\'']).collect::<Vec<_>>()[..] {
            [_, inside, _] => Ok(inside),
            _ => Err(self.error("this directive needs a text in quotes")),
        }
    }

    fn address(&self) -> Result<Address, Diagnostic> {
        let text = self.quoted()?;
        Ok(Address { text: text.strip_prefix("file://").unwrap_or(text).replace('\\', "/"), span: self.span() })
    }
}

impl Channel {
    fn read(&mut self, line: &Line) -> Result<(), Diagnostic> {
        let Some(setting) = line.text.trim_start().strip_prefix("::") else {
            self.address = Some(line.address()?);
            return Ok(());
        };
        let settings = &mut self.settings;
        match (setting.split([' ', '\t', '"', '\'']).next().unwrap_or_default(), line.quoted()?) {
            ("WrapMode", "Repeat") => settings.wrap = Some(Wrap::Repeat),
            ("WrapMode", "Clamp") => settings.wrap = Some(Wrap::Clamp),
            ("WrapMode", "Mirror") => settings.wrap = Some(Wrap::Mirror),
            ("MinFilter", filter) if filter.contains("MipMap") => {
                settings.filter.get_or_insert(Filter::Mipmap);
            }
            // A texture has one filter here, and the one that magnifies is the one that shows.
            ("MagFilter", "Nearest") => settings.filter = Some(Filter::Nearest),
            ("MinFilter" | "MagFilter", "Linear" | "Nearest") | ("Type", "Texture2D") => {}
            ("Type", "CubeMap") => settings.cube = Some(true),
            _ => {
                return Err(
                    line.error("a channel has a `WrapMode`, `MinFilter`, `MagFilter` or `Type`, and this is none")
                );
            }
        }
        Ok(())
    }
}

/// Makes a declaration of `TYPE NAME = VALUE in { LEAST, MOST } step STEP`, where all but the first two may be missing.
fn uniform(line: &str) -> Option<String> {
    let (line, help) = line.split_once("//").unwrap_or((line, ""));
    let line = line.split(" step ").next()?.trim().trim_end_matches(';');
    let (declaration, bounds) = match line.split_once('{') {
        Some((before, bounds)) => (before.trim_end().strip_suffix("in")?, Some(bounds.split_once('}')?.0)),
        None => (line, None),
    };
    let (head, value) = declaration.split_once('=').map_or((declaration, None), |(head, value)| (head, Some(value)));
    let [ty, name] = head.split_whitespace().collect::<Vec<_>>()[..] else { return None };
    let glsl_type = if ty == "color3" { "vec3" } else { ty };
    let is_known = matches!(glsl_type, "float" | "int" | "vec2" | "vec3" | "vec4" | "ivec2" | "ivec3" | "ivec4");
    if !is_known || !is_identifier(name) {
        return None;
    }

    let range = match bounds {
        Some(bounds) => Some(numbers(bounds)?).filter(|bounds| !bounds.is_empty()),
        None => None,
    };
    let least = range.iter().flatten().copied().reduce(f64::min);
    let most = range.iter().flatten().copied().reduce(f64::max);
    let value = match value {
        Some(value) => numbers(value)?,
        None => vec![least.unwrap_or(0.0)],
    };
    let width = glsl_type.chars().last()?.to_digit(10).unwrap_or(1) as usize;
    if value.len() != 1 && value.len() != width {
        return None;
    }
    let value: Vec<String> = value.iter().map(|number| format!("{number:?}")).collect();
    let hint = match least.zip(most) {
        _ if ty == "color3" => "color".into(),
        Some((least, most)) => format!("{least}..{most}"),
        None => String::new(),
    };
    // A backslash at the end of a comment would take the next line into it.
    let help = help.replace('\\', "/");
    Some(format!("uniform {glsl_type} {name} = {glsl_type}({}); // {hint}{help}\n", value.join(", ")))
}

/// Returns the numbers in a list, with or without constructors around them.
fn numbers(list: &str) -> Option<Vec<f64>> {
    let mut found = Vec::new();
    for item in list.split(',') {
        let number = item.rsplit('(').next()?.trim().trim_end_matches([')', 'f', ' ']);
        found.push(number.parse().ok().filter(|number: &f64| number.is_finite())?);
    }
    Some(found)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_form_of_uniform_becomes_a_control() {
        for (line, declared) in [
            (" float gain = 2 in { 0.0, 4.5 } step 0.1 // How loud", "float gain = float(2.0); // 0..4.5 How loud"),
            (" color3 ink = color3(1, 0.5, 0)", "vec3 ink = vec3(1.0, 0.5, 0.0); // color"),
            (" vec2 at in{vec2(-1, 0), vec2(1, 2)}", "vec2 at = vec2(-1.0); // -1..2"),
            (" int twin = 3;", "int twin = int(3.0); // "),
        ] {
            assert_eq!(uniform(line).unwrap(), format!("uniform {declared}\n"));
        }
        for wrong in ["", " float", " mat4 m", " float a = b", " vec3 a = vec3(1, 2)", " float a; void f() {}"] {
            assert_eq!(uniform(wrong), None, "{wrong}");
        }
    }
}
