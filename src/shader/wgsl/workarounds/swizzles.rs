//! naga refuses an assignment to a swizzle, such as `v.xy = value`. It becomes an assignment to each component.
//!
//! `v.xy` may also be a struct's member, and only types can tell. So if some struct has a member of that name, the
//! statement is left alone until naga has refused it.

use std::collections::{BTreeSet, HashSet};

use naga::front::wgsl::ParseError;

use crate::shader::text::{Meaning, Token, find_outside_brackets, text_at};
use crate::shader::wgsl::WgslRewrite;

/// A statement of the form `VECTOR.SWIZZLE = VALUE;`, whose operator may also be `+=` or the like.
struct SwizzleAssignment {
    start: usize,
    swizzle: usize,
    /// Its `;`.
    end: usize,
}

/// Returns whether naga's complaint is of an assignment to a swizzle.
pub fn is_refusal(error: &ParseError) -> bool {
    error.notes().any(|note| note.contains("assignments to swizzles"))
}

/// `refused` has a token from each statement that naga has refused so far.
pub fn split_assignments(rewrite: &mut WgslRewrite, refused: &BTreeSet<usize>) {
    let tokens = &rewrite.unit.tokens;
    let scopes = &rewrite.syntax.scopes;
    let assignments: Vec<_> = (0..tokens.len()).filter_map(|index| assignment_at(tokens, index)).collect();
    if assignments.is_empty() {
        return;
    }
    let declares_member = |index: &usize| scopes.meaning(*index) == Meaning::Member && !tokens[index - 1].is(".");
    let members: HashSet<&str> =
        (1..tokens.len()).filter(declares_member).map(|index| text_at(tokens, index)).collect();
    for assignment in assignments {
        let was_refused = refused.range(assignment.start..assignment.end).next().is_some();
        if was_refused || !members.contains(text_at(tokens, assignment.swizzle)) {
            split(rewrite, &assignment);
        }
    }
}

/// Reads the assignment whose swizzle is at `swizzle`, if there is one.
fn assignment_at(tokens: &[Token], swizzle: usize) -> Option<SwizzleAssignment> {
    if !tokens[swizzle.checked_sub(1)?].is(".") || !is_writable_swizzle(&tokens[swizzle].text) {
        return None;
    }
    let operator = text_at(tokens, swizzle + 1);
    if !operator.ends_with('=') || matches!(operator, "==" | "!=" | "<=" | ">=") {
        return None;
    }
    let start = tokens[..swizzle].iter().rposition(|token| matches!(token.text.as_str(), ";" | "{" | "}"))? + 1;
    let end = find_outside_brackets(tokens, swizzle, &[";"]);
    // The header of a `for` has no room for the braces that this needs.
    let is_statement = !tokens[start].is("for") && text_at(tokens, end) == ";";
    is_statement.then_some(SwizzleAssignment { start, swizzle, end })
}

/// Such a swizzle names two or more components, and each of them once.
fn is_writable_swizzle(name: &str) -> bool {
    let is_from = |set: &str| name.len() == set.chars().filter(|letter| name.contains(*letter)).count();
    name.len() >= 2 && (is_from("xyzw") || is_from("rgba"))
}

fn split(rewrite: &mut WgslRewrite, assignment: &SwizzleAssignment) {
    let SwizzleAssignment { start, swizzle, end } = *assignment;
    let tokens = &rewrite.unit.tokens;
    let dot = swizzle - 1;
    // A lone name may be a pointer already. Anything longer is worked out once, since it may hold a call.
    let vector = if start + 1 == dot {
        rewrite.draft.replace(start, "{");
        rewrite.draft.remove(dot..swizzle);
        text_at(tokens, start)
    } else {
        rewrite.draft.prepend(start, "{ let wetpaint_vector = &(");
        rewrite.draft.replace(dot, ");");
        "(*wetpaint_vector)"
    };
    let letters = text_at(tokens, swizzle);
    rewrite.draft.replace(swizzle, format!(" var wetpaint_part = {vector}.{letters}; wetpaint_part"));
    for (index, letter) in letters.chars().enumerate() {
        rewrite.draft.append(end, &format!(" {vector}.{letter} = wetpaint_part[{index}];"));
    }
    rewrite.draft.append(end, " }");
}
