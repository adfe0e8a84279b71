//! Turns the signals of MIDI and OSC into commands for the set.

use std::str::FromStr;

use crate::project::sketch::settings::ControlName;
use crate::studio::control::Signal;
use crate::studio::ui::{Cue, SetCommand, SetState, Transition};

/// Each action has an OSC address, which is its name after this.
const OSC_PREFIX: &str = "/set/";

/// Reads the name of something that a button can do, such as `next` or `cut/2`.
fn button_action(name: &str) -> Option<SetCommand> {
    let (verb, sketch) = match name.split_once('/') {
        Some(parts) => parts,
        None if name == "blackout" => return Some(SetCommand::ToggleBlackout),
        None => ("fade", name),
    };
    let transition = match verb {
        "cut" => Transition::Cut,
        "fade" => Transition::Fade,
        _ => return None,
    };
    let cue = match sketch {
        "next" => Cue::Next,
        "previous" => Cue::Previous,
        number => numbered(number.parse::<u32>().ok()?.into())?,
    };
    Some(SetCommand::Play(cue, transition))
}

/// People count sketches from 1.
fn numbered(number: f64) -> Option<Cue> {
    (number.round() as usize).checked_sub(1).map(Cue::Index)
}

/// A button of a controller, and what `--cue` has it do.
#[derive(Clone, Debug)]
pub struct CueButton {
    control: String,
    command: SetCommand,
    last_value: f64,
}

impl FromStr for CueButton {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (action, control) = text.split_once('=').ok_or("expected ACTION=CONTROL, such as \"next=note 10 36\"")?;
        let command = button_action(action.trim())
            .ok_or("expected a sketch's number, `next`, `previous`, one of those after `cut/`, or `blackout`")?;
        let ControlName(control) = control.trim().to_owned().try_into()?;
        Ok(Self { control, command, last_value: 0.0 })
    }
}

/// The signals that are the set's own, and no sketch's.
#[derive(Default)]
pub struct Cues(pub Vec<CueButton>);

impl Cues {
    pub fn needs_midi(&self) -> bool {
        self.0.iter().any(|button| !button.control.starts_with('/'))
    }

    /// Returns `None` if the signal is for a sketch. A button that is let go is the set's too, and asks for nothing.
    pub fn commands_for(&mut self, signal: &Signal) -> Option<Vec<SetCommand>> {
        let value = *signal.values.first()?;
        let mut commands = None;
        for button in self.0.iter_mut().filter(|button| button.control == signal.control) {
            // A pedal sends many values for one press, while some buttons repeat one value and never send a 0.
            let last_value = std::mem::replace(&mut button.last_value, value);
            let is_held = signal.control.starts_with("cc") && last_value > 0.0 && last_value != value;
            let commands = commands.get_or_insert_with(Vec::new);
            if value > 0.0 && !is_held {
                commands.push(button.command.clone());
            }
        }
        if commands.is_some() {
            return commands;
        }
        if signal.control.starts_with("program ") {
            return Some(vec![SetCommand::Play(Cue::Index(value as usize), Transition::Fade)]);
        }
        let command = match signal.control.strip_prefix(OSC_PREFIX)? {
            "cut" => numbered(value).map(|cue| SetCommand::Play(cue, Transition::Cut)),
            "fade" => {
                let transition = signal
                    .values
                    .get(1)
                    .map_or(Transition::Fade, |secs| Transition::FadeFor(SetState::fade_length(*secs)));
                numbered(value).map(|cue| SetCommand::Play(cue, transition))
            }
            "fade-time" => Some(SetCommand::SetFadeSecs(value)),
            "blackout" => Some(SetCommand::SetBlackout(value > 0.0)),
            name => (value > 0.0).then_some(button_action(name)?),
        };
        Some(Vec::from_iter(command))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn send(cues: &mut Cues, control: &str, values: &[f64]) -> Option<Vec<SetCommand>> {
        cues.commands_for(&Signal::new(control, values.into()))
    }

    fn plays(cue: Cue, transition: Transition) -> Option<Vec<SetCommand>> {
        Some(vec![SetCommand::Play(cue, transition)])
    }

    #[test]
    fn addresses_and_program_changes_pick_sketches_and_the_rest_is_left_to_the_sketch() {
        let cues = &mut Cues::default();
        assert_eq!(send(cues, "/set/cut", &[2.0]), plays(Cue::Index(1), Transition::Cut));
        assert_eq!(
            send(cues, "/set/fade", &[1.0, 3.5]),
            plays(Cue::Index(0), Transition::FadeFor(SetState::fade_length(3.5)))
        );
        assert_eq!(send(cues, "/set/cut/previous", &[1.0]), plays(Cue::Previous, Transition::Cut));
        assert_eq!(send(cues, "program 1", &[0.0]), plays(Cue::Index(0), Transition::Fade));
        assert_eq!(send(cues, "/set/next", &[0.0]), Some(Vec::new()));
        assert_eq!(send(cues, "/set/cut", &[-4.0]), Some(Vec::new()));
        assert_eq!(send(cues, "/set/gain", &[1.0]), None);
        assert_eq!(send(cues, "cc 1 7", &[1.0]), None);
    }

    #[test]
    fn a_bound_button_acts_once_for_each_press() {
        let cues = &mut Cues(vec!["next = cc 1 20".parse().unwrap()]);
        let presses = [0.3, 0.6, 0.0, 1.0, 1.0].map(|value| send(cues, "cc 1 20", &[value]).unwrap().len());
        assert_eq!(presses, [1, 0, 0, 1, 1]);
        for mistake in ["next", "0=cc 1 2", "wipe/2=cc 1 2", "next=pad 3"] {
            assert!(mistake.parse::<CueButton>().is_err(), "{mistake}");
        }
    }
}
