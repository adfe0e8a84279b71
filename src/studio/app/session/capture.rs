//! What the window writes: screenshots, recorded performances and exports.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::thread::JoinHandle;
use std::time::Instant;

use super::Session;
use crate::base::diagnostic::{Diagnostic, Faults};
use crate::base::files::{Files, name_for, unused_path};
use crate::export::{self, Job};
use crate::project::load::Request;
use crate::runtime::build::{SketchBuilder, SketchOpener};
use crate::runtime::input::recording::{self, Recorder};
use crate::runtime::inspect::PlaneRef;
use crate::runtime::live::RecordingOutput;
use crate::studio::ui::ExportProgress;

type Writing = JoinHandle<Result<PathBuf, Faults>>;

#[derive(Default)]
struct Progress {
    /// The bits of a share from 0 to 1.
    done: AtomicU64,
    is_cancelled: AtomicBool,
}

#[derive(Default)]
pub struct Capture {
    pictures: Vec<(PathBuf, Writing)>,
    export: Option<(Writing, Arc<Progress>, Instant)>,
    /// The last recording of this sketch, and its length in seconds.
    pub performance: Option<(PathBuf, f64)>,
}

impl Capture {
    pub fn is_writing(&self) -> bool {
        !self.pictures.is_empty() || self.export.is_some()
    }

    pub fn export_progress(&self) -> Option<ExportProgress> {
        let (_, progress, began) = self.export.as_ref()?;
        Some(ExportProgress { done: f64::from_bits(progress.done.load(Ordering::Relaxed)), spent: began.elapsed() })
    }

    pub fn cancel_export(&self) {
        self.export.iter().for_each(|(_, progress, _)| progress.is_cancelled.store(true, Ordering::Relaxed));
    }

    /// The outcome of each file that has been finished, or with `all` of every one.
    fn collect(&mut self, all: bool) -> Vec<Result<PathBuf, Faults>> {
        let pictures =
            self.pictures.extract_if(.., |(_, writing)| all || writing.is_finished()).map(|(_, writing)| writing);
        let export = self.export.take_if(|(writing, ..)| all || writing.is_finished()).map(|(writing, ..)| writing);
        let failed = |_| Err(Diagnostic::error("the export failed").into());
        pictures.chain(export).map(|writing| writing.join().unwrap_or_else(failed)).collect()
    }
}

/// The program must not end while a file is half written.
impl Drop for Capture {
    fn drop(&mut self) {
        self.cancel_export();
        self.collect(true);
    }
}

fn in_full(path: &Path) -> String {
    std::path::absolute(path).unwrap_or_else(|_| path.into()).display().to_string()
}

impl Session {
    pub(super) fn report_finished_files(&mut self) {
        for outcome in self.capture.collect(false) {
            match outcome {
                Ok(path) => self.say(format!("Saved {}", in_full(&path))),
                Err(faults) => faults.0.into_iter().rev().for_each(|fault| self.complain(fault)),
            }
        }
    }

    pub(super) fn screenshot(&mut self) {
        if let Some(shown) = self.live.playback().shown() {
            self.save_picture(&PlaneRef::named(&shown.name), &self.title(), "png");
        }
    }

    /// To a new file in the current folder, named after `subject` and the frame.
    pub(super) fn save_picture(&mut self, plane: &PlaneRef, subject: &str, extension: &str) {
        let Some(found) = self.inspector.plane(&self.live.playback().resources(), plane) else { return };
        let frame = self.live.playback().moment().map_or(0, |moment| moment.frame);
        let path = unused_path(Path::new(&format!("{}-{frame}.{extension}", name_for(subject))));
        if self.capture.pictures.iter().all(|(other, _)| *other != path) {
            let write = export::snapshot(self.live.playback().gpu(), &found, &path);
            self.capture.pictures.push((path, std::thread::spawn(|| Ok(write()?))));
        }
    }

    /// A performance starts from the first frame, since what came before would be missing when it is played again.
    pub(super) fn toggle_recording(&mut self) -> Result<(), Diagnostic> {
        if self.live.recording.is_on() {
            return self.stop_recording();
        }
        let path = unused_path(Path::new(&format!("{}.jsonl", name_for(&self.title()))));
        self.live.start_recording(Recorder::create(&path)?);
        self.say("Recording the pointer, the keys and the controls, from the first frame. F9 stops".into());
        Ok(())
    }

    pub(super) fn stop_recording(&mut self) -> Result<(), Diagnostic> {
        let RecordingOutput::On(recorder) = std::mem::take(&mut self.live.recording) else { return Ok(()) };
        let (path, secs) = (recorder.path.clone(), recorder.length_secs);
        recorder.finish()?;
        self.say(format!("Recorded {secs:.1} s to {}. Export plays it again at any size", in_full(&path)));
        self.capture.performance = Some((path, secs));
        Ok(())
    }

    /// The export loads the sketch for itself, so that it is compiled in full and has videos of its own to play.
    pub(super) fn export(&mut self, mut job: Job, performance: Option<&Path>) -> Result<(), Diagnostic> {
        if self.capture.export.is_some() {
            return Err(Diagnostic::error("another export is still running"));
        }
        if let Some(path) = performance {
            job.script.recording = recording::parse(&Files::default().text(path)?)?;
        }
        let target = self.live.playback().shown().map(|shown| shown.name);
        let request = Request {
            microphone: false,
            camera: None,
            drafts: self.documents.drafts(),
            target,
            picture_px: job.drawn_px(),
            ..self.live.request().clone()
        };
        let (gpu, params, progress) =
            (self.live.playback().gpu().clone(), self.live.playback().params.clone(), Arc::<Progress>::default());
        let shared = Arc::clone(&progress);
        let writing = std::thread::spawn(move || {
            let build = SketchBuilder::new(gpu.clone()).build_exactly(SketchOpener::default().open(&request)?)?;
            export::run(&gpu, build, params, &job, &mut |done| {
                shared.done.store(done.to_bits(), Ordering::Relaxed);
                !shared.is_cancelled.load(Ordering::Relaxed)
            })?;
            Ok(job.destination.path(job.frames.end - 1))
        });
        self.capture.export = Some((writing, progress, Instant::now()));
        Ok(())
    }
}
