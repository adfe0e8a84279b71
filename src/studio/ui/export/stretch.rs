//! Which stretch of the sketch an export shows: its source, its start, its length and its loop blend.

use std::path::PathBuf;

use egui::{DragValue, Ui};

use super::row;
use crate::export::ExportJob;
use crate::studio::ui::model::Model;
use crate::studio::ui::transport::seconds_field;
use crate::studio::ui::widgets;

const USUAL_LENGTH_SECS: f64 = 5.0;

/// Where an export's frames come from.
#[derive(Clone, Debug, PartialEq)]
pub enum ExportSource {
    /// The job's script draws them, with no input.
    Afresh,
    /// They are drawn with the input in this file. The script's start is a time in that.
    Recording(PathBuf),
    /// All that the window has done is done again, and the frames start at this time on its clock, or else now.
    Replay { start_secs: Option<f64> },
    /// The picture is written just as it is.
    Screen,
}

/// The source as the user chooses it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Showing {
    WhatISee,
    FromScratch,
    Recording,
}

/// The part of the form that is about time.
pub struct Stretch {
    /// With no choice made, this follows the sketch and the format.
    showing: Option<Showing>,
    /// With none, a replay starts now, and anything else where it makes most sense.
    start_secs: Option<f64>,
    /// With none, a clip is as long as the sketch's duration.
    length_secs: Option<f64>,
    warm_up_secs: f64,
    blend_secs: f64,
    fps: f64,
}

impl Default for Stretch {
    fn default() -> Self {
        Self { showing: None, start_secs: None, length_secs: None, warm_up_secs: 0.0, blend_secs: 0.0, fps: 60.0 }
    }
}

fn clock_secs(model: &Model) -> f64 {
    model.playback.moment.map_or(0.0, |moment| moment.time_secs)
}

impl Stretch {
    /// Each visit starts from the picture on screen.
    pub fn forget_place(&mut self) {
        self.showing = None;
        self.start_secs = None;
    }

    /// A clip of a sketch with no state starts best at time 0. Anything else should be what the user is looking at.
    fn showing(&self, model: &Model, is_still: bool) -> Showing {
        match self.showing {
            Some(showing) => showing,
            None if is_still => Showing::WhatISee,
            None if model.activity.performance.is_some() => Showing::Recording,
            None if model.program.plan.carries_state() && model.playback.time.can_replay => Showing::WhatISee,
            None => Showing::FromScratch,
        }
    }

    fn start_secs(&self, model: &Model, is_still: bool) -> f64 {
        self.start_secs.unwrap_or(match self.showing(model, is_still) {
            Showing::WhatISee => clock_secs(model),
            Showing::FromScratch if is_still => model.playback.time.now_secs,
            Showing::Recording if is_still => model.activity.performance.map_or(0.0, |take| take.length_secs),
            Showing::FromScratch | Showing::Recording => 0.0,
        })
    }

    fn length_secs(&self, model: &Model) -> f64 {
        let recording = model.activity.performance.filter(|_| self.showing(model, false) == Showing::Recording);
        let usual_secs = recording.map(|take| take.length_secs).or(model.program.plan.duration_secs);
        self.length_secs.or(usual_secs).unwrap_or(USUAL_LENGTH_SECS)
    }

    /// Gives `job` its frames, and returns where they come from. The rest of the job must be filled in.
    pub fn apply(&self, job: &mut ExportJob, model: &Model) -> Result<ExportSource, String> {
        let is_still = !job.destination.takes_every_frame();
        job.script.fps = self.fps;
        job.script.start_secs = self.start_secs(model, is_still);
        if !is_still {
            job.frames.end = job.script.frames_in(self.length_secs(model));
            job.blend_frames = job.script.frames_in_span(self.blend_secs);
        }
        let is_now = is_still && self.start_secs.is_none();
        let is_as_drawn = job.size_px == model.playback.size_px && job.supersample == 1 && job.motion_blur == 1;
        match (self.showing(model, is_still), model.activity.performance) {
            (Showing::WhatISee, _) if is_now && is_as_drawn => Ok(ExportSource::Screen),
            (Showing::WhatISee, _) if model.playback.time.can_replay => {
                Ok(ExportSource::Replay { start_secs: self.start_secs })
            }
            (Showing::WhatISee, _) if is_now && !model.program.plan.carries_state() => {
                job.script.start_secs = model.playback.time.now_secs;
                Ok(ExportSource::Afresh)
            }
            (Showing::WhatISee, _) => {
                Err("It has run too long to replay. A picture at the screen's size still works.".into())
            }
            (Showing::Recording, Some(take)) => Ok(ExportSource::Recording(take.path.clone())),
            (Showing::FromScratch | Showing::Recording, _) => {
                job.script.lead_frames = job.script.frames_in_span(self.warm_up_secs);
                Ok(ExportSource::Afresh)
            }
        }
    }

    pub fn show(&mut self, ui: &mut Ui, model: &Model, is_still: bool) {
        let showing = self.showing(model, is_still);
        row(ui, "Shows", |ui| {
            let mut choices = vec![
                (
                    Showing::WhatISee,
                    "What I see",
                    "With all that you have painted and moved since the last restart".into(),
                ),
                (Showing::FromScratch, "From scratch", "With cleared targets and no input".into()),
            ];
            if let Some(take) = model.activity.performance {
                choices.push((Showing::Recording, "The recording", take.path.display().to_string()));
            }
            for (choice, label, help) in choices {
                if widgets::toggle(ui, showing == choice, label).on_hover_text(help).clicked() {
                    self.showing = Some(choice);
                    self.start_secs = None;
                }
            }
        });
        row(ui, if is_still { "At" } else { "Starts at" }, |ui| self.choose_start(ui, model, is_still));
        row(ui, "Warm-up", |ui| {
            let is_afresh = showing == Showing::FromScratch;
            ui.add_enabled(is_afresh, seconds_field(&mut self.warm_up_secs)).accessible_name("Warm-up time");
            ui.weak(if is_afresh {
                "Runs unseen first, so that feedback builds up."
            } else {
                "All that came before is replayed."
            });
        });
        if is_still {
            return;
        }
        row(ui, "Length", |ui| {
            let mut secs = self.length_secs(model);
            if ui.add(seconds_field(&mut secs)).accessible_name("Length of the clip").changed() {
                self.length_secs = Some(secs);
            }
            let fps = DragValue::new(&mut self.fps).range(1.0..=240.0).speed(0.2).max_decimals(3).suffix(" fps");
            ui.add(fps).accessible_name("Frames a second");
        });
        row(ui, "Loop blend", |ui| {
            ui.add(seconds_field(&mut self.blend_secs)).accessible_name("Loop blend time");
            ui.weak("Fades the end into the start, to hide the seam.");
        });
    }

    fn choose_start(&mut self, ui: &mut Ui, model: &Model, is_still: bool) {
        let is_replay = self.showing(model, is_still) == Showing::WhatISee;
        let mut secs = self.start_secs(model, is_still);
        let mut field = seconds_field(&mut secs).fixed_decimals(2);
        if is_replay {
            field = field.range(0.0..=clock_secs(model));
        }
        if ui.add(field).accessible_name("Start time").changed() {
            self.start_secs = Some(secs);
        }
        if !is_replay {
            return;
        }
        if widgets::toggle(ui, self.start_secs.is_none(), "Now").clicked() {
            self.start_secs = None;
        }
        if !is_still && widgets::toggle(ui, self.start_secs == Some(0.0), "All from the restart").clicked() {
            self.start_secs = Some(0.0);
            self.length_secs = Some((clock_secs(model) * 10.0).ceil() / 10.0);
        }
    }
}
