//! The `--input` format: JSON Lines of pointer and key events.

use std::sync::Arc;

use serde::{Deserialize, Deserializer};

use super::{Action, Event};
use crate::diagnostic::{Diagnostic, SourceFile, Span};

/// A drag may leave the picture, but not by this many times its size.
const FARTHEST: f64 = 100.0;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Line {
    t: f64,
    /// `null` when the pointer leaves the picture.
    #[serde(default, deserialize_with = "present")]
    pointer: Option<Option<[f64; 2]>>,
    key: Option<u8>,
    /// About the key if there is one, else about the button.
    down: Option<bool>,
}

fn present<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Option<[f64; 2]>>, D::Error> {
    Option::deserialize(deserializer).map(Some)
}

/// The file's events in order of time.
pub fn parse(file: &Arc<SourceFile>) -> Result<Vec<Event>, Diagnostic> {
    let (mut events, mut end) = (Vec::new(), 0);
    for text in file.text.split_inclusive('\n') {
        let start = end;
        end += text.len();
        if text.trim().is_empty() {
            continue;
        }
        let fault = |cause: &str| {
            Diagnostic::error(format!("this is not an input event: {cause}"))
                .at(Span::new(file, start..start + text.trim_end().len()))
                .note(r#"each line is like {"t": 0.25, "pointer": [0.3, 0.5], "down": true}"#)
        };
        let line: Line = serde_json::from_str(text)
            .map_err(|error| fault(error.to_string().split(" at line ").next().unwrap_or_default()))?;
        if line.pointer.flatten().is_some_and(|point| point.iter().any(|axis| axis.abs() > FARTHEST)) {
            return Err(fault("the pointer runs from 0 to 1, not in pixels"));
        }
        let motion = line.pointer.map(|pointer| pointer.map_or(Action::Leave, Action::Move));
        let switch = match line.key {
            Some(code) => Some(Action::Key { code, down: line.down.unwrap_or(true) }),
            None => line.down.map(|down| Action::Button { down }),
        };
        events.extend(motion.into_iter().chain(switch).map(|action| Event { time_secs: line.t, action }));
    }
    events.sort_by(|a, b| a.time_secs.total_cmp(&b.time_secs));
    Ok(events)
}
