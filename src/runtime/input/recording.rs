//! The `--input` format: JSON Lines of pointer, key, tempo and parameter events.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize};

use super::take::ValueWatch;
use super::{Action, Event, FrameInput, Setting};
use crate::base::diagnostic::{Diagnostic, SourceFile, Span};
use crate::project::params::Params;

/// A drag may leave the picture, but not by this many times its size.
pub const FARTHEST: f64 = 100.0;

#[derive(Default, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct Line {
    t: f64,
    /// This is `null` when the pointer leaves the picture.
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pointer: Option<Option<[f64; 2]>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    key: Option<u8>,
    /// This is about the key if there is one, and otherwise about the button.
    #[serde(skip_serializing_if = "Option::is_none")]
    down: Option<bool>,
    /// This is in beats a minute, or 0 to go back to the sketch's own beat.
    #[serde(skip_serializing_if = "Option::is_none")]
    tempo: Option<f64>,
    /// The tempo counts on from here.
    #[serde(skip_serializing_if = "Option::is_none")]
    beats: Option<f64>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    set: BTreeMap<String, Option<Numbers>>,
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

/// A recording is a performance. Each list is in order of time, which counts from the first frame.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Recording {
    pub events: Vec<Event>,
    pub settings: Vec<Setting>,
    /// This is the time of the last line.
    pub length_secs: f64,
}

impl Recording {
    /// Returns a warning for each name that the recording sets in vain.
    pub fn misfits(&self, params: &Params) -> Vec<Diagnostic> {
        let fits = |setting: &Setting| {
            params.find(&setting.name).is_some_and(|param| [0, param.shape.components()].contains(&setting.value.len()))
        };
        let names: BTreeSet<&str> =
            self.settings.iter().filter(|setting| !fits(setting)).map(|setting| &*setting.name).collect();
        let warn = |name| {
            Diagnostic::warning(format!(
                "the recording sets `{name}`, but the sketch has no such parameter of that size"
            ))
        };
        names.into_iter().map(warn).collect()
    }

    fn add(&mut self, line: Line) {
        let time_secs = line.t;
        if let Some(pointer) = line.pointer {
            self.events.push(Event { time_secs, action: pointer.map_or(Action::Leave, Action::Move) });
        }
        match (line.key, line.down) {
            (Some(code), down) => {
                self.events.push(Event { time_secs, action: Action::Key { code, down: down.unwrap_or(true) } })
            }
            (None, Some(down)) => self.events.push(Event { time_secs, action: Action::Button { down } }),
            (None, None) => {}
        }
        if let Some(bpm) = line.tempo {
            self.events.push(Event { time_secs, action: Action::Tempo { bpm, beats: line.beats.unwrap_or(0.0) } });
        }
        for (name, numbers) in line.set {
            let value = match numbers {
                Some(Numbers::One(number)) => vec![number],
                Some(Numbers::Flag(flag)) => vec![u8::from(flag).into()],
                Some(Numbers::Many(numbers)) => numbers,
                None => Vec::new(),
            };
            self.settings.push(Setting { time_secs, name, value });
        }
        self.length_secs = self.length_secs.max(time_secs);
    }
}

pub fn parse(file: &Arc<SourceFile>) -> Result<Recording, Diagnostic> {
    let mut recording = Recording::default();
    let mut end = 0;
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
        if line.tempo.map_or(line.beats.is_some(), |bpm| bpm < 0.0) {
            return Err(fault("a beat needs a `tempo` of 0 or more"));
        }
        recording.add(line);
    }
    recording.events.sort_by(|a, b| a.time_secs.total_cmp(&b.time_secs));
    recording.settings.sort_by(|a, b| a.time_secs.total_cmp(&b.time_secs));
    Ok(recording)
}

/// A recorder writes a performance to a new file as it goes, so that a crash loses none of it.
pub struct Recorder {
    pub path: PathBuf,
    file: std::fs::File,
    values: ValueWatch,
    pub length_secs: f64,
}

impl Recorder {
    pub fn create(path: &Path) -> Result<Self, Diagnostic> {
        let file = std::fs::File::create_new(path).map_err(|cause| Diagnostic::cannot("create", path, cause))?;
        Ok(Self { path: path.into(), file, values: ValueWatch::default(), length_secs: 0.0 })
    }

    /// Takes a frame's input and the parameters as they are for it, and writes what is new.
    pub fn add(&mut self, input: &FrameInput, params: &Params) -> Result<(), Diagnostic> {
        self.length_secs = input.moment.time_secs;
        let mut changes = Line::default();
        for Setting { time_secs, name, value } in self.values.changes(params, &input.moment) {
            let numbers = match value[..] {
                [] => None,
                [one] => Some(Numbers::One(one)),
                _ => Some(Numbers::Many(value)),
            };
            changes.t = time_secs;
            changes.set.insert(name, numbers);
        }

        let mut lines = Vec::new();
        if !changes.set.is_empty() {
            lines.push(changes);
        }
        for event in &input.events {
            let line = Line { t: event.time_secs.max(0.0), ..Line::default() };
            lines.push(match event.action {
                Action::Move(to) => Line { pointer: Some(Some(to)), ..line },
                Action::Leave => Line { pointer: Some(None), ..line },
                Action::Button { down } => Line { down: Some(down), ..line },
                Action::Key { code, down } => Line { key: Some(code), down: Some(down), ..line },
                Action::Tempo { bpm, beats } => Line { tempo: Some(bpm), beats: Some(beats), ..line },
            });
        }
        self.write(&lines)
    }

    /// A last line with only a time says how long the performance was.
    pub fn finish(mut self) -> Result<(), Diagnostic> {
        self.write(&[Line { t: self.length_secs, ..Line::default() }])
    }

    fn write(&mut self, lines: &[Line]) -> Result<(), Diagnostic> {
        let text: String = lines.iter().filter_map(|line| Some(serde_json::to_string(line).ok()? + "\n")).collect();
        self.file.write_all(text.as_bytes()).map_err(|cause| Diagnostic::cannot("write", &self.path, cause))
    }
}
