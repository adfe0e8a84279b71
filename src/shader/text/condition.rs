//! The integer arithmetic of `#if`.

use super::{Token, TokenKind};

const MAX_DEPTH: u32 = 256;
/// Binary operators, loosest first.
const LEVELS: [&[&str]; 10] = [
    &["||"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<", ">", "<=", ">="],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];

/// Evaluates a condition whose macros are expanded. A word that is left counts as 0.
pub fn evaluate(tokens: &[Token]) -> Result<i64, String> {
    let mut rest = tokens;
    let value = binary(&mut rest, 0, 0)?;
    match rest.first() {
        Some(extra) => Err(format!("unexpected `{}` in this condition", extra.text)),
        None => Ok(value.ok_or("this condition divides by zero")?),
    }
}

/// `None` is a division by zero, which is only a fault if `&&` or `||` does not skip it.
type Value = Option<i64>;

fn binary(rest: &mut &[Token], loosest: usize, depth: u32) -> Result<Value, String> {
    let mut left = unary(rest, depth)?;
    while let Some(operator) = rest.first()
        && let Some(level) = LEVELS.iter().position(|level| level.contains(&operator.text.as_str()))
        && level >= loosest
    {
        *rest = &rest[1..];
        let right = binary(rest, level + 1, depth)?;
        left = left.and_then(|left| apply(&operator.text, left, right));
    }
    Ok(left)
}

fn apply(operator: &str, left: i64, right: Value) -> Value {
    Some(match operator {
        "||" => (left != 0 || right? != 0).into(),
        "&&" => (left != 0 && right? != 0).into(),
        "|" => left | right?,
        "^" => left ^ right?,
        "&" => left & right?,
        "==" => (left == right?).into(),
        "!=" => (left != right?).into(),
        "<" => (left < right?).into(),
        ">" => (left > right?).into(),
        "<=" => (left <= right?).into(),
        ">=" => (left >= right?).into(),
        "<<" => left.wrapping_shl(right? as u32),
        ">>" => left.wrapping_shr(right? as u32),
        "+" => left.wrapping_add(right?),
        "-" => left.wrapping_sub(right?),
        "*" => left.wrapping_mul(right?),
        "/" => left.checked_div(right?)?,
        _ => left.checked_rem(right?)?,
    })
}

fn unary(rest: &mut &[Token], depth: u32) -> Result<Value, String> {
    if depth > MAX_DEPTH {
        return Err(format!("this condition is nested more than {MAX_DEPTH} deep"));
    }
    let token = rest.split_off_first().ok_or("this condition is unfinished")?;
    let base = match token.text.as_str() {
        "+" => unary(rest, depth + 1)?,
        "-" => unary(rest, depth + 1)?.map(i64::wrapping_neg),
        "~" => unary(rest, depth + 1)?.map(|value| !value),
        "!" => unary(rest, depth + 1)?.map(|value| (value == 0).into()),
        "(" => {
            let value = binary(rest, 0, depth + 1)?;
            rest.split_off_first().filter(|close| close.is(")")).ok_or("this condition lacks a `)`")?;
            value
        }
        word if token.is_word() => Some((word == "true").into()),
        number if token.kind == TokenKind::Number => {
            Some(integer(number).ok_or_else(|| format!("`{number}` is not a whole number, which `#if` needs"))?)
        }
        other => return Err(format!("unexpected `{other}` in this condition")),
    };
    // `**` is a power, and no product could be written that way.
    let Some(exponent) = rest.get(2..).filter(|_| rest[0].is("*") && rest[1].is("*")) else { return Ok(base) };
    *rest = exponent;
    Ok(base
        .zip(unary(rest, depth + 1)?)
        .and_then(|(base, exponent)| Some(base.wrapping_pow(exponent.try_into().ok()?))))
}

fn integer(text: &str) -> Option<i64> {
    let digits = text.trim_end_matches(['u', 'U', 'i']).to_lowercase();
    match digits.strip_prefix("0x") {
        Some(hex) => i64::from_str_radix(hex, 16).ok(),
        None => i64::from_str_radix(&digits, if digits.starts_with('0') { 8 } else { 10 }).ok(),
    }
}
