//! "What did my edit do?" Remembers the recent versions of a sketch, and draws one of them beside the running one.
//!
//! The compared version shows what would be on screen had it never been replaced. It starts from the last frame that
//! it drew, and is given the same input as every frame since.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::{Findings, newest_frame};
use crate::base::diagnostic::{Diagnostic, SourceFile};
use crate::project::load::Program;
use crate::project::params::Params;
use crate::project::plan::Wire;
use crate::runtime::input::take::Take;
use crate::runtime::player::Playback;
use crate::runtime::render::{BuiltPlan, NamedResource};
use crate::runtime::rerun::Rerun;

const MOST_VERSIONS: usize = 12;
/// A version that is replaced sooner than this was only on the way to another, as when a number is dragged.
const SHORTEST_LIFE: Duration = Duration::from_millis(700);
const WORK_PER_TURN: Duration = Duration::from_millis(15);

/// A note tells the panels of one version.
#[derive(Clone, Debug, PartialEq)]
pub struct VersionNote {
    pub number: u32,
    pub replaced_at: Instant,
    /// This frame was shown then.
    pub frame: Option<u32>,
    /// This is the first place that the next version changed, such as `image.glsl:12`.
    pub next_edit: String,
}

/// This says how far the compared version has got.
#[derive(Clone, Debug)]
pub enum Comparing {
    /// It has drawn this share of the frames that it must.
    CatchingUp(f32),
    Ready,
    Failed(Diagnostic),
}

/// A version holds no open file or device, and is fed by those of the running one.
struct Version {
    number: u32,
    program: Arc<Program>,
    built: Arc<BuiltPlan>,
    first_seen: Instant,
    /// The past up to this frame is as it was when the version last ran.
    last_frame: Option<u32>,
}

/// This is an older version that is being drawn.
struct Compared {
    number: u32,
    rerun: Result<Rerun, Diagnostic>,
    first_frame: u32,
    /// It has caught up with this revision of the running engine.
    shown_revision: Option<u64>,
    /// This is the revision that a version with no state has last been given the input of.
    jumped_revision: Option<u64>,
    is_on_last_frame: bool,
}

/// This keeps the list of versions, and the compared one up with the running one.
#[derive(Default)]
pub struct VersionReader {
    /// The running version is the last.
    versions: Vec<Version>,
    compared: Option<Compared>,
    resources: Vec<NamedResource>,
    /// The running sketch's past had been replaced this many times.
    past_number: u64,
    /// This counts the changes to the compared version's picture.
    pub revision: u64,
}

impl VersionReader {
    pub fn update(&mut self, playback: &Playback, take: &Take, wanted: Option<u32>, findings: &mut Findings) {
        if std::mem::replace(&mut self.past_number, playback.past_number()) != playback.past_number() {
            self.compared = None;
            for version in &mut self.versions {
                version.last_frame = None;
            }
        }
        self.note_running(playback, findings);

        let frame = playback.moment().map(|moment| moment.frame);
        let has_overshot = |compared: &Compared| {
            compared.jumped_revision.is_none() && compared.rerun.as_ref().is_ok_and(|rerun| rerun.frame() > frame)
        };
        self.compared.take_if(|compared| Some(compared.number) != wanted || has_overshot(compared));
        let Some(version) = self.versions.iter().find(|version| Some(version.number) == wanted) else {
            self.compared = None;
            self.resources.clear();
            findings.comparing = None;
            return;
        };
        let compared = self.compared.get_or_insert_with(|| Compared::start(playback, take, version));
        if compared.shown_revision == Some(playback.engine().revision()) {
            return;
        }
        let comparing = compared.catch_up(playback, take, version);
        if matches!(comparing, Comparing::Ready) {
            self.resources = compared.resources(playback, version);
            self.revision += 1;
        } else if !compared.is_on_last_frame {
            self.resources.clear();
        }
        findings.comparing = Some(comparing);
    }

    fn note_running(&mut self, playback: &Playback, findings: &mut Findings) {
        let newest = newest_frame(playback);
        for version in &mut self.versions {
            version.last_frame = version.last_frame.min(newest);
        }
        let program = playback.program();
        let built = playback.engine().renderer.built();
        let last_frame = playback.moment().map(|moment| moment.frame);
        if let Some(running) = self.versions.last_mut()
            && (Arc::ptr_eq(&running.built, built)
                || running.built.draws_the_same_as(built) && running.program.params == program.params
                || Arc::ptr_eq(&running.program, program))
        {
            running.program = program.clone();
            running.built = built.clone();
            running.last_frame = last_frame;
            return;
        }

        let now = Instant::now();
        let number = self.versions.last().map_or(1, |running| running.number + 1);
        let is_passing = |version: &mut Version| version.number > 1 && now - version.first_seen < SHORTEST_LIFE;
        let passing = self.versions.pop_if(is_passing);
        if passing.is_some() && !findings.versions.is_empty() {
            findings.versions.remove(0);
        }
        if let Some(replaced) = self.versions.last() {
            let next_edit = first_change(&replaced.program, program);
            findings
                .versions
                .insert(0, VersionNote { number: replaced.number, replaced_at: now, frame: last_frame, next_edit });
            findings.versions.truncate(MOST_VERSIONS);
        }
        let number = passing.map_or(number, |passing| passing.number);
        self.versions.push(Version {
            number,
            program: program.clone(),
            built: built.clone(),
            first_seen: now,
            last_frame,
        });
        if self.versions.len() > MOST_VERSIONS + 1 {
            self.versions.remove(0);
        }
    }

    /// Lists the compared version's resources, once they show the running version's frame.
    pub fn resources(&self) -> &[NamedResource] {
        &self.resources
    }

    /// Returns whether the compared version is drawing the very frame that is shown, and so is about to catch up.
    pub fn is_on_last_frame(&self) -> bool {
        self.compared.as_ref().is_some_and(|compared| compared.is_on_last_frame)
    }

    pub fn is_busy(&self) -> bool {
        self.compared.as_ref().is_some_and(|compared| compared.shown_revision.is_none())
    }
}

impl Compared {
    fn start(playback: &Playback, take: &Take, version: &Version) -> Self {
        let built = version.built.clone();
        let params = version.params(playback);
        let frame = playback.moment().map_or(0, |moment| moment.frame);
        let past = playback.timeline.history().and_then(|history| history.frames());
        let is_at_hand = |start: &u32| *start == frame || past.as_ref().is_some_and(|past| past.contains(start));
        let start = version.last_frame.map(|last| last.min(frame)).filter(is_at_hand);
        let has_state = built.plan.carries_state();

        let rerun = match start {
            _ if version.program.compiled_for_px.is_some_and(|size_px| size_px != playback.picture_px()) => {
                Err(Diagnostic::error("that version has another size written into its code"))
            }
            Some(start) if has_state && start == frame => Rerun::from_frame(playback, built, params, start),
            _ if has_state && !take.reaches(frame) => {
                Err(Diagnostic::error("the input since that version is no longer kept; restart to compare with it"))
            }
            Some(start) if has_state => Rerun::from_frame(playback, built, params, start),
            _ => Rerun::from_start(playback, built, params, take.first_devices().clone()),
        };
        Self {
            number: version.number,
            rerun,
            first_frame: start.unwrap_or(0),
            shown_revision: None,
            jumped_revision: None,
            is_on_last_frame: false,
        }
    }

    fn catch_up(&mut self, playback: &Playback, take: &Take, version: &Version) -> Comparing {
        let revision = playback.engine().revision();
        let frame = playback.moment().map_or(0, |moment| moment.frame);
        self.shown_revision = Some(revision);
        self.is_on_last_frame = false;
        let rerun = match &mut self.rerun {
            Ok(rerun) => rerun,
            Err(fault) => return Comparing::Failed(fault.clone()),
        };

        let params = version.params(playback);
        rerun.follow(playback, &params);
        let mut frames = take.frames_up_to(frame);
        if !version.built.plan.carries_state() {
            frames = &[];
            if self.jumped_revision.replace(revision) != Some(revision) {
                rerun.jump_to(playback);
            }
        }
        match rerun.work(frames, &params, Instant::now() + WORK_PER_TURN) {
            Ok(true) if rerun.frame() == Some(frame) => Comparing::Ready,
            Ok(true) => Comparing::Failed(Diagnostic::error("the input since that version is no longer kept")),
            Ok(false) => {
                let reached = rerun.frame().unwrap_or(0);
                self.shown_revision = None;
                self.is_on_last_frame = reached + 1 >= frame;
                let span = frame.saturating_sub(self.first_frame).max(1);
                Comparing::CatchingUp(reached.saturating_sub(self.first_frame) as f32 / span as f32)
            }
            Err(fault) => {
                self.rerun = Err(fault.clone());
                Comparing::Failed(fault)
            }
        }
    }

    /// The version's picture goes by the name of the running one's too, which an added effect makes another pass.
    fn resources(&self, playback: &Playback, version: &Version) -> Vec<NamedResource> {
        let Ok(rerun) = &self.rerun else { return Vec::new() };
        let mut resources = rerun.timeline.engine.renderer.named_resources();
        let picture = resources.iter().find(|resource| resource.wire == Wire::Pass(version.program.shown));
        if let Some((picture, running)) = picture.zip(playback.shown()) {
            resources.insert(0, NamedResource { name: running.name, ..picture.clone() });
        }
        resources
    }
}

impl Version {
    /// Returns the version's own parameters, with the controls that the user has moved.
    fn params(&self, playback: &Playback) -> Params {
        let mut params = playback.params.clone();
        params.reload(&self.program.params);
        params
    }
}

/// Names the first line of a shader that differs between two versions.
fn first_change(old: &Program, new: &Program) -> String {
    fn files(program: &Program) -> impl Iterator<Item = &Arc<SourceFile>> {
        program.plan.passes.iter().flat_map(|pass| pass.code.files()).filter(|file| !file.is_generated())
    }
    for file in files(new) {
        let name = file.path.file_name().unwrap_or_default().display();
        let Some(before) = files(old).find(|before| before.path == file.path) else { return name.to_string() };
        if before.text != file.text {
            let same_lines = file.text.lines().zip(before.text.lines()).take_while(|(now, then)| now == then).count();
            return format!("{name}:{}", same_lines + 1);
        }
    }
    "the settings".into()
}
