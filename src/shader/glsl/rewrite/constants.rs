//! Browsers and glslang both work out calls on constants while compiling, but not the same calls or in the same way.

use std::collections::HashSet;

use super::ScopedTokens;
use crate::shader::glsl::syntax::{Constancy, Definition};
use crate::shader::glsl::version::Profile;
use crate::shader::text::{Draft, Meaning, SymbolId, closing, split_at_commas};

/// A guard repeats its call's arguments, so only calls of up to this many tokens are guarded.
const LONGEST_GUARDED_CALL: usize = 64;

/// Makes a variable of each constant that glslang cannot work out, and of any constant that is made from one.
pub fn demote_unfoldable(scoped: &ScopedTokens, draft: &mut Draft) {
    let mut demoted = HashSet::new();
    for placed in &scoped.syntax.declarations {
        let declaration = &placed.declaration;
        let mut values = declaration.ty.specifier.end..declaration.end;
        if declaration.ty.has(scoped.tokens, "const") && values.any(|index| is_unfoldable(scoped, &demoted, index)) {
            draft.remove(declaration.ty.qualifiers.clone());
            for declarator in &declaration.declarators {
                demoted.extend(scoped.syntax.scopes.symbol_at(declarator.name));
            }
        }
    }
}

fn is_unfoldable(scoped: &ScopedTokens, demoted: &HashSet<SymbolId>, index: usize) -> bool {
    let name = scoped.text(index);
    if scoped.calls_built_in(index) {
        let is_on_matrices = matches!(name, "inverse" | "transpose" | "determinant" | "outerProduct");
        return is_on_matrices || name.starts_with("pack") || name.starts_with("unpack");
    }
    // Desktop drivers let a constant be made from a uniform.
    let is_desktop = Profile::of(scoped.unit.version) == Profile::Desktop;
    match scoped.syntax.scopes.meaning(index) {
        Meaning::Free => is_desktop && name == "gl_FragCoord",
        Meaning::Uses(symbol) => match scoped.syntax.definition(symbol) {
            Definition::Variable { constancy: Constancy::Uniform, .. } => is_desktop,
            Definition::Variable { .. } => demoted.contains(&symbol),
            // An old shader may supply its own `inverse`, and use it in a constant as it would the built-in.
            Definition::Function(_) => true,
            Definition::Struct(_) => false,
        },
        _ => false,
    }
}

/// The text that makes a call give 0 where GLSL leaves it undefined. glslang folds all of it away.
struct CallGuard {
    name: usize,
    /// The mark that ends the first argument.
    first_end: usize,
    close: usize,
    /// These two go around the first argument, and move it to where the function is defined.
    before_first: &'static str,
    after_first: String,
    /// The result is multiplied by this, which is 0 where the call is undefined and otherwise 1.
    factor: Option<String>,
}

/// Where GLSL leaves a call on constants undefined, a browser makes it 0. `pow(-2., 2.)` is not 4 there.
pub fn guard_undefined_calls(scoped: &ScopedTokens, draft: &mut Draft) {
    // Every guard is made before any is applied, so that nested ones do not copy each other.
    let calls = (0..scoped.tokens.len()).filter(|index| scoped.calls_built_in(*index));
    let guards: Vec<CallGuard> = calls.filter_map(|name| guard_for(scoped, draft, name)).collect();
    for guard in guards {
        draft.append(guard.name + 1, guard.before_first);
        draft.prepend(guard.first_end, &guard.after_first);
        if let Some(factor) = guard.factor {
            draft.prepend(guard.name, "(");
            draft.append(guard.close, &format!(" * {factor})"));
        }
    }
}

fn guard_for(scoped: &ScopedTokens, draft: &Draft, name: usize) -> Option<CallGuard> {
    let function = scoped.text(name);
    if !matches!(function, "sqrt" | "pow" | "log" | "log2" | "inversesqrt" | "asin" | "acos" | "smoothstep") {
        return None;
    }
    let within_reach = &scoped.tokens[..scoped.tokens.len().min(name + LONGEST_GUARDED_CALL)];
    let close = closing(within_reach, name + 1);
    if close == within_reach.len() || !(name + 2..close).all(|index| is_constant(scoped, index)) {
        return None;
    }
    let arguments = split_at_commas(within_reach, name + 1);
    let first = arguments.first()?;
    let x = draft.join(first.clone());
    let mut guard =
        CallGuard { name, first_end: first.end, close, before_first: "", after_first: String::new(), factor: None };
    match function {
        "sqrt" => {
            guard.before_first = "max(";
            guard.after_first = ", 0.0)".into();
        }
        "asin" | "acos" => {
            guard.before_first = "clamp(";
            guard.after_first = ", -1.0, 1.0)".into();
            guard.factor = Some(format!("step(-1.0, -abs({x}))"));
        }
        "smoothstep" => {
            let y = draft.join(arguments.get(1)?.clone());
            guard.factor = Some(format!("max(sign(({y}) - ({x})), 0.0)"));
        }
        _ => {
            guard.before_first = "(abs(";
            guard.after_first = format!(") + step({x}, 0.0 * ({x})))");
            guard.factor = Some(format!("max(sign({x}), 0.0)"));
        }
    }
    Some(guard)
}

/// Returns whether the token at `index` can be part of an expression that a browser works out while compiling.
fn is_constant(scoped: &ScopedTokens, index: usize) -> bool {
    if scoped.calls_built_in(index) {
        return !scoped.text(index).starts_with("tex");
    }
    match scoped.syntax.scopes.meaning(index) {
        Meaning::Language | Meaning::Member => true,
        Meaning::Uses(symbol) => matches!(
            scoped.syntax.definition(symbol),
            Definition::Variable { constancy: Constancy::Constant, .. } | Definition::Struct(_)
        ),
        Meaning::Declares(_) | Meaning::Free => false,
    }
}
