//! What the window writes of the picture: screenshots, recorded performances and exports.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::Instant;

use parking_lot::Mutex;

use super::toasts::Toasts;
use crate::base::diagnostic::{Diagnostic, Faults, Severity, quoted_list};
use crate::base::files::{Files, name_for, unused_path, usual_folder};
use crate::export::{self, ExportJob};
use crate::project::load::Request;
use crate::publish::{self, Outlet, PublishJob, Subject};
use crate::runtime::build::{SketchBuilder, SketchOpener};
use crate::runtime::input::recording::{self, Recorder};
use crate::runtime::live::{Live, RecordingOutput};
use crate::runtime::player::Playback;
use crate::runtime::render::Plane;
use crate::studio::ui::{ExportProgress, ExportSource, Performance};

/// A file that a thread is writing.
struct Writing {
    path: PathBuf,
    /// The thread returns its warnings.
    thread: JoinHandle<Result<Vec<Diagnostic>, Faults>>,
}

impl Writing {
    /// Waits for the file, and says how it went.
    fn finish(self, toasts: &mut Toasts) {
        match self.thread.join() {
            Ok(Ok(warnings)) => {
                let mut lines = vec![format!("Saved {}", in_full(&self.path))];
                for warning in warnings {
                    if warning.severity == Severity::Note {
                        lines.push(warning.message);
                    } else {
                        toasts.complain(warning);
                    }
                }
                toasts.say(lines.join("\n"));
            }
            Ok(Err(Faults(faults))) => {
                for fault in faults {
                    toasts.complain(fault);
                }
            }
            Err(_) => toasts.complain(Diagnostic::cannot("write", &self.path, "wetpaint itself failed")),
        }
    }
}

/// What an export's thread and the window tell each other.
#[derive(Default)]
struct ExportStatus {
    done_share: f64,
    is_cancelled: bool,
}

struct RunningExport {
    writing: Writing,
    status: Arc<Mutex<ExportStatus>>,
    began: Instant,
}

/// The files that are being written, and the last performance that was recorded.
#[derive(Default)]
pub struct Capture {
    pictures: Vec<Writing>,
    export: Option<RunningExport>,
    pub performance: Option<Performance>,
}

fn in_full(path: &Path) -> String {
    std::path::absolute(path).unwrap_or_else(|_| path.into()).display().to_string()
}

impl Capture {
    pub fn is_writing(&self) -> bool {
        !self.pictures.is_empty() || self.export.is_some()
    }

    pub fn export_progress(&self) -> Option<ExportProgress> {
        let export = self.export.as_ref()?;
        Some(ExportProgress { done_share: export.status.lock().done_share, spent: export.began.elapsed() })
    }

    pub fn cancel_export(&self) {
        if let Some(export) = &self.export {
            export.status.lock().is_cancelled = true;
        }
    }

    /// Tells the user of each file that is finished, and of a recording that has failed.
    pub fn report(&mut self, live: &mut Live, toasts: &mut Toasts) {
        for picture in self.pictures.extract_if(.., |picture| picture.thread.is_finished()) {
            picture.finish(toasts);
        }
        if let Some(export) = self.export.take_if(|export| export.writing.thread.is_finished()) {
            export.writing.finish(toasts);
        }
        if let RecordingOutput::Failed(fault) = &live.recording {
            toasts.complain(fault.clone());
            live.recording = RecordingOutput::Off;
        }
    }

    /// Leaves no file half written, for when the program ends.
    pub fn finish(&mut self, live: &mut Live, toasts: &mut Toasts) {
        self.stop_recording(live, toasts);
        self.cancel_export();
        for writing in self.pictures.drain(..).chain(self.export.take().map(|export| export.writing)) {
            writing.finish(toasts);
        }
    }

    /// Writes `plane` to a new file in the usual folder, which is named after `subject` and the frame.
    pub fn save_picture(&mut self, playback: &Playback, plane: &Plane, subject: &str, extension: &str) {
        let frame = playback.moment().map_or(0, |moment| moment.frame);
        let path = unused_path(&usual_folder().join(format!("{}-{frame}.{extension}", name_for(subject))));
        if self.pictures.iter().any(|picture| picture.path == path) {
            return;
        }
        let write = export::snapshot(playback.gpu(), plane, &path);
        let thread = std::thread::spawn(|| {
            write()?;
            Ok(Vec::new())
        });
        self.pictures.push(Writing { path, thread });
    }

    pub fn start_recording(&mut self, live: &mut Live, title: &str, toasts: &mut Toasts) -> Result<(), Diagnostic> {
        let path = unused_path(&usual_folder().join(format!("{}.jsonl", name_for(title))));
        live.start_recording(Recorder::create(&path)?);
        toasts.say("Recording the pointer, the keys and the controls, from the first frame. F9 stops");
        Ok(())
    }

    pub fn stop_recording(&mut self, live: &mut Live, toasts: &mut Toasts) {
        self.report(live, toasts);
        let RecordingOutput::On(recorder) = std::mem::take(&mut live.recording) else { return };
        let performance = Performance { path: recorder.path.clone(), length_secs: recorder.length_secs };
        if let Err(fault) = recorder.finish() {
            return toasts.complain(fault);
        }
        let Performance { path, length_secs } = &performance;
        toasts.say(format!("Recorded {length_secs:.1} s to {}. Export plays it again at any size", in_full(path)));
        self.performance = Some(performance);
    }

    fn start_snapshot(&mut self, playback: &Playback, job: &ExportJob) -> Result<(), Diagnostic> {
        let write = export::snapshot_as(playback, job)?;
        let thread = std::thread::spawn(|| {
            write()?;
            Ok(Vec::new())
        });
        let writing = Writing { path: job.destination.path(0), thread };
        self.export = Some(RunningExport { writing, status: Arc::default(), began: Instant::now() });
        Ok(())
    }

    /// Publishes the sketch with its unsaved text, and with the controls as they stand.
    pub fn start_publishing(&mut self, playback: &Playback, mut request: Request, job: PublishJob) {
        request.microphone = false;
        request.camera = None;
        request.with_sound = true;
        request.stand_ins = job.outlet == Outlet::Shadertoy;
        let params = playback.params.clone();
        let path = job.path.clone();
        let thread = std::thread::spawn(move || {
            let opened = SketchOpener::default().open(&request)?;
            let publication = publish::run(Subject { request: &request, opened: &opened, params: &params }, &job)?;
            let names: Vec<_> =
                publication.embedded.iter().filter_map(|path| path.file_name()).map(|name| name.display()).collect();
            let listing =
                (!names.is_empty()).then(|| Diagnostic::note_only(format!("Embedded {}", quoted_list(names))));
            Ok(Vec::from_iter(listing))
        });
        self.pictures.push(Writing { path, thread });
    }

    /// The export loads `request` for itself, so that it is compiled in full and has videos of its own to play.
    pub fn start_export(
        &mut self,
        live: &Live,
        mut request: Request,
        mut job: ExportJob,
        source: ExportSource,
    ) -> Result<(), Diagnostic> {
        if self.export.is_some() {
            return Err(Diagnostic::error("another export is still running"));
        }
        let playback = live.playback();
        match source {
            ExportSource::Afresh => {}
            ExportSource::Screen => return self.start_snapshot(playback, &job),
            ExportSource::Recording(path) => {
                job.script.play_from_start(recording::parse(&Files::default().text(&path)?)?);
                job.recording_path = Some(path);
            }
            ExportSource::Replay { start_secs } => {
                let start_secs = start_secs.unwrap_or(f64::INFINITY);
                let last = playback.moment().map_or(0, |moment| moment.frame);
                let script = live.take().script(last, &playback.params, start_secs, job.script.fps);
                job.script = script.ok_or_else(|| Diagnostic::error("the sketch has run too long to replay"))?;
            }
        }
        request.microphone = false;
        request.camera = None;
        request.target = playback.shown().map(|shown| shown.name);
        request.picture_px = job.size_px;

        let path = job.destination.path(job.frames.end - 1);
        let gpu = playback.gpu().clone();
        let params = playback.params.clone();
        let status = Arc::<Mutex<ExportStatus>>::default();
        let shared_status = Arc::clone(&status);
        let thread = std::thread::spawn(move || {
            let sketch = SketchBuilder::new(gpu.clone()).build_exactly(SketchOpener::default().open(&request)?)?;
            let shown: Vec<Diagnostic> = sketch.warnings().collect();
            let mut warnings = export::run(&gpu, sketch, params, &job, &mut |done_share| {
                let mut status = shared_status.lock();
                status.done_share = done_share;
                !status.is_cancelled
            })?;
            warnings.retain(|warning| !shown.contains(warning));
            Ok(warnings)
        });
        self.export = Some(RunningExport { writing: Writing { path, thread }, status, began: Instant::now() });
        Ok(())
    }
}
