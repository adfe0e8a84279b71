//! The words that GLSL keeps for itself.

use crate::shader::glsl::types::{Element, ValueType};

/// Returns whether `word` is a keyword that starts a statement, or is a value.
pub fn is_statement_word(word: &str) -> bool {
    matches!(
        word,
        "break"
            | "continue"
            | "do"
            | "for"
            | "while"
            | "switch"
            | "case"
            | "default"
            | "if"
            | "else"
            | "discard"
            | "return"
            | "true"
            | "false"
            | "struct"
    )
}

/// Returns whether `word` is a qualifier that no version of GLSL allows as a name.
pub fn is_reserved_qualifier(word: &str) -> bool {
    matches!(word, "const" | "uniform" | "in" | "out" | "inout" | "varying" | "attribute")
}

/// Returns whether `word` is a qualifier in some versions of GLSL, and may be a name in others.
pub fn is_contextual_qualifier(word: &str) -> bool {
    let is_interpolation = matches!(word, "flat" | "smooth" | "noperspective" | "centroid" | "sample");
    let is_memory =
        matches!(word, "buffer" | "shared" | "readonly" | "writeonly" | "coherent" | "restrict" | "volatile");
    is_interpolation || is_memory || is_optimiser_hint(word)
}

/// Returns whether `word` is a qualifier that only restrains an optimiser. naga has no way to pass those on.
pub fn is_optimiser_hint(word: &str) -> bool {
    matches!(word, "invariant" | "precise")
}

/// Returns whether `word` means the same in every version of GLSL that has it.
pub fn is_keyword(word: &str) -> bool {
    // Browsers have no images, so shaders use the names of those types for other things.
    let is_type = ValueType::named(word).is_some_and(|ty| ty.element != Element::Image);
    is_type || word == "void" || is_statement_word(word) || is_reserved_qualifier(word)
}
