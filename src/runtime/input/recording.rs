//! The `--input` format: JSON Lines of pointer, key and parameter events.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize};

use super::{Action, Event, FrameInput, Setting};
use crate::base::diagnostic::{Diagnostic, SourceFile, Span};

/// A drag may leave the picture, but not by this many times its size.
const FARTHEST: f64 = 100.0;

#[derive(Default, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct Line {
    t: f64,
    /// `null` when the pointer leaves the picture.
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pointer: Option<Option<[f64; 2]>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    key: Option<u8>,
    /// About the key if there is one, else about the button.
    #[serde(skip_serializing_if = "Option::is_none")]
    down: Option<bool>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    set: BTreeMap<String, Numbers>,
}

#[derive(Deserialize, Serialize)]
#[serde(untagged, expecting = "a parameter's value is a number, a bool or a list of numbers")]
enum Numbers {
    One(f64),
    Flag(bool),
    Many(Vec<f64>),
}

fn present<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Option<[f64; 2]>>, D::Error> {
    Option::deserialize(deserializer).map(Some)
}

/// Each list is in order of time, which counts from the first frame.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Recording {
    pub events: Vec<Event>,
    pub settings: Vec<(f64, Setting)>,
    /// The time of the last line.
    pub length_secs: f64,
}

pub fn parse(file: &Arc<SourceFile>) -> Result<Recording, Diagnostic> {
    let (mut recording, mut end) = (Recording::default(), 0);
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
        recording.events.extend(motion.into_iter().chain(switch).map(|action| Event { time_secs: line.t, action }));
        recording.settings.extend(line.set.into_iter().map(|(name, numbers)| match numbers {
            Numbers::One(number) => (line.t, (name, vec![number])),
            Numbers::Flag(flag) => (line.t, (name, vec![u8::from(flag).into()])),
            Numbers::Many(numbers) => (line.t, (name, numbers)),
        }));
        recording.length_secs = recording.length_secs.max(line.t);
    }
    recording.events.sort_by(|a, b| a.time_secs.total_cmp(&b.time_secs));
    recording.settings.sort_by(|a, b| a.0.total_cmp(&b.0));
    Ok(recording)
}

/// Writes a performance to a new file as it goes, so that a crash loses none of it.
pub struct Recorder {
    pub path: PathBuf,
    file: std::fs::File,
    values: BTreeMap<String, Vec<f64>>,
    pub length_secs: f64,
}

impl Recorder {
    pub fn create(path: &Path) -> Result<Self, Diagnostic> {
        let file = std::fs::File::create_new(path).map_err(|cause| Diagnostic::cannot("create", path, cause))?;
        Ok(Self { path: path.into(), file, values: BTreeMap::new(), length_secs: 0.0 })
    }

    /// Takes a frame's input and every parameter's value in it, and writes what is new.
    pub fn add<'a>(
        &mut self,
        input: &FrameInput,
        values: impl Iterator<Item = (&'a str, &'a [f64])>,
    ) -> Result<(), Diagnostic> {
        self.length_secs = input.moment.time_secs;
        let mut set = BTreeMap::new();
        for (name, value) in values {
            if self.values.get(name).is_none_or(|old| old != value) {
                self.values.insert(name.into(), value.into());
                set.insert(
                    name.into(),
                    if let [one] = value { Numbers::One(*one) } else { Numbers::Many(value.into()) },
                );
            }
        }
        let line = |event: &Event| {
            let line = Line { t: event.time_secs.max(0.0), ..Line::default() };
            match event.action {
                Action::Move(to) => Line { pointer: Some(Some(to)), ..line },
                Action::Leave => Line { pointer: Some(None), ..line },
                Action::Button { down } => Line { down: Some(down), ..line },
                Action::Key { code, down } => Line { key: Some(code), down: Some(down), ..line },
            }
        };
        let changes = (!set.is_empty()).then(|| Line { t: self.length_secs, set, ..Line::default() });
        self.write(input.events.iter().map(line).chain(changes))
    }

    /// A last line with only a time says how long the performance was.
    pub fn finish(mut self) -> Result<(), Diagnostic> {
        self.write([Line { t: self.length_secs, ..Line::default() }].into_iter())
    }

    fn write(&mut self, lines: impl Iterator<Item = Line>) -> Result<(), Diagnostic> {
        let text: String = lines.filter_map(|line| Some(serde_json::to_string(&line).ok()? + "\n")).collect();
        self.file.write_all(text.as_bytes()).map_err(|cause| Diagnostic::cannot("write", &self.path, cause))
    }
}
