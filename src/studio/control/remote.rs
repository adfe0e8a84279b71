//! The OSC addresses that work the pointer, the transport and the tempo.

use super::Signal;
use crate::project::sketch::settings::BPM_RANGE;
use crate::runtime::input::Action;
use crate::runtime::input::recording::FARTHEST;

/// What a signal asks for, if it is for no parameter.
#[derive(Clone, Debug, PartialEq)]
pub enum Remote {
    Pointer(Vec<Action>),
    SetPaused(bool),
    TogglePause,
    Restart,
    Step,
    Seek(f64),
    Speed(f64),
    Loop(Option<[f64; 2]>),
    Tap,
    /// This many beats a minute, or with `None` whatever the sketch has by itself.
    Tempo(Option<f64>),
}

impl Remote {
    pub fn of(signal: &Signal) -> Option<Self> {
        let moved = |x: f64, y: f64| Action::Move([x, y].map(|axis| axis.clamp(-FARTHEST, FARTHEST)));
        let button = |level: f64| Action::Button { down: level >= 0.5 };
        Some(match (signal.control.as_str(), &signal.values[..]) {
            ("/pointer", &[x, y]) => Self::Pointer(vec![moved(x, y)]),
            ("/pointer", &[x, y, level]) => Self::Pointer(vec![moved(x, y), button(level)]),
            ("/pointer/down", &[level]) => Self::Pointer(vec![button(level)]),
            ("/time/seek", &[secs]) => Self::Seek(secs.max(0.0)),
            ("/time/speed", &[speed]) => Self::Speed(speed),
            ("/time/loop", &[start, end]) => Self::Loop(Some([start.max(0.0), end])),
            ("/time/loop", &[_]) => Self::Loop(None),
            ("/tempo", &[bpm]) if bpm == 0.0 || BPM_RANGE.contains(&bpm) => Self::Tempo((bpm > 0.0).then_some(bpm)),
            // The rest are buttons, which also send a 0 when they are let go.
            (_, &[0.0]) => return None,
            ("/pointer/leave", _) => Self::Pointer(vec![button(0.0), Action::Leave]),
            ("/time/play", _) => Self::SetPaused(false),
            ("/time/pause", _) => Self::SetPaused(true),
            ("/time/toggle", _) => Self::TogglePause,
            ("/time/restart", _) => Self::Restart,
            ("/time/step", _) => Self::Step,
            ("/tempo/tap", _) => Self::Tap,
            _ => return None,
        })
    }
}
