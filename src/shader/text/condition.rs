//! The integer arithmetic of `#if`.

use super::{Token, TokenKind, precedence};

const MAX_DEPTH: u32 = 256;

/// `None` stands for a division by zero, which is an error only if `&&` or `||` does not skip it.
type Quotient = Option<i64>;

/// Evaluates a condition whose macros are expanded. A word that is left counts as 0.
pub fn evaluate(tokens: &[Token]) -> Result<i64, String> {
    let mut rest = tokens;
    let value = binary(&mut rest, 0, 0)?;
    if let Some(extra) = rest.first() {
        return Err(unexpected(extra));
    }
    value.ok_or_else(|| "this condition divides by zero".into())
}

fn unexpected(token: &Token) -> String {
    format!("unexpected `{}` in this condition", token.text)
}

/// Reads operands that are joined by operators of at least the precedence `loosest`.
fn binary(rest: &mut &[Token], loosest: u8, depth: u32) -> Result<Quotient, String> {
    let mut left = unary(rest, depth)?;
    while let Some((operator, after)) = rest.split_first()
        && let Some(level) = precedence(&operator.text)
        && level >= loosest
    {
        *rest = after;
        let right = binary(rest, level + 1, depth)?;
        left = apply(&operator.text, left, right);
    }
    Ok(left)
}

fn apply(operator: &str, left: Quotient, right: Quotient) -> Quotient {
    let left = left?;
    Some(match operator {
        "||" => (left != 0 || right? != 0).into(),
        "^^" => ((left != 0) != (right? != 0)).into(),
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
        "**" => left.wrapping_pow(right?.try_into().ok()?),
        "/" => left.checked_div(right?)?,
        _ => left.checked_rem(right?)?,
    })
}

fn unary(rest: &mut &[Token], depth: u32) -> Result<Quotient, String> {
    if depth > MAX_DEPTH {
        return Err(format!("this condition is nested more than {MAX_DEPTH} deep"));
    }
    let token = rest.split_off_first().ok_or("this condition is unfinished")?;
    let value = match token.text.as_str() {
        "+" => unary(rest, depth + 1)?,
        "-" => unary(rest, depth + 1)?.map(i64::wrapping_neg),
        "~" => unary(rest, depth + 1)?.map(|value| !value),
        "!" => unary(rest, depth + 1)?.map(|value| (value == 0).into()),
        "(" => {
            let value = binary(rest, 0, depth + 1)?;
            if !rest.split_off_first().is_some_and(|close| close.is(")")) {
                return Err("this condition lacks a `)`".into());
            }
            value
        }
        word if token.is_word() => Some((word == "true").into()),
        number if token.kind == TokenKind::Number => match integer(number) {
            Some(value) => Some(value),
            None => return Err(format!("`{number}` is not a whole number, which `#if` needs")),
        },
        _ => return Err(unexpected(token)),
    };
    // `**` is a power, since no product could be written that way.
    if let [first, second, after @ ..] = *rest
        && first.is("*")
        && second.is("*")
    {
        *rest = after;
        let exponent = unary(rest, depth + 1)?;
        return Ok(apply("**", value, exponent));
    }
    Ok(value)
}

/// Reads a decimal, octal or hexadecimal literal.
fn integer(text: &str) -> Option<i64> {
    let digits = text.trim_end_matches(['u', 'U', 'i']).to_lowercase();
    if let Some(hexadecimal) = digits.strip_prefix("0x") {
        return i64::from_str_radix(hexadecimal, 16).ok();
    }
    let radix = if digits.starts_with('0') { 8 } else { 10 };
    i64::from_str_radix(&digits, radix).ok()
}
