//! The picture's size, which follows the canvas or else the window's size, and the render scale, and nothing else.

use crate::project::plan::Extent;
use crate::studio::ui::Scale;

/// Each of these has half the pixels of the one before.
const AUTOMATIC_SHARES: [f64; 6] = [1.0, 0.7, 0.5, 0.35, 0.25, 0.18];
const WANTED_FPS: f64 = 30.0;
/// Frames are judged over this long, since every change of size disturbs feedback.
const VERDICT_SECS: f64 = 1.0;
/// A frame rate that the display limits hides how much time is to spare, so a larger size is simply tried this often.
const VERDICTS_BEFORE_TRYING_LARGER: u32 = 10;
/// A window with a shorter side than this is rolled up or minimised, and is not followed.
const COLLAPSED_PX: u32 = 16;

/// Works out the picture's size.
pub struct Scaler {
    scale: Scale,
    window_px: [u32; 2],
    pub canvas_px: Option<[u32; 2]>,
    /// This is an index into [`AUTOMATIC_SHARES`].
    level: usize,
    frames_since_verdict: u32,
    secs_since_verdict: f64,
    good_verdicts: u32,
}

impl Scaler {
    pub fn new(scale: Scale, window_px: [u32; 2]) -> Self {
        Self {
            scale,
            window_px,
            canvas_px: None,
            level: 0,
            frames_since_verdict: 0,
            secs_since_verdict: 0.0,
            good_verdicts: 0,
        }
    }

    pub fn scale(&self) -> Scale {
        self.scale
    }

    pub fn set_scale(&mut self, scale: Scale) {
        *self = Self { canvas_px: self.canvas_px, ..Self::new(scale, self.window_px) };
    }

    pub fn set_window_size(&mut self, window_px: [u32; 2]) {
        if window_px.iter().all(|side| *side >= COLLAPSED_PX) {
            self.window_px = window_px;
        }
    }

    pub fn picture_px(&self) -> [u32; 2] {
        let share = match self.scale {
            Scale::Fixed(share) => share,
            Scale::Automatic => AUTOMATIC_SHARES[self.level],
        };
        Extent::Scaled(share).size_px(self.canvas_px.unwrap_or(self.window_px))
    }

    /// Counts a frame that came `secs` after the last.
    pub fn note_frame(&mut self, secs: f64, max_fps: Option<f64>) {
        self.frames_since_verdict += 1;
        self.secs_since_verdict += secs;
        if self.secs_since_verdict >= VERDICT_SECS {
            self.judge(
                f64::from(self.frames_since_verdict) / self.secs_since_verdict,
                max_fps.unwrap_or(f64::INFINITY),
            );
            self.frames_since_verdict = 0;
            self.secs_since_verdict = 0.0;
        }
    }

    fn judge(&mut self, fps: f64, max_fps: f64) {
        let least_fps = 0.9 * WANTED_FPS.min(max_fps);
        let is_good = fps >= (2.0 * least_fps).min(0.9 * max_fps);
        self.good_verdicts = if is_good { self.good_verdicts + 1 } else { 0 };
        if fps < least_fps {
            let halvings = (least_fps / fps).log2().ceil() as usize;
            self.level = (self.level + halvings).min(AUTOMATIC_SHARES.len() - 1);
        } else if self.good_verdicts >= VERDICTS_BEFORE_TRYING_LARGER || fps > 2.5 * least_fps {
            self.level = self.level.saturating_sub(1);
            self.good_verdicts = 0;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_automatic_scale_settles_where_frames_are_quick_enough_and_recovers() {
        let mut scaler = Scaler::new(Scale::Automatic, [1000, 1000]);
        let mut settle = |secs_at_full_size: f64| {
            for _ in 0..3000 {
                let share = f64::from(scaler.picture_px()[0]) / 1000.0;
                scaler.note_frame((secs_at_full_size * share * share).max(1.0 / 60.0), None);
            }
            scaler.picture_px()[0]
        };
        assert_eq!(settle(0.1), 500);
        assert_eq!(settle(0.005), 1000);
    }

    #[test]
    fn a_collapsed_window_is_not_followed() {
        let mut scaler = Scaler::new(Scale::Fixed(0.5), [640, 360]);
        scaler.set_window_size([640, 0]);
        assert_eq!(scaler.picture_px(), [320, 180]);
    }
}
