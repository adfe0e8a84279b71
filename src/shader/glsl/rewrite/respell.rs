//! Spells each name for glslang by what it means, and drops the tokens that have no effect.

use super::{ScopedTokens, zeroing};
use crate::shader::glsl::functions::modern_name;
use crate::shader::glsl::outline::entry_name;
use crate::shader::glsl::spelling::mark;
use crate::shader::glsl::types::ValueType;
use crate::shader::text::{Draft, Meaning, SymbolKind};
use crate::shader::{Entry, names};

pub fn respell<'a>(scoped: &ScopedTokens<'a>, draft: &mut Draft<'a>) {
    let scopes = &scoped.syntax.scopes;
    let hidden = zeroing::hidden_symbols(scoped);
    for (index, token) in scoped.tokens.iter().enumerate() {
        let name = token.text.as_str();
        match scopes.meaning(index) {
            Meaning::Language => {}
            // This is the method `length`.
            Meaning::Member if scoped.text(index + 1) == "(" => {}
            Meaning::Member => draft.replace(index, mark(name)),
            // The entry point may be called before it is declared.
            Meaning::Free if scoped.entry != Entry::Main && name == entry_name(scoped.entry) => {
                draft.replace(index, mark(name));
            }
            _ if scoped.calls_built_in(index) => draft.replace(index, modern_name(name)),
            Meaning::Free => draft.replace(index, free_spelling(scoped, name)),
            Meaning::Declares(symbol) | Meaning::Uses(symbol) => {
                let is_real_main =
                    scoped.entry == Entry::Main && name == "main" && scopes.symbol(symbol).kind == SymbolKind::Function;
                if hidden.contains(&symbol) {
                    draft.replace(index, mark(&format!("{name}_outer")));
                } else if !is_real_main {
                    draft.replace(index, mark(name));
                }
            }
        }
    }
    for range in &scoped.syntax.needless {
        draft.remove(range.clone());
    }
}

/// Spells a variable or a type that nothing in scope declares.
fn free_spelling(scoped: &ScopedTokens, name: &str) -> String {
    let is_image_type = ValueType::named(name).is_some();
    if is_image_type {
        name.into()
    } else if is_declared_too_late(scoped, name) {
        mark(&names::reserved_name(name))
    } else {
        mark(name)
    }
}

/// Returns whether code uses the built-in uniform `name` before the author declares a global of that name.
///
/// A common file does that when a pass declares `uniform float iTime`. The earlier code gets the reserved name.
pub fn is_declared_too_late(scoped: &ScopedTokens, name: &str) -> bool {
    let scopes = &scoped.syntax.scopes;
    scopes.global(name).is_some()
        && scopes.free_use(name).is_some()
        && names::UNIFORMS.iter().any(|uniform| uniform.name == name)
}
