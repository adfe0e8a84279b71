//! All that a live sketch has been given since its first frame, so that an export can do it again at another size.
//!
//! The history cannot serve for this. It holds textures, so it forgets the oldest frames, and its draws have a size.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::clock::Script;
use super::recording::Recording;
use super::{Devices, Event, FrameInput, Moment, Playhead, SAME_TIME_SECS, Setting, date_after};
use crate::project::params::{Params, Style};

/// A take is given up when it needs more than this. That is over an hour of painting at 60 frames a second.
const MOST_BYTES: usize = 64 << 20;

/// Remembers the parameters' values, to tell which of them change.
#[derive(Clone, Debug, Default)]
pub struct ValueWatch(BTreeMap<String, Vec<f64>>);

impl ValueWatch {
    /// Returns a setting for each parameter that has changed, or that has not been seen before.
    pub fn changes(&mut self, params: &Params, moment: &Moment) -> Vec<Setting> {
        // Every simulation step of the frame had these values, so they count from just after the frame before.
        let time_secs = (moment.time_secs - moment.delta_secs + 2.0 * SAME_TIME_SECS).max(0.0);
        let mut settings = Vec::new();
        for param in params.list() {
            let value = params.fixed_value(param).unwrap_or_default();
            let is_news = match param.style {
                Style::Trigger => value.iter().any(|number| *number != 0.0),
                _ => self.0.get(&param.name).is_none_or(|old| old != value),
            };
            if is_news {
                self.0.insert(param.name.clone(), value.into());
                settings.push(Setting { time_secs, name: param.name.clone(), value: value.into() });
            }
        }
        settings
    }
}

/// The part of a take that a [`Script`] repeats exactly, with the jumps that came after it.
#[derive(Debug, PartialEq)]
pub struct Replay {
    /// The pointer and the keys were like this before the first frame, since a restart leaves them as they are.
    pub devices: Devices,
    pub frames: Vec<FrameInput>,
    /// Each playhead holds from its time on the clock. The first is that of the last of `frames`.
    pub playheads: Vec<(f64, Playhead)>,
}

/// A take has the input of each frame, from the first.
#[derive(Clone, Default)]
pub struct Take {
    devices: Devices,
    frames: Vec<FrameInput>,
    bytes: usize,
    values: ValueWatch,
}

fn bytes_of(input: &FrameInput) -> usize {
    let settings = input.settings.iter().map(|setting| setting.name.len() + size_of_val(setting.value.as_slice()));
    size_of::<FrameInput>()
        + size_of_val(input.events.as_slice())
        + size_of_val(input.settings.as_slice())
        + settings.sum::<usize>()
}

impl Take {
    /// Adds a frame that is about to be drawn. It takes the place of any later ones, as it does in the history.
    pub fn add_frame(&mut self, input: &FrameInput, params: &Params, devices: &Devices) {
        if input.moment.frame == 0 {
            *self = Self { devices: devices.clone(), ..Self::default() };
        }
        if self.keep_frames(input.moment.frame as usize) {
            let frame = FrameInput { settings: self.values.changes(params, &input.moment), ..input.clone() };
            self.bytes += bytes_of(&frame);
            self.frames.push(frame);
        }
    }

    /// Adds input that came while the sketch was paused on `frame`.
    pub fn add_to_frame(&mut self, frame: u32, events: &[Event]) {
        if !events.is_empty()
            && self.keep_frames(frame as usize + 1)
            && let Some(last) = self.frames.last_mut()
        {
            last.events.extend_from_slice(events);
            self.bytes += size_of_val(events);
        }
    }

    /// Forgets all but the first `count` frames. Returns whether it has them all.
    fn keep_frames(&mut self, count: usize) -> bool {
        if count > self.frames.len() || self.bytes > MOST_BYTES {
            *self = Self::default();
            return false;
        }
        if count < self.frames.len() {
            self.bytes -= self.frames.drain(count..).map(|frame| bytes_of(&frame)).sum::<usize>();
            self.values = ValueWatch::default();
        }
        true
    }

    /// Returns whether it has every frame up to this one.
    pub fn reaches(&self, frame: u32) -> bool {
        (frame as usize) < self.frames.len()
    }

    /// Returns the frames from the first to `last`, or none if it lacks any of them.
    pub fn frames_up_to(&self, last: u32) -> &[FrameInput] {
        self.frames.get(..=last as usize).unwrap_or_default()
    }

    /// Returns the pointer and the keys as they were before the first frame.
    pub fn first_devices(&self) -> &Devices {
        &self.devices
    }

    /// Makes each parameter that has changed since frame `last` was drawn have its new value from the first frame on.
    pub fn backdate_changes(&mut self, last: u32, params: &Params) {
        let Some(frames) = self.frames.get_mut(..=last as usize) else { return };
        let mut performed = ValueWatch::default();
        for Setting { name, value, .. } in frames.iter().flat_map(|frame| &frame.settings) {
            performed.0.insert(name.clone(), value.clone());
        }
        let changes = performed.changes(params, &frames[0].moment);
        for frame in frames.iter_mut() {
            frame.settings.retain(|setting| changes.iter().all(|change| change.name != setting.name));
        }
        frames[0].settings.extend(changes);
        self.bytes = self.frames.iter().map(bytes_of).sum();
        self.values = ValueWatch::default();
    }

    /// Returns a script that does again what led to frame `last`, where the parameters end up as `params` has them.
    ///
    /// Frames up to `start_secs` on the clock are repeated exactly, as the script's lead. The rest come at `fps`.
    pub fn script(&self, last: u32, params: &Params, start_secs: f64, fps: f64) -> Option<Script> {
        let mut frames = self.frames.get(..=last as usize)?.to_vec();
        let last_frame = frames.last_mut()?;
        last_frame.settings.extend(ValueWatch::default().changes(params, &last_frame.moment));

        let started = frames.partition_point(|frame| frame.moment.time_secs <= start_secs + SAME_TIME_SECS);
        let later = frames.split_off(started.max(1));
        let start = frames.last()?.moment;
        let since_start = |time_secs: f64| (time_secs - start.time_secs).max(2.0 * SAME_TIME_SECS);
        let mut recording = Recording::default();
        let mut playheads = vec![(start.time_secs, start.playhead)];
        for FrameInput { moment, events, settings, .. } in later {
            for event in events {
                recording.events.push(Event { time_secs: since_start(event.time_secs), ..event });
            }
            for setting in settings {
                recording.settings.push(Setting { time_secs: since_start(setting.time_secs), ..setting });
            }
            if playheads.last().is_none_or(|(_, playhead)| *playhead != moment.playhead) {
                playheads.push((moment.time_secs, moment.playhead));
            }
        }
        Some(Script {
            fps,
            start_secs: start.time_secs,
            date: date_after(start.date, -start.time_secs),
            recording,
            lead_frames: start.frame,
            replay: Some(Arc::new(Replay { devices: self.devices.clone(), frames, playheads })),
            ..Script::default()
        })
    }
}
