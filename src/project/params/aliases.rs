//! An alias is another program's name for a built-in uniform, such as `u_time`. A uniform of that name is fed the
//! built-in's value, unless something shows that it is the author's own control.

use super::starts_with_hint;
use crate::base::diagnostic::Diagnostic;
use crate::shader::names::{self, Feed};
use crate::shader::{DeclaredUniform, Provider, Shader};

/// These aliases are everyday words, which an author is as likely to mean in another sense.
const DOUBTFUL: [&str; 2] = ["delta", "frame"];

/// A uniform that gets a value only because its name is an alias.
pub struct FedAlias {
    /// The author may well have meant a control.
    pub is_doubtful: bool,
    pub note: Diagnostic,
}

/// Returns the name of the uniform that `name` is a part of: `lights` for `lights[0].color`.
pub fn root(name: &str) -> &str {
    name.split(['.', '[']).next().unwrap_or(name)
}

/// Returns the names of those of `uniforms` that are aliases, and whose comments show that they are controls.
pub fn hinted_as_controls(uniforms: &[DeclaredUniform]) -> Vec<String> {
    let mut controls = Vec::new();
    for uniform in uniforms.iter().filter(|uniform| !uniform.has_default) {
        let Some(built_in) = names::yielding(&uniform.name) else { continue };
        // A range on the pointer usually describes what the host gives, as in `uniform vec2 mouse; // 0..1`.
        if matches!(built_in.feed, Feed::Pointer | Feed::PointerUv) || !starts_with_hint(&uniform.comment) {
            continue;
        }
        // In `uniform float time, speed; // 0..10` the hint is for `speed`.
        let on_its_line = |other: &&DeclaredUniform| {
            other.span.file.path == uniform.span.file.path && other.span.line() == uniform.span.line()
        };
        if uniforms.iter().filter(on_its_line).count() == 1 || DOUBTFUL.contains(&uniform.name.as_str()) {
            controls.push(uniform.name.clone());
        }
    }
    controls
}

/// Lists the aliases that the author declares in `shader`, and that its code reads.
pub fn fed_in(shader: &Shader) -> Vec<FedAlias> {
    let mut fed = Vec::new();
    for uniform in shader.stages().flat_map(|stage| &stage.uniforms) {
        let name = &uniform.name;
        let is_read = matches!(uniform.provider, Provider::Host(feed) if feed != Feed::Unused);
        if let Some(built_in) = names::alias_of(name)
            && let Some(span) = &uniform.span
            && is_read
            && !span.file.is_generated()
        {
            let note = Diagnostic::note_only(format!("`{name}` gets the value of the built-in `{}`", built_in.name))
                .at(span.clone())
                .note("to make it a control, give it a default, or a value under [params] in sketch.toml");
            let is_doubtful = DOUBTFUL.contains(&name.as_str());
            fed.push(FedAlias { is_doubtful, note });
        }
    }
    fed
}
