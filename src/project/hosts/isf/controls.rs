//! Writes an ISF input as a uniform, with the comment that makes it the right kind of control.

use serde_json::Value;

use crate::project::hosts::json::{items, number};

/// Returns the declaration of an input, or `None` if inputs of this kind are not controls.
pub fn declaration(name: &str, kind: &str, input: &Value) -> Option<String> {
    let default = numbers(&input["DEFAULT"]);
    let declare = |glsl_type: &str, usual: &[f64], hint: &str| {
        let mut components = Vec::new();
        for (index, usual) in usual.iter().enumerate() {
            components.push(format!("{:?}", default.get(index).unwrap_or(usual)));
        }
        let help = label(&input["LABEL"]);
        format!("uniform {glsl_type} {name} = {glsl_type}({}); // {hint}{help}\n", components.join(", "))
    };
    let range = range_hint(input);
    match kind {
        "event" => Some(format!("uniform bool {name} = false; // trigger; {}\n", label(&input["LABEL"]))),
        "bool" => Some(declare("bool", &[0.0], "")),
        "float" => {
            let least = numbers(&input["MIN"]).first().map_or(0.0, |least| least.max(0.0));
            let is_share = default.iter().all(|value| (0.0..=1.0).contains(value));
            let usual_range = if is_share { "0..1 " } else { "" };
            Some(declare("float", &[least], range.as_deref().unwrap_or(usual_range)))
        }
        "point2D" => Some(declare("vec2", &[0.0; 2], &range.unwrap_or_default())),
        "color" => Some(declare("vec4", &[0.0, 0.0, 0.0, 1.0], "color ")),
        "long" => {
            let first = numbers(&input["VALUES"]).first().copied().unwrap_or(0.0);
            Some(declare("int", &[first], &menu_hint(input).or(range).unwrap_or_default()))
        }
        _ => None,
    }
}

/// A point has limits for each axis, and its control has one range that holds them all.
fn range_hint(input: &Value) -> Option<String> {
    let least = numbers(&input["MIN"]).into_iter().reduce(f64::min)?;
    let most = numbers(&input["MAX"]).into_iter().reduce(f64::max)?;
    Some(format!("{least}..{most} "))
}

fn menu_hint(input: &Value) -> Option<String> {
    let mut choices = Vec::new();
    for (value, name) in numbers(&input["VALUES"]).into_iter().zip(items(&input["LABELS"])) {
        choices.push(format!("{}={}", value as i32, label(name)));
    }
    (choices.len() > 1).then(|| choices.join(", ") + "; ")
}

/// Reads one number, or an array of them.
fn numbers(value: &Value) -> Vec<f64> {
    match value {
        Value::Array(values) => values.iter().filter_map(number).collect(),
        _ => number(value).into_iter().collect(),
    }
}

/// Returns anyone's label with nothing in it that could end a comment or a list.
fn label(value: &Value) -> String {
    match value.as_str() {
        Some(text) => text.replace(|c: char| c.is_control() || "\\,;".contains(c), " "),
        None => number(value).map(|number| number.to_string()).unwrap_or_default(),
    }
}
