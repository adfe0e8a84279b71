//! Finds the other errors in `sketch.toml`, once its parser has stopped at one.
//!
//! The line at fault is blanked, which keeps every other byte in its place, and the rest is parsed again.

use std::ops::Range;

use crate::base::diagnostic::{Diagnostic, Faults, Span};
use crate::project::sketch::settings;

const MOST_ERRORS: usize = 8;

/// Returns `first` alone unless the settings' parser made it, and otherwise every error in the order of their places.
pub fn with_further_errors(first: Diagnostic) -> Faults {
    let Some(written) = first.place().map(|place| place.file.clone()) else { return first.into() };
    if !written.path.ends_with(settings::FILE_NAME) || settings::parse(&written).err().as_ref() != Some(&first) {
        return first.into();
    }
    let mut latest = first.clone();
    let mut errors = vec![first];
    while let Some(place) = latest.place().filter(|_| errors.len() < MOST_ERRORS)
        && let Some(bytes) = entry_around(place)
    {
        let mut text = place.file.text.clone();
        text.replace_range(bytes.clone(), &" ".repeat(bytes.len()));
        match settings::parse(&written.with_text(text)) {
            // A key that is missing may be the one that was blanked.
            Err(next) if !next.message.contains("missing") => latest = next,
            _ => break,
        }
        let mut error = latest.clone();
        for (span, _) in &mut error.labels {
            span.file = written.clone();
        }
        errors.push(error);
    }
    errors.sort_by_key(|error| error.place().map(|place| place.bytes.start));
    Faults(errors)
}

/// Returns the line of `place`, or its whole table if it is a heading. A value of several lines gives `None`.
fn entry_around(place: &Span) -> Option<Range<usize>> {
    let text = &place.file.text;
    let bytes = place.file.line_bytes(place.line());
    let line = text[bytes.clone()].trim();
    // The line is an entry of its own only if all that comes before it is whole, and it leaves nothing open.
    text[..bytes.start].parse::<toml::Table>().ok()?;
    if line.starts_with('[') {
        line.parse::<toml::Table>().ok()?;
        let table_end = text[bytes.end..].find("\n[").map_or(text.len(), |length| bytes.end + length);
        return Some(bytes.start..table_end);
    }
    let is_closed = |[open, close]: [char; 2]| line.matches(open).count() == line.matches(close).count();
    let is_whole = is_closed(['[', ']']) && is_closed(['{', '}']) && !line.contains("\"\"\"") && !line.contains("'''");
    (is_whole && !line.is_empty()).then_some(bytes)
}
