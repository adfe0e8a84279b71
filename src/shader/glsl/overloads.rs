//! The functions that every version of GLSL has. A shader may add overloads of them, or replace one outright.
//!
//! glslang refuses a replacement. So that name becomes the author's own, with a stub for each form that they left alone.

use std::collections::BTreeMap;

use super::spelling::mark;
use super::syntax::TopLevel;
use crate::shader::text::{Token, text_at};

const TYPES: [&str; 4] = ["float", "vec2", "vec3", "vec4"];

/// Names, and their forms: the result and then each parameter, as `G` for any one of [`TYPES`], `f` or `3`.
const BUILT_INS: [(&str, &[&str]); 12] = [
    (
        "radians degrees sin cos tan asin acos exp log exp2 log2 sqrt inversesqrt abs sign floor ceil fract normalize",
        &["GG"],
    ),
    ("atan", &["GG", "GGG"]),
    ("pow reflect", &["GGG"]),
    ("mod min max", &["GGG", "GGf"]),
    ("clamp", &["GGGG", "GGff"]),
    ("mix", &["GGGG", "GGGf"]),
    ("step", &["GGG", "GfG"]),
    ("smoothstep", &["GGGG", "GffG"]),
    ("length", &["fG"]),
    ("distance dot", &["fGG"]),
    ("cross", &["333"]),
    ("faceforward refract matrixCompMult lessThan greaterThan equal notEqual any all not", &[]),
];

/// Built in from ES 3.00 on. Before it, a shader that defines one of these is supplying it.
const LOOKUPS: [&str; 6] = ["texture", "textureLod", "textureGrad", "textureProj", "textureSize", "texelFetch"];

fn forms(function: &str) -> Option<&'static [&'static str]> {
    BUILT_INS.iter().find(|(names, _)| names.split(' ').any(|name| name == function)).map(|(_, forms)| *forms)
}

pub fn is_built_in(function: &str, version: u32) -> bool {
    forms(function).is_some() || version >= 300 && LOOKUPS.contains(&function)
}

/// The built-ins of which the shader replaces a form, each with the text that supplies its other forms.
pub fn replaced<'a>(tokens: &'a [Token], top: &TopLevel) -> BTreeMap<&'a str, String> {
    let mut defined: BTreeMap<&str, Vec<Vec<&str>>> = BTreeMap::new();
    for function in top.functions.iter().filter(|function| forms(text_at(tokens, function.name)).is_some()) {
        let parameters = function.parameters.iter().map(|parameter| text_at(tokens, parameter.ty.start));
        defined.entry(text_at(tokens, function.name)).or_default().push(parameters.collect());
    }
    let stubs = |(name, own): (&'a str, Vec<Vec<&str>>)| {
        let spell = |form: &str, general: &'static str| -> Vec<&str> {
            form.chars()
                .map(|letter| if letter == 'G' { general } else { TYPES[if letter == '3' { 2 } else { 0 }] })
                .collect()
        };
        let mut all: Vec<Vec<&str>> =
            forms(name)?.iter().flat_map(|form| TYPES.map(|general| spell(form, general))).collect();
        all.sort();
        all.dedup();
        let (taken, left): (Vec<_>, Vec<_>) = all.iter().partition(|types| own.iter().any(|own| *own == types[1..]));
        let stub = |types: &&Vec<&str>| {
            let (parameters, arguments): (Vec<_>, Vec<_>) =
                ('a'..).zip(&types[1..]).map(|(name, ty)| (format!("{ty} {name}_"), format!("{name}_"))).unzip();
            format!(
                "{} {}({}) {{ return {name}({}); }}\n",
                types[0],
                mark(name),
                parameters.join(", "),
                arguments.join(", ")
            )
        };
        (!taken.is_empty()).then(|| (name, left.iter().map(stub).collect()))
    };
    defined.into_iter().filter_map(stubs).collect()
}
