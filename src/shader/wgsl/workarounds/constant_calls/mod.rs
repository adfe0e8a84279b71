//! naga cannot work out some built-ins while compiling, so it refuses them in a constant, and with untyped arguments.
//!
//! Each such call whose arguments are constant is replaced by its value. naga works out the [`arguments`], so that only
//! the missing [`functions`] are written here. A call that is a mistake is left as it is, for naga to report.

mod arguments;
mod constant;
mod functions;

use std::collections::BTreeSet;
use std::ops::Range;

use crate::shader::text::{Meaning, Token, closing, split_at_commas, text_at};
use crate::shader::wgsl::WgslRewrite;
use crate::shader::wgsl::syntax::{ItemKind, WgslSyntax};
use arguments::Excerpt;
use constant::Constant;
use functions::Outcome;

/// A constant may use one that is declared later, and each such step takes a further round.
const MOST_ROUNDS: usize = 32;

/// What a call that reads an override is worth.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Overrides {
    /// The call is left to run time.
    AreVariables,
    /// Outside functions, the call is worked out from the override's default.
    HaveTheirDefaults,
}

/// A call of one of the [`functions`].
struct Call {
    name: usize,
    /// The `(` of its arguments, which for `bitcast` follows a type.
    open: usize,
    close: usize,
}

/// The declarations of the structs that stand for results of `modf` and `frexp`.
pub type ResultStructs = BTreeSet<String>;

pub fn fold(rewrite: &mut WgslRewrite, overrides: Overrides) {
    let tokens = &rewrite.unit.tokens;
    let syntax = rewrite.syntax;
    let mut calls: Vec<Call> = (0..tokens.len()).filter_map(|name| call_at(rewrite, name)).collect();
    if overrides == Overrides::HaveTheirDefaults {
        calls.retain(|call| is_outside_functions(syntax, call.name));
    }
    // An inner call ends first, and must be replaced before its text is read.
    calls.sort_by_key(|call| call.close);
    for _ in 0..MOST_ROUNDS {
        let waiting = calls.len();
        calls.retain(|call| replace(rewrite, call, overrides).is_none());
        if calls.len() == waiting {
            break;
        }
    }
}

fn call_at(rewrite: &WgslRewrite, name: usize) -> Option<Call> {
    let tokens = &rewrite.unit.tokens;
    if rewrite.syntax.scopes.meaning(name) != Meaning::Free || !functions::is_missing(rewrite.draft.text(name)) {
        return None;
    }
    let mut open = name + 1;
    if tokens[name].is("bitcast") {
        // The longest type is `<vec2<f32,>,>`.
        open = (open..open + 10).find(|index| text_at(tokens, *index) == "(")?;
    }
    let close = closing(tokens, open);
    (text_at(tokens, open) == "(" && close < tokens.len()).then_some(Call { name, open, close })
}

/// Returns `None` if the call has no value yet.
fn replace(rewrite: &mut WgslRewrite, call: &Call, overrides: Overrides) -> Option<()> {
    let tokens = &rewrite.unit.tokens;
    let name = text_at(tokens, call.name);
    let mut excerpt = Excerpt::new(rewrite, overrides);
    let mut expressions = Vec::new();
    for argument in split_at_commas(tokens, call.open) {
        expressions.push(excerpt.quote(argument)?);
    }
    if name == "bitcast" {
        // The type that it gives is passed on as a last argument, which is that type's zero.
        let template = excerpt.quote(call.name + 1..call.open)?;
        expressions.push(format!("{}()", template.trim().strip_prefix('<')?.strip_suffix('>')?));
    }
    let arguments = excerpt.evaluate(&expressions)?;

    let mut replaced = call.name..call.close + 1;
    let text = match functions::evaluate(name, &arguments)? {
        Outcome::Value(value) => value.spelled()?,
        Outcome::Struct(members) if text_at(tokens, replaced.end) == "." => {
            let (_, value) = members.iter().find(|(member, _)| *member == text_at(tokens, replaced.end + 1))?;
            replaced.end += 2;
            value.spelled()?
        }
        Outcome::Struct(members) if is_in_constant(tokens, rewrite.syntax, call.name) => {
            construct(&members, &mut rewrite.result_structs)?
        }
        // A variable must keep the type that a call at run time gives, so only the argument gets a type.
        Outcome::Struct(_) => format!("{name}({})", arguments[0].concrete().spelled()?),
    };
    write_over(rewrite, replaced, text);
    Some(())
}

fn write_over(rewrite: &mut WgslRewrite, range: Range<usize>, text: String) {
    rewrite.draft.remove(range.clone());
    rewrite.draft.replace(range.start, text);
}

/// Writes a value of a struct with these members, and adds the struct's declaration to `structs`.
fn construct(members: &[(&str, Constant); 2], structs: &mut ResultStructs) -> Option<String> {
    let [(first_name, first), (second_name, second)] = members;
    let first = first.concrete();
    let second = second.concrete();
    let name = format!("wetpaint_{second_name}_{}x{}", first.kind.name(), first.rows);
    let fields = format!("{first_name}: {}, {second_name}: {}", first.type_name(), second.type_name());
    structs.insert(format!("struct {name} {{ {fields} }}"));
    Some(format!("{name}({}, {})", first.spelled()?, second.spelled()?))
}

fn is_outside_functions(syntax: &WgslSyntax, index: usize) -> bool {
    let item = syntax.items.get(syntax.items.partition_point(|item| item.end < index));
    item.is_some_and(|item| item.kind != ItemKind::Function)
}

/// Returns whether the token at `index` is in a local `const`, or outside every function.
fn is_in_constant(tokens: &[Token], syntax: &WgslSyntax, index: usize) -> bool {
    let local = syntax.locals.get(syntax.locals.partition_point(|local| local.end < index));
    is_outside_functions(syntax, index)
        || local.is_some_and(|local| local.keyword < index && tokens[local.keyword].is("const"))
}
