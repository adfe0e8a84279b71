//! Shows each of the product's effects on the user's own picture, for the gallery.
//!
//! Each is a small player of its own that reads a copy of the picture, so looking changes nothing in the sketch.

use std::sync::mpsc;
use std::time::{Duration, Instant};

use crate::project::load::{Request, Role};
use crate::project::sketch::settings::Format;
use crate::project::sketch::{Place, presets};
use crate::runtime::build::{BuiltSketch, SketchBuilder, SketchOpener};
use crate::runtime::input::Action;
use crate::runtime::inspect::PlaneRef;
use crate::runtime::live::Live;
use crate::runtime::player::{Playback, Player};
use crate::runtime::render::{Blit, Gpu, Plane, Texture, TextureDesc};
use crate::shader::names::CHANNELS;
use crate::studio::set::fit;
use crate::studio::ui::EffectPreview;

/// A preview fits in this, which is twice a card's size. A software driver gets half of each side.
const ROOM_PX: [u32; 2] = [448, 252];
const MOST_FPS: f64 = 30.0;

/// One effect that has been compiled.
struct Preview {
    name: &'static str,
    sketch: BuiltSketch,
    /// There is a player only while the gallery shows effects.
    player: Option<Player>,
}

/// The previews. Nothing is compiled until they are first wanted.
#[derive(Default)]
pub struct EffectPreviews {
    pub are_wanted: bool,
    pub has_news: bool,
    arrivals: Option<mpsc::Receiver<(&'static str, BuiltSketch)>>,
    previews: Vec<Preview>,
    /// This is the sketch's picture, small and with its top row first.
    sample: Option<Texture>,
    next_frame_at: Option<Instant>,
}

impl EffectPreviews {
    /// Lists the previews that have a picture.
    pub fn shown(&self) -> Vec<EffectPreview> {
        let shown = |preview: &Preview| {
            Some(EffectPreview { name: preview.name, size_px: preview.player.as_ref()?.playback.picture_px() })
        };
        self.previews.iter().filter_map(shown).collect()
    }

    pub fn plane(&self, plane: &PlaneRef) -> Option<Plane> {
        let preview = self.previews.iter().find(|preview| *plane == EffectPreview::plane(preview.name))?;
        Some(preview.player.as_ref()?.stored_texture(None).ok()?.plane(0, 0))
    }

    /// Draws the next frame of each preview if that is due. Returns how soon to call again.
    pub fn advance(&mut self, live: &Live, now: Instant) -> Option<Duration> {
        if !self.are_wanted {
            self.stop();
            return None;
        }
        let fps = live.max_fps().map_or(MOST_FPS, |max_fps| max_fps.min(MOST_FPS));
        if let Some(wait) = self.next_frame_at.and_then(|due| due.checked_duration_since(now)) {
            return Some(wait);
        }
        let period = Duration::from_secs_f64(1.0 / fps);
        self.next_frame_at = Some(now + period);
        let gpu = live.playback().gpu();
        // One arrives in a turn, since a software driver stalls at each one's first draw.
        if let Ok((name, sketch)) = self.arrivals.get_or_insert_with(|| compile_all(gpu.clone())).try_recv() {
            self.previews.push(Preview { name, sketch, player: None });
        }
        if let Some(picture) = live.playback().whole_picture() {
            self.take_sample(gpu, &picture.plane(0, 0).flattened(gpu));
        }
        if let Some(sample) = &self.sample {
            // The card of an effect that this device cannot draw keeps its photograph.
            self.previews.retain_mut(|preview| preview.step(gpu, sample, fps).is_some());
            self.has_news = true;
        }
        Some(period)
    }

    fn stop(&mut self) {
        self.sample = None;
        for preview in &mut self.previews {
            preview.player = None;
        }
    }

    fn take_sample(&mut self, gpu: &Gpu, picture: &Plane) {
        let room_px = if gpu.is_software() { ROOM_PX.map(|side| side / 2) } else { ROOM_PX };
        let [_, _, width, height] = fit(picture.size_px(), room_px);
        let desc = TextureDesc::flat([width, height], Format::Rgba8);
        if self.sample.as_ref().is_some_and(|sample| sample.desc != desc) {
            self.stop();
        }
        let sample = self.sample.get_or_insert_with(|| Texture::new(gpu, "sample", desc));
        gpu.submit("sample", |encoder| Blit::ShowShrunk.draw(gpu, encoder, &picture.view(), &sample.plane(0, 0)));
    }
}

impl Preview {
    fn step(&mut self, gpu: &Gpu, sample: &Texture, fps: f64) -> Option<()> {
        if self.player.is_none() {
            let mut playback = Playback::new(gpu.clone(), sample.plane(0, 0).size_px(), None);
            playback.set_outside_textures([(CHANNELS[0].to_owned(), sample.raw.clone())].into());
            let mut player = Player::playing(playback, self.sketch.clone()).ok()?;
            player.restart(0.0, fps).ok()?;
            self.player = Some(player);
        }
        let player = self.player.as_mut()?;
        // An effect that answers the pointer would show nothing without one, so it is given a figure of eight.
        let turn = 1.6 * player.time_secs();
        player.input(Action::Move([0.5 + 0.32 * turn.sin(), 0.5 + 0.25 * (2.0 * turn).sin()]));
        player.step().ok()
    }
}

/// Compiles the effects one after another, on a thread of their own.
fn compile_all(gpu: Gpu) -> mpsc::Receiver<(&'static str, BuiltSketch)> {
    let (sender, arrivals) = mpsc::channel();
    std::thread::spawn(move || {
        let builder = SketchBuilder::new(gpu);
        for name in presets::all().filter(|preset| preset.is_effect()).map(presets::Preset::name) {
            let request = Request { role: Role::Effect { hears: None }, ..Request::new(Place::Preset(name.into())) };
            let opened = SketchOpener::default().open(&request);
            if let Ok(sketch) = opened.and_then(|opened| builder.build_exactly(opened)) {
                _ = sender.send((name, sketch));
            }
        }
    });
    arrivals
}
