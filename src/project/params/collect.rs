//! Makes one parameter out of all the uniforms that share its name.

use std::collections::HashMap;

use super::{Param, Style, motion};
use crate::base::diagnostic::{Diagnostic, Span};
use crate::project::camera::{self, CameraParameter};
use crate::project::plan::Pass;
use crate::project::sketch::Sketch;
use crate::shader::names::Feed;
use crate::shader::{Number, Provider, Shape};

/// The parameters of a sketch, in the order that they are first declared.
#[derive(Default)]
pub struct CollectedParams {
    pub params: Vec<Param>,
    pub warnings: Vec<Diagnostic>,
}

/// One stage's declaration of a parameter.
struct Declaration<'a> {
    name: &'a str,
    shape: Shape,
    default: &'a [f64],
    /// The source writes the default out. Otherwise it is what a uniform of this type starts as.
    states_default: bool,
    comment: &'a str,
    span: Option<Span>,
}

/// The parameters of the sketch's effects come after its own, and take their values from `sketch.toml` in the same way.
pub fn collect<'a>(
    passes: impl IntoIterator<Item = &'a Pass>,
    of_effects: Vec<Param>,
    sketch: &Sketch,
) -> Result<CollectedParams, Diagnostic> {
    let mut names = Vec::new();
    let mut by_name: HashMap<&str, Vec<Declaration>> = HashMap::new();
    let mut reads_camera = false;
    let stages = passes.into_iter().flat_map(|pass| pass.shader.stages());
    for uniform in stages.flat_map(|stage| &stage.uniforms) {
        reads_camera |= matches!(uniform.provider, Provider::Host(Feed::Camera(_)));
        let Provider::Parameter { default, comment } = &uniform.provider else { continue };
        let namesakes = by_name.entry(&uniform.name).or_default();
        if namesakes.is_empty() {
            names.push(uniform.name.as_str());
        }
        namesakes.push(Declaration {
            name: &uniform.name,
            shape: uniform.shape,
            default,
            states_default: uniform.has_default,
            comment,
            span: uniform.span.clone(),
        });
    }

    let mut collected = CollectedParams::default();
    let mut own: Vec<Param> = names.iter().map(|name| merge(&by_name[name], &mut collected.warnings)).collect();
    if reads_camera {
        own.extend(camera_params(sketch).filter(|param| !by_name.contains_key(param.name.as_str())));
    }
    for mut param in own.into_iter().chain(of_effects) {
        if let Some(written) = sketch.settings.params.get(&param.name) {
            let span = sketch.span_of(written);
            let saved = param.accept(written.get_ref()).map_err(|fault| fault.at(span.clone()))?;
            let doubt = param.doubt(&saved).or_else(|| held_trigger(&param, &saved));
            collected.warnings.extend(doubt.map(|warning| warning.at(span)));
            param.saved = Some(saved);
        }
        motion::read_into(&mut param, sketch, &mut collected.warnings)?;
        collected.params.push(param);
    }
    Ok(collected)
}

fn camera_params(sketch: &Sketch) -> impl Iterator<Item = Param> {
    camera::PARAMETERS.into_iter().map(|CameraParameter { name, key, default, comment }| {
        let shape = Shape { number: Number::Float, width: default.len(), columns: 1, length: None };
        Param { saved: sketch.settings.camera.value(key), ..Param::new(name, shape, default, comment) }
    })
}

/// The first declaration gives the type. The first that has a default gives that, and likewise the hint.
fn merge(declarations: &[Declaration], warnings: &mut Vec<Diagnostic>) -> Param {
    let first = &declarations[0];
    let name = first.name;
    // An `int` and a `float` can share a value, and a `float` and a `vec2` cannot.
    let (sharing, others): (Vec<&Declaration>, Vec<&Declaration>) =
        declarations.iter().partition(|declaration| declaration.shape.components() == first.shape.components());
    if let Some(other) = others.first() {
        let message = format!("`{name}` is a {} in one place and a {} in another", other.shape, first.shape);
        let warning = Diagnostic::warning(message)
            .label(other.span.clone(), "this one keeps its default")
            .label(first.span.clone(), "the control moves this one")
            .note("uniforms of one name share a control, so rename one of them");
        warnings.push(warning);
    }

    let leader = sharing.iter().copied().find(|declaration| declaration.states_default).unwrap_or(first);
    let mut param = Param::new(name, first.shape, leader.default, first.comment);
    for declaration in &sharing {
        let hinted = Param::new(name, first.shape, leader.default, declaration.comment);
        if hinted.range.is_some() || hinted.style != Style::Plain {
            param = hinted;
            break;
        }
        if param.help.is_empty() {
            param.help = hinted.help;
        }
    }

    let rival = sharing.iter().find(|declaration| declaration.states_default && declaration.default != leader.default);
    if let Some(rival) = rival {
        let kept = param.to_toml(leader.default);
        let warning = Diagnostic::warning(format!("`{name}` has two defaults, and every pass gets {kept}"))
            .label(rival.span.clone(), "this default is not used")
            .label(leader.span.clone(), "this one is")
            .note("uniforms of one name share a control, so remove one default, or rename one uniform");
        warnings.push(warning);
    }
    param
}

fn held_trigger(param: &Param, saved: &[f64]) -> Option<Diagnostic> {
    if param.style != Style::Trigger || saved == [0.0] {
        return None;
    }
    Some(Diagnostic::warning(format!("`{}` is a trigger, and saving it as true fires it on every frame", param.name)))
}
