//! Reads what is typed in a table's search box, such as `speed > 3, pos = nan`.

use std::cmp::Ordering;

use crate::shader::Number;
use crate::shader::storage::Field;

/// A float is equal to a typed number that is this near, as a share of its size, since the table shows few digits.
const NEAR: f64 = 1e-5;

/// Each sign has the ways in which a value may compare with the number after it. Longer signs come first.
const SIGNS: [(&str, &[Ordering]); 7] = [
    ("<=", &[Ordering::Less, Ordering::Equal]),
    (">=", &[Ordering::Greater, Ordering::Equal]),
    ("!=", &[Ordering::Less, Ordering::Greater]),
    ("==", &[Ordering::Equal]),
    ("=", &[Ordering::Equal]),
    ("<", &[Ordering::Less]),
    (">", &[Ordering::Greater]),
];

/// A row passes a test if any of the test's fields does.
#[derive(Clone, Debug, PartialEq)]
pub struct RowTest {
    fields: Vec<Field>,
    condition: Condition,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Condition {
    Compares(&'static [Ordering], f64),
    IsNan(bool),
    IsInfinite(bool),
    IsBad(bool),
}

impl RowTest {
    pub fn passes(&self, row: &[u8]) -> bool {
        self.fields.iter().any(|field| {
            let value = field.value_in(row);
            match self.condition {
                Condition::IsNan(wanted) => value.is_nan() == wanted,
                Condition::IsInfinite(wanted) => value.is_infinite() == wanted,
                Condition::IsBad(wanted) => value.is_finite() != wanted,
                Condition::Compares(allowed, number) => {
                    let is_near = field.number == Number::Float && (value - number).abs() <= NEAR * number.abs();
                    let ordering = if is_near { Some(Ordering::Equal) } else { value.partial_cmp(&number) };
                    ordering.is_some_and(|ordering| allowed.contains(&ordering))
                }
            }
        })
    }
}

/// Returns the tests that a row must all pass, or says what is wrong with `text`.
pub fn parse_search(text: &str, fields: &[Field]) -> Result<Vec<RowTest>, String> {
    let text = text.replace(" and ", ",").replace("&&", ",");
    text.split(',').map(str::trim).filter(|term| !term.is_empty()).map(|term| parse_term(term, fields)).collect()
}

fn parse_term(term: &str, fields: &[Field]) -> Result<RowTest, String> {
    let signed = SIGNS.iter().find_map(|(sign, allowed)| Some((term.split_once(sign)?, *allowed)));
    let ((name, value), allowed) = signed.unwrap_or((term.rsplit_once(' ').unwrap_or(("", term)), &[Ordering::Equal]));
    let name = name.trim();
    let value = value.trim();

    let is_named = |field: &&Field| {
        let rest = field.name.strip_prefix(name);
        name.is_empty() || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
    };
    let chosen: Vec<Field> = fields.iter().filter(is_named).cloned().collect();
    if chosen.is_empty() {
        return Err(format!("There is no field `{name}`."));
    }

    let is_wanted = match allowed {
        [Ordering::Equal] => Some(true),
        [Ordering::Less, Ordering::Greater] => Some(false),
        _ => None,
    };
    let condition = match (value.to_lowercase().as_str(), is_wanted) {
        ("nan", Some(wanted)) => Condition::IsNan(wanted),
        ("inf", Some(wanted)) => Condition::IsInfinite(wanted),
        ("bad", Some(wanted)) => Condition::IsBad(wanted),
        (digits, _) => match digits.parse::<f64>() {
            Ok(number) if !number.is_nan() => Condition::Compares(allowed, number),
            _ => {
                let example = fields.first().map_or("x", |field| &field.name);
                return Err(format!("Write a test such as `{example} > 0.5`, a number, `nan`, `inf` or `bad`."));
            }
        },
    };
    Ok(RowTest { fields: chosen, condition })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn matching(text: &str) -> Result<Vec<usize>, String> {
        let field = |name: &str, offset| Field { name: name.into(), offset, number: Number::Float };
        let fields = [field("pos.x", 0), field("pos.y", 4), field("posture", 8)];
        let rows = [[0.1f32, 2.0, 3.0], [f32::NAN, -1.0, 0.0], [5.0, 0.0, f32::INFINITY]];
        let tests = parse_search(text, &fields)?;
        Ok((0..3).filter(|row| tests.iter().all(|test| test.passes(bytemuck::bytes_of(&rows[*row])))).collect())
    }

    #[test]
    fn a_search_compares_named_fields_and_finds_bad_values() {
        let cases: [(&str, &[usize]); 11] = [
            ("", &[0, 1, 2]),
            ("NaN", &[1]),
            ("inf", &[2]),
            ("bad", &[1, 2]),
            ("pos bad", &[1]),
            ("0.1", &[0]),
            ("pos.y<0", &[1]),
            ("pos >= 2", &[0, 2]),
            ("pos >= 2 and posture != inf", &[0]),
            ("pos.x != nan, pos.y == 0", &[2]),
            ("< -1e-3", &[1]),
        ];
        for (text, rows) in cases {
            assert_eq!(matching(text).unwrap(), rows, "{text}");
        }
    }

    #[test]
    fn a_search_that_makes_no_sense_says_why() {
        assert_eq!(matching("speed > 1").unwrap_err(), "There is no field `speed`.");
        for text in ["pos", "pos >", "pos > nan", "한글"] {
            assert!(matching(text).unwrap_err().contains("`pos.x > 0.5`"), "{text}");
        }
    }
}
