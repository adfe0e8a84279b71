//! Carries out what the user asks of time, the tempo, the canvas, looks and keys.
//!
//! - Whatever lands in `sketch.toml` is written into its unsaved text, so it is asked about and kept as typing is.
//! - A control with keys that is moved holds its value, and stands for a key at that time. It becomes that key as soon
//!   as the user goes to another time, plays, or saves.

use super::editing::Editing;
use super::toasts::Toasts;
use crate::base::diagnostic::Diagnostic;
use crate::project::params::{Param, Style};
use crate::runtime::live::{Aim, Live};
use crate::studio::ui::{Command, ExportSource, MotionCommand, TimeCommand, TimeState};
use crate::studio::unsaved::motion;

pub fn time_state(live: &Live) -> TimeState {
    let playback = live.playback();
    let now_secs = playback.time_secs();
    let clock_secs = playback.moment().map_or(0.0, |moment| moment.time_secs);
    let history = playback.timeline.history();
    let kept =
        history.and_then(|history| history.moment_near(f64::NEG_INFINITY).zip(history.moment_near(f64::INFINITY)));
    TimeState {
        now_secs,
        destination_secs: live.destination_secs(),
        kept_secs: kept.map(|(oldest, newest)| [oldest, newest].map(|end| now_secs + end.time_secs - clock_secs)),
        speed: live.speed(),
        loop_secs: live.loop_secs(),
        can_replay: playback.moment().is_some_and(|moment| live.take().reaches(moment.frame)),
        music: playback.music(),
        has_wall_beat: live.has_wall_beat(),
    }
}

/// Says whether `command` makes `iTime` do anything but run on from where it is.
pub fn jumps(command: &Command) -> bool {
    use TimeCommand::{GoTo, SetLoop, StopAt};
    matches!(
        command,
        Command::Seek(_)
            | Command::StepBack
            | Command::Restart
            | Command::Time(GoTo(_) | StopAt(..) | SetLoop(Some(_)))
    )
}

/// A paused painting keeps its size, so a click on another size would seem to do nothing.
pub fn mention_kept_size(command: &Command, live: &Live, toasts: &mut Toasts) {
    let resizes = matches!(command, Command::SetScale(_) | Command::Time(TimeCommand::SetCanvas(_)));
    if resizes && live.is_paused() && !live.playback().can_resize_losslessly() {
        toasts.say("What is painted keeps its size while paused. Play or restart to get the new size");
    }
}

/// Says whether the user is done with the time at which any control was moved.
pub fn leaves_the_moment(command: &Command, live: &Live) -> bool {
    match command {
        Command::TogglePause | Command::Time(TimeCommand::SetPaused(false)) => live.is_paused(),
        Command::StepForward | Command::ToggleRecording => true,
        // The picture on screen is exported as it is, and the controls stay as they are until that has been read.
        Command::Export { source, .. } => *source != ExportSource::Screen,
        _ => jumps(command),
    }
}

pub fn obey_time(command: TimeCommand, editing: &mut Editing, live: &mut Live) -> Result<(), Diagnostic> {
    match command {
        TimeCommand::GoTo(secs) => live.aim_at(secs, Aim::Exact),
        TimeCommand::StopAt(secs, aim) => {
            live.set_paused(true);
            live.aim_at(secs, aim);
        }
        TimeCommand::SetPaused(is_paused) => live.set_paused(is_paused),
        TimeCommand::SetSpeed(speed) => live.set_speed(speed),
        TimeCommand::SetLoop(range) => live.set_loop(range.map(|[start, end]| start..end)),
        TimeCommand::SetDuration(secs) => editing.change_settings(live, |document| {
            motion::write_duration(document, secs);
            Ok(())
        })?,
        TimeCommand::SetTempo(tempo) => {
            live.set_tempo(None);
            editing.change_settings(live, |document| {
                motion::write_tempo(document, tempo);
                Ok(())
            })?;
        }
        TimeCommand::Tap(at) => live.tap(at),
        TimeCommand::SetCanvas(size_px) => editing.change_settings(live, |document| {
            motion::write_canvas(document, size_px);
            Ok(())
        })?,
    }
    Ok(())
}

pub fn obey(command: MotionCommand, editing: &mut Editing, live: &mut Live) -> Result<(), Diagnostic> {
    match command {
        MotionCommand::ChooseLook(look) => choose_look(look, editing, live)?,
        MotionCommand::NewLook(name) => new_look(name, editing, live)?,
        MotionCommand::RemoveLook(name) => {
            if editing.work.values.look.as_ref() == Some(&name) {
                choose_look(None, editing, live)?;
            }
            editing.change_settings(live, |document| {
                motion::remove_from(document, "looks", &name);
                Ok(())
            })?;
        }
        MotionCommand::SetKey { name, secs } => set_key(&name, secs, editing, live)?,
        MotionCommand::ChangeKey { name, secs, change } => {
            settle_keys(editing, live)?;
            editing.change_settings(live, |document| motion::change_key(document, &name, secs, change))?;
            follow_keys(&name, editing, live);
        }
        MotionCommand::RemoveKeys(name) => {
            editing.change_settings(live, |document| {
                motion::remove_from(document, "animate", &name);
                Ok(())
            })?;
            follow_keys(&name, editing, live);
        }
        MotionCommand::Release(name) => follow_keys(&name, editing, live),
        MotionCommand::Follow { name, follow } => {
            if let Some(param) = live.playback().params.find(&name).cloned() {
                editing.change_settings(live, |document| motion::write_follow(document, &param, follow.as_ref()))?;
            }
        }
    }
    Ok(())
}

/// Turns each moved control that stands for a key into that key.
pub fn settle_keys(editing: &mut Editing, live: &mut Live) -> Result<(), Diagnostic> {
    for (name, secs, moved) in editing.work.values.pending_keys() {
        editing.change_settings(live, |document| motion::write_key(document, &name, secs, moved.to_toml()?))?;
        follow_keys(&name, editing, live);
    }
    Ok(())
}

/// Keys the value that the control shows at `secs`. A trigger's key is a press.
fn set_key(name: &str, secs: f64, editing: &mut Editing, live: &mut Live) -> Result<(), Diagnostic> {
    let params = &live.playback().params;
    let Some(param) = params.find(name) else { return Ok(()) };
    let value = match param.style {
        Style::Trigger => true.into(),
        _ => param.to_toml(&params.value_at(param, secs)),
    };
    editing.change_settings(live, |document| motion::write_key(document, name, secs, value))?;
    follow_keys(name, editing, live);
    Ok(())
}

/// Lets go of a control, and gives it the keys of the newest text, which may not have compiled yet.
fn follow_keys(name: &str, editing: &mut Editing, live: &mut Live) {
    editing.work.values.forget(name);
    let playback = live.playback_mut();
    playback.params.release(name);
    if let Some(Ok(curve)) = playback.params.find(name).map(|param| editing.work.stated_curve(param)) {
        playback.set_curve(name, curve);
    }
}

/// The controls that were moved belong to the look that is being left, so they go into its table first.
fn choose_look(look: Option<String>, editing: &mut Editing, live: &mut Live) -> Result<(), Diagnostic> {
    if look == editing.work.values.look {
        return Ok(());
    }
    settle_keys(editing, live)?;
    editing.work.write_values_into_text()?;
    editing.compile_drafts(live);
    switch_look(look, editing, live);
    Ok(())
}

fn switch_look(look: Option<String>, editing: &mut Editing, live: &mut Live) {
    let params = &mut live.playback_mut().params;
    for name in editing.work.switch_look(look) {
        params.release(&name);
    }
    params.look.clone_from(&editing.work.values.look);
}

/// A new look starts as what is on screen, and takes the moved controls with it.
fn new_look(name: String, editing: &mut Editing, live: &mut Live) -> Result<(), Diagnostic> {
    if editing.work.look_names().contains(&name) {
        return Err(Diagnostic::error(format!("there is a look named `{name}` already")));
    }
    settle_keys(editing, live)?;
    let params = &live.playback().params;
    let differs = |param: &&Param| param.curve.is_none() && params.value(param) != param.resting_value(None);
    let values: Vec<(String, Vec<f64>)> =
        params.list().iter().filter(differs).map(|param| (param.name.clone(), params.value(param).to_vec())).collect();
    editing.change_settings(live, |document| motion::look_table(document, &name).map(drop))?;
    switch_look(Some(name), editing, live);
    for (name, value) in values {
        editing.set_param(live, &name, value);
    }
    Ok(())
}
