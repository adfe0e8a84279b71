//! Writes what `probe` has found as JSON.

use serde_json::{Value, json};

use crate::project::plan::Plan;
use crate::runtime::inspect::{Clue, Fate, Fragment, PixelHistory, Spot, Subject, Trace};
use crate::shader::Number;
use crate::shader::instrument::{Site, SiteKind};
use crate::shader::storage::Table;

/// Adds the keys that say which pixel, vertex or invocation of its pass a spot is.
pub fn add_spot(object: &mut Value, plan: &Plan, spot: Spot) {
    match spot.subject {
        Subject::Pixel(pixel) => object["pixel"] = json!(pixel),
        Subject::Fragment(pixel, primitive) => {
            object["pixel"] = json!(pixel);
            object["primitive"] = json!(primitive.index);
            object["instance"] = json!(primitive.instance);
        }
        Subject::Vertex { index, instance } => {
            object["vertex"] = json!(index);
            object["instance"] = json!(instance);
        }
        Subject::Invocation(id) => object["invocation"] = json!(id),
    }
    if plan.passes[spot.pass].dispatch().is_some_and(|dispatch| dispatch.repeat > 1) {
        object["repeat"] = json!(spot.layer);
    }
}

pub fn spot(plan: &Plan, spot: Spot) -> Value {
    let mut described = json!({ "target": plan.passes[spot.pass].name });
    add_spot(&mut described, plan, spot);
    described
}

pub fn trace(trace: &Trace) -> impl Iterator<Item = Value> {
    trace.hits.iter().map(|hit| value(trace.site(hit), &hit.values))
}

pub fn clue(plan: &Plan, clue: &Clue) -> Value {
    let mut described = value(&clue.site, &clue.values);
    described["target"] = json!(clue.pass);
    described["frame"] = json!(clue.frame);
    add_spot(&mut described, plan, clue.spot);
    described
}

pub fn add_history(answer: &mut Value, history: &PixelHistory) {
    answer["background"] = color(history.background);
    answer["fragments"] = history.fragments.iter().map(fragment).collect();
    if history.unlisted > 0 {
        answer["unlisted_fragments"] = json!(history.unlisted);
    }
}

fn fragment(fragment: &Fragment) -> Value {
    let fate = match fragment.fate {
        Fate::Written => "written",
        Fate::Discarded => "discarded",
        Fate::Hidden => "hidden",
    };
    let vertices: Vec<u32> = fragment.corners.iter().map(|corner| corner.vertex).collect();
    json!({
        "primitive": fragment.primitive.index,
        "instance": fragment.primitive.instance,
        "vertices": vertices,
        "color": color(fragment.color),
        "depth": float(fragment.depth),
        "coverage": float(fragment.coverage),
        "fate": fate,
        "pixel_after": color(fragment.pixel_after),
    })
}

pub fn row(table: &Table, bytes: &[u8]) -> Value {
    let fields = table.fields();
    fields.iter().map(|field| (field.name.clone(), number(field.number, field.value_in(bytes)))).collect()
}

fn value(site: &Site, values: &[(Number, f64)]) -> Value {
    let values: Vec<Value> = values.iter().map(|(kind, value)| number(*kind, *value)).collect();
    let file = site.span.file.path.to_string_lossy();
    let mut described = json!({ "file": file, "line": site.span.line(), "name": site.name, "value": values });
    if site.kind == SiteKind::Input {
        described["input"] = true.into();
    }
    described
}

fn color(color: Option<[f32; 4]>) -> Value {
    color.map_or(Value::Null, |color| color.into_iter().map(float).collect())
}

fn number(kind: Number, value: f64) -> Value {
    if kind == Number::Float { float(value as f32) } else { json!(value as i64) }
}

/// Returns the shortest decimal that is this `f32`. JSON has no NaN or infinity, so those are strings.
pub fn float(value: f32) -> Value {
    let text = value.to_string();
    match text.parse().ok().and_then(serde_json::Number::from_f64) {
        Some(number) => Value::Number(number),
        None => Value::String(text),
    }
}
