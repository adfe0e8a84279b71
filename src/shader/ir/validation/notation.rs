//! Takes naga's own notation out of a message that nothing else has reworded.

/// Each pair has a part of a type as naga prints it, and as WGSL spells it.
const SCALARS: [(&str, &str); 7] = [
    ("Float, width: 4", "f32"),
    ("Float, width: 2", "f16"),
    ("Sint, width: 4", "i32"),
    ("Uint, width: 4", "u32"),
    ("Bool, width: 1", "bool"),
    ("AbstractFloat, width: 8", "{AbstractFloat}"),
    ("AbstractInt, width: 8", "{AbstractInt}"),
];
const SIZES: [(&str, u8); 3] = [("Bi", 2), ("Tri", 3), ("Quad", 4)];

/// Spells scalars, vectors and matrices as WGSL does, and drops handles and all other structures.
pub fn without_notation(message: &str) -> String {
    if let Some(feature) = missing_feature(message) {
        return format!("this needs the feature `{}`, which wetpaint does not have", feature.to_lowercase());
    }
    let mut text = message.to_owned();
    for (printed, scalar) in SCALARS {
        let printed = format!("Scalar {{ kind: {printed} }}");
        for (rows, row_count) in SIZES {
            let vector = format!("Vector {{ size: {rows}, scalar: {printed} }}");
            text = text.replace(&vector, &format!("vec{row_count}<{scalar}>"));
            for (columns, column_count) in SIZES {
                let matrix = format!("Matrix {{ columns: {columns}, rows: {rows}, scalar: {printed} }}");
                text = text.replace(&matrix, &format!("mat{column_count}x{row_count}<{scalar}>"));
            }
        }
        text = text.replace(&format!("Scalar({printed})"), scalar).replace(&printed, scalar);
    }
    let mut plain = String::new();
    let mut rest = text.as_str();
    while let Some(letter) = rest.chars().next() {
        let length = match structure_length(&plain, rest) {
            Some(length) => length,
            None => {
                plain.push(letter);
                letter.len_utf8()
            }
        };
        rest = &rest[length..];
    }
    plain
}

/// Returns the name of the capability that a message asks for, as `Capabilities(NAME)` or `Capabilities::NAME`.
fn missing_feature(message: &str) -> Option<&str> {
    let (_, rest) = message.split_once("Capabilities(").or_else(|| message.split_once("Capabilities::"))?;
    rest.split(|letter: char| !letter.is_alphanumeric() && letter != '_').next()
}

/// Returns the length of the handle or the fields that `rest` starts with, if it does after `before`.
fn structure_length(before: &str, rest: &str) -> Option<usize> {
    let last_word = before.rsplit(|letter: char| !letter.is_alphanumeric()).next()?;
    let follows_variant = last_word.starts_with(char::is_uppercase);
    let is_handle = rest.strip_prefix(" [").is_some_and(|inside| inside.starts_with(|it: char| it.is_ascii_digit()));
    if !is_handle && !(follows_variant && (rest.starts_with(" { ") || rest.starts_with('('))) {
        return None;
    }
    let mut depth = 0;
    for (offset, letter) in rest.char_indices() {
        match letter {
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' if depth == 1 => return Some(offset + 1),
            ')' | ']' | '}' => depth -= 1,
            _ => {}
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_capability_is_named() {
        for printed in ["Capability Capabilities(FLOAT64) is required", "the `naga::valid::Capabilities::FLOAT64` flag"]
        {
            assert_eq!(without_notation(printed), "this needs the feature `float64`, which wetpaint does not have");
        }
    }

    #[test]
    fn types_are_spelled_and_structures_are_dropped() {
        let printed = "Value [12] is Vector { size: Tri, scalar: Scalar { kind: Float, width: 4 } }, \
            not Scalar(Scalar { kind: Uint, width: 4 }) or Array { base: [3], size: Constant(2) } (as declared)";
        assert_eq!(without_notation(printed), "Value is vec3<f32>, not u32 or Array (as declared)");
    }
}
