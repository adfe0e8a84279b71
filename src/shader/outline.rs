//! What a shader's declarations tell before it is compiled, in the same form for both languages.

use std::collections::BTreeSet;

use super::text::{Scopes, Token, TranslationUnit};
use super::{Entry, names};
use crate::base::diagnostic::Span;

/// What the loader needs to know of a shader in order to wire it.
#[derive(Debug, Default)]
pub struct Outline {
    pub entries: BTreeSet<Entry>,
    /// The names of a WGSL file's compute functions, in order. They are not among the entries.
    pub kernels: Vec<String>,
    /// The overrides that size a workgroup or its memory. They are not controls, since their values are compiled in.
    pub constants: Vec<String>,
    /// The textures that the shader declares, and then the built-in ones that it uses.
    pub textures: Vec<(String, Span)>,
    /// The buffers and storage textures that the shader declares and uses.
    pub stores: Vec<DeclaredStore>,
    /// The uniforms and overrides that hold numbers.
    pub uniforms: Vec<DeclaredUniform>,
    /// The names that a fragment shader's outputs may have as targets. Only compiling shows which do.
    pub outputs: Vec<String>,
}

/// A buffer or a storage texture, as a shader declares it.
#[derive(Debug)]
pub struct DeclaredStore {
    pub name: String,
    pub span: Span,
    pub is_writable: bool,
    /// The store is a storage texture, and not a buffer.
    pub is_texture: bool,
}

/// A uniform or an override, as a shader declares it.
#[derive(Debug)]
pub struct DeclaredUniform {
    pub name: String,
    pub span: Span,
    /// The `//` comment after the declaration, which is empty if there is none.
    pub comment: String,
    pub has_default: bool,
}

impl Outline {
    /// Sorts a shader's globals. The entry points are left for the caller to add.
    pub(super) fn of_globals(globals: Vec<Global>, unit: &TranslationUnit, scopes: &Scopes) -> Self {
        let mut outline = Self::default();
        for global in globals {
            let is_array = global.kind == GlobalKind::Output
                && unit.tokens.array_windows().any(|[name, next]| name.is(&global.name) && next.is("["));
            let Global { name, span, has_default, .. } = global;
            match global.resource {
                Some(GlobalResource::Texture) => outline.textures.push((name, span)),
                Some(GlobalResource::Store { is_writable }) if global.is_used => {
                    let is_texture = global.kind == GlobalKind::Uniform;
                    outline.stores.push(DeclaredStore { name, span, is_writable, is_texture });
                }
                None if global.kind == GlobalKind::Uniform => {
                    let comment = global.end.trailing_comment().unwrap_or_default().into();
                    outline.uniforms.push(DeclaredUniform { name, span, comment, has_default });
                }
                None if global.kind == GlobalKind::Output => outline.add_output(name, is_array),
                _ => {}
            }
        }
        if scopes.lacks("gl_FragData") {
            outline.add_output("gl_FragData".into(), true);
        }
        for name in names::undeclared_textures() {
            if scopes.global(name).is_none()
                && let Some(first_use) = scopes.free_use(name)
            {
                outline.textures.push((name.into(), unit.span_of(first_use)));
            }
        }
        outline
    }

    fn add_output(&mut self, name: String, may_be_array: bool) {
        if may_be_array {
            self.outputs.extend((1..names::MOST_OUTPUTS).map(|index| names::element_name(&name, index)));
        }
        self.outputs.push(name);
    }
}

/// Returns the names of the members of the struct that a WGSL shader's `@fragment` function returns.
pub(super) fn wgsl_outputs(tokens: &[Token]) -> Vec<String> {
    let after = |run: [&str; 2]| {
        let start = tokens.array_windows().position(|[first, second]| first.is(run[0]) && second.is(run[1]))?;
        Some(&tokens[start + 2..])
    };
    let head = after(["@", "fragment"]).and_then(|rest| rest.split(|token| token.is("{")).next());
    let members = head.and_then(<[Token]>::last).and_then(|result| after(["struct", &result.text]));
    let members = members.and_then(|rest| rest.split(|token| token.is("}")).next()).unwrap_or_default();
    members.array_windows().filter(|[_, next]| next.is(":")).map(|[name, _]| name.text.to_string()).collect()
}

/// A name that is declared outside every function.
#[derive(Clone, Debug)]
pub struct Global {
    pub name: String,
    pub kind: GlobalKind,
    /// The first word of its type, such as `vec2` or `texture_2d`. It is empty if no type is written.
    pub type_name: String,
    /// The place of its name.
    pub span: Span,
    pub has_default: bool,
    /// Whether any code refers to it. A local, a parameter or a member of the same name does not count.
    pub is_used: bool,
    pub(super) resource: Option<GlobalResource>,
    /// The end of its declaration, where a comment may follow.
    pub(super) end: Span,
}

/// The part that a [`Global`] plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GlobalKind {
    /// Textures, samplers, images and WGSL's overrides count as uniforms.
    Uniform,
    /// It is declared `in`, `attribute` or `varying`.
    Input,
    Output,
    /// It is any other variable, or a constant.
    Variable,
    Function,
    Type,
}

/// What is bound to a [`Global`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum GlobalResource {
    Texture,
    Sampler,
    Store { is_writable: bool },
}

impl Global {
    /// Describes the name that the token at `name` declares, with no type, default or resource.
    pub(super) fn new(unit: &TranslationUnit, scopes: &Scopes, name: usize, kind: GlobalKind) -> Self {
        Self {
            name: unit.tokens[name].text.to_string(),
            kind,
            type_name: String::new(),
            span: unit.span_of(name),
            has_default: false,
            is_used: scopes.is_used(name),
            resource: None,
            end: unit.span_of(name),
        }
    }
}
