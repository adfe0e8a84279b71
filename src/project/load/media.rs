//! Loads the sounds and videos that a sketch plays. Only a [`Request`](super::Request) can turn on a device.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use super::Round;
use super::memo::{Memo, Same};
use super::wiring::{Origin, Wiring};
use crate::base::diagnostic::{Diagnostic, Severity, Span};
use crate::base::files::extension;
use crate::media::analysis::Layout;
use crate::media::animation::Animation;
use crate::media::camera::Camera;
use crate::media::clip::Clip;
use crate::media::microphone::Microphone;
use crate::media::track::Track;
use crate::media::{Sound, Video};
use crate::project::plan::{Content, Voice};
use crate::project::sketch::Medium;
use crate::shader::Entry;

/// The sound pass that plays without being asked for.
pub const USUAL_SOUND: &str = "sound";

/// A device that failed is not tried again on every save.
type Opened<T> = Result<Arc<T>, Diagnostic>;

#[derive(Default)]
pub struct MediaCache {
    tracks: Memo<PathBuf, Same<[u8]>, Arc<dyn Sound>>,
    /// By path and flip.
    videos: Memo<(PathBuf, bool), (SystemTime, u64), Arc<dyn Video>>,
    microphone: Memo<(), (), Opened<Microphone>>,
    cameras: Memo<bool, String, Opened<Camera>>,
}

impl MediaCache {
    pub fn sweep(&mut self) {
        self.tracks.sweep();
        self.videos.sweep();
        self.microphone.sweep();
        self.cameras.sweep();
    }
}

impl Round<'_> {
    /// The sound that plays whether or not a pass reads it.
    pub(super) fn soundtrack(&mut self) -> Result<Option<(Origin, Option<Span>)>, Diagnostic> {
        if let Some(path) = &self.request.audio {
            return Ok(Some((Origin::File(path.clone()), None)));
        }
        if let Some(name) = &self.sketch.settings.audio {
            let span = self.sketch.span_of(name);
            return match self.source("", name.get_ref(), &span)? {
                origin @ (Origin::File(_) | Origin::Synth(_)) => Ok(Some((origin, span))),
                _ => Err(Diagnostic::error(format!("`{name}` is not a sound file or a sound pass")).at(span)),
            };
        }
        let has_synth = self.scan(USUAL_SOUND)?.is_some_and(|pass| pass.entry == Entry::MainSound);
        Ok(has_synth.then(|| (Origin::Synth(USUAL_SOUND.into()), None)))
    }

    /// Loads a sound, and has it played.
    pub(super) fn play(&mut self, origin: &Origin, span: Option<Span>) -> Result<Voice, Diagnostic> {
        let voice = match origin {
            Origin::File(path) => {
                let bytes = self.files.bytes(path).map_err(|fault| fault.at(span.clone()))?;
                let decode = || Track::decode(path, bytes.clone()).map(|track| Arc::new(track) as Arc<dyn Sound>);
                let track = self.media.tracks.get_or_make(path.clone(), Same(bytes.clone()), decode);
                Voice::Recorded(track.map_err(|fault| fault.at(span))?)
            }
            Origin::Synth(name) if self.synth.get_or_insert_with(|| name.clone()) == name => Voice::Synth,
            _ => return Err(Diagnostic::error("a sketch can play only one sound pass").at(span)),
        };
        if !self.voices.contains(&voice) {
            self.voices.push(voice.clone());
        }
        Ok(voice)
    }

    fn voice(&mut self, name: &str, wiring: &Wiring) -> Result<Option<Voice>, Diagnostic> {
        if self.request.microphone && matches!(wiring.origin, Origin::Audio(_)) {
            let opened =
                self.media.microphone.get_or_make((), (), || Ok::<_, Diagnostic>(Microphone::open().map(Arc::new)))?;
            return Ok(self.or_warn(opened).map(|microphone| Voice::Recorded(microphone)));
        }
        let found = match &wiring.origin {
            Origin::Audio(_) => {
                let sounds =
                    self.sketch.media.values().flatten().filter(|path| Medium::of(path) == Some(Medium::Sound));
                let only = <[&PathBuf; 1]>::try_from(sounds.collect::<Vec<_>>()).ok();
                self.soundtrack()?.or(only.map(|[path]| (Origin::File(path.clone()), None)))
            }
            Origin::Stock(file) => self.stock_path(file, wiring).map(|path| (Origin::File(path), wiring.span.clone())),
            origin => Some((origin.clone(), wiring.span.clone())),
        };
        if found.is_none() {
            let advice = match &wiring.origin {
                Origin::Stock(file) => self.missing_stock(file, wiring).notes,
                _ => vec!["put one sound file in the folder, or use --audio FILE or --mic".into()],
            };
            let silent = Diagnostic::warning(format!("`{name}` has no sound source, so it reads as silence"));
            self.warn(Diagnostic { notes: advice, ..silent.at(wiring.span.clone()) });
        }
        found.map(|(origin, span)| self.play(&origin, span)).transpose()
    }

    pub(super) fn audio(&mut self, name: &str, wiring: &Wiring) -> Result<Content, Diagnostic> {
        let layout = if let Origin::Audio(layout) = wiring.origin { layout } else { Layout::Bytes };
        // A sound pass would be listening to itself.
        match if self.is_for_synth { None } else { self.voice(name, wiring)? } {
            Some(voice) => Ok(Content::Audio(voice, layout)),
            None => self.generated(wiring, || layout.pixels(None, 0.0)).map(Content::Pixels),
        }
    }

    /// Nothing for one that reads black, which is then warned about.
    pub(super) fn video(&mut self, name: &str, wiring: &Wiring) -> Result<Option<Arc<dyn Video>>, Diagnostic> {
        let (path, advice) = match (&wiring.origin, &self.request.camera) {
            (Origin::File(path), _) => (Some(path.clone()), Vec::new()),
            (Origin::Stock(file), _) => (self.stock_path(file, wiring), self.missing_stock(file, wiring).notes),
            (_, Some(device)) => {
                let open = || Ok::<_, Diagnostic>(Camera::open(device, wiring.flip).map(Arc::new));
                let opened = self.media.cameras.get_or_make(wiring.flip, device.clone(), open)?;
                return Ok(self.or_warn(opened).map(|camera| camera as Arc<dyn Video>));
            }
            (_, None) => (None, vec!["turn the camera on in the window, or with --camera".into()]),
        };
        let Some(path) = path else {
            let black = Diagnostic::warning(format!("`{name}` has no video source, so it reads black"));
            self.warn(Diagnostic { notes: advice, ..black.at(wiring.span.clone()) });
            return Ok(None);
        };
        let video = self.video_file(&path, wiring.flip).map_err(|fault| fault.at(wiring.span.clone()));
        if self.request.stand_ins { Ok(self.or_warn(video)) } else { video.map(Some) }
    }

    fn video_file(&mut self, path: &Path, flip: bool) -> Result<Arc<dyn Video>, Diagnostic> {
        let stamp = self.files.stamp(path)?;
        self.media.videos.get_or_make((path.into(), flip), stamp, || match &*extension(path) {
            "gif" => Ok(Arc::new(Animation::decode(path, &self.files.bytes(path)?, flip)?) as Arc<dyn Video>),
            _ => Ok(Arc::new(Clip::open(path, flip)?)),
        })
    }

    fn or_warn<T>(&mut self, opened: Result<T, Diagnostic>) -> Option<T> {
        opened.map_err(|fault| self.warn(Diagnostic { severity: Severity::Warning, ..fault })).ok()
    }
}
