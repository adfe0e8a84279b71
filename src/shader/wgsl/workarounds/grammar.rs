//! Respells two forms that naga's parser misreads.

use crate::shader::text::{find_outside_brackets, text_at};
use crate::shader::wgsl::WgslRewrite;

pub fn respell(rewrite: &mut WgslRewrite) {
    let tokens = &rewrite.unit.tokens;
    for (index, token) in tokens.iter().enumerate() {
        // A decrement ends its statement, so any other `--` is two signs, as in `a--1`.
        if token.is("--") && !matches!(text_at(tokens, index + 1), ";" | ")") {
            rewrite.draft.replace(index, "- -");
        }
        // naga takes an assertion that starts with a bracket to end with that bracket.
        if token.is("const_assert") {
            let end = find_outside_brackets(tokens, index, &[";"]);
            if text_at(tokens, end) == ";" {
                rewrite.draft.append(index, "(");
                rewrite.draft.prepend(end, ")");
            }
        }
    }
}
