//! Says which keys and values `sketch.toml` takes.
//!
//! The settings' own parser is asked. It is given a key or a value that cannot be right, and its complaint lists those
//! that are. So nothing here can fall out of step with it.

use super::spots::Step;
use crate::language::reference::{self, ReferenceEntry};
use crate::project::sketch::settings::Settings;

/// Returns the keys of the table at `path`. There are none if any name may be one.
pub fn keys(path: &[Step]) -> Vec<String> {
    listed(&complaint(path, r#"{ "?" = 0 }"#), "unknown field `?`")
}

/// Returns the words that the text at `path` may be.
pub fn words(path: &[Step]) -> Vec<String> {
    listed(&complaint(path, r#""?""#), "unknown variant `?`")
}

pub fn takes_bool(path: &[Step]) -> bool {
    let refuses = |value: &str| !complaint(path, value).is_empty();
    !refuses("true") && refuses("2.5")
}

/// Returns what the parser says of settings that have only `value`, at `path`. It is empty if they are right.
fn complaint(path: &[Step], value: &str) -> String {
    let mut text = value.to_owned();
    for step in path.iter().rev() {
        text = match step {
            Step::Key(key) => format!("{{ {} = {text} }}", toml::Value::from(key.as_str())),
            Step::Item => format!("[{text}]"),
        };
    }
    let document = text.strip_prefix('{').and_then(|text| text.strip_suffix('}')).unwrap_or_default();
    toml::from_str::<Settings>(document).err().map(|error| error.message().into()).unwrap_or_default()
}

/// Reads a complaint such as "unknown field `?`, expected one of `a`, `b`".
fn listed(complaint: &str, opening: &str) -> Vec<String> {
    let rest = complaint.strip_prefix(opening).unwrap_or_default();
    rest.split('`').skip(1).step_by(2).map(String::from).collect()
}

/// A pass's `inputs` table is the same as the top-level one.
pub fn without_pass<'a, 'b>(keys: &'a [&'b str]) -> &'a [&'b str] {
    if let ["pass", _, "inputs", _, ..] = keys { &keys[2..] } else { keys }
}

/// Returns the entry for the key that `keys` lead to. A `*` in an entry's name stands for any name.
pub fn entry(keys: &[&str]) -> Option<&'static ReferenceEntry> {
    let keys = without_pass(keys);
    let matches = |entry: &&ReferenceEntry| {
        let parts: Vec<&str> = entry.name.split('.').collect();
        parts.len() == keys.len() && parts.iter().zip(keys).all(|(part, key)| *part == "*" || part == key)
    };
    reference::tagged(&["settings"]).find(matches)
}

/// Returns the type that an entry gives after its name.
pub fn type_of(entry: &ReferenceEntry) -> &str {
    entry.forms[0].split_once(": ").map_or("", |(_, ty)| ty)
}
