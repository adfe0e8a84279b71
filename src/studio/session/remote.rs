//! Carries out the signals that move no parameter: the pointer, the transport and the tempo.

use crate::project::sketch::settings::Tempo;
use crate::runtime::live::Live;
use crate::studio::control::{Remote, Signal};
use crate::studio::ui::{Command, TimeCommand};

pub fn wants_midi_clock(live: &Live) -> bool {
    live.playback().program().sketch.settings.tempo == Some(Tempo::MidiClock)
}

/// Gives the sketch what is for it alone, and returns anything that is a command for the session.
pub fn take(signal: &Signal, live: &mut Live) -> Option<Command> {
    let time = |command| Some(Command::Time(command));
    match Remote::of(signal)? {
        Remote::Pointer(actions) => {
            for action in actions {
                live.player_mut().input(action);
            }
            None
        }
        Remote::SetPaused(is_paused) => time(TimeCommand::SetPaused(is_paused)),
        Remote::TogglePause => Some(Command::TogglePause),
        Remote::Restart => Some(Command::Restart),
        Remote::Step => Some(Command::StepForward),
        Remote::Seek(secs) => time(TimeCommand::GoTo(secs)),
        Remote::Speed(speed) => time(TimeCommand::SetSpeed(speed)),
        Remote::Loop(range) => time(TimeCommand::SetLoop(range)),
        Remote::Tap => time(TimeCommand::Tap(signal.at)),
        Remote::Tempo(bpm) => {
            live.set_tempo(bpm);
            None
        }
    }
}
