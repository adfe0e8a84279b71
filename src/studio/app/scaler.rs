//! The render scale, and its automatic setting.

use crate::studio::ui::Scale;

/// Each halves the pixels of the one before.
const AUTOMATIC_SHARES: [f64; 6] = [1.0, 0.7, 0.5, 0.35, 0.25, 0.18];
const WANTED_FPS: f64 = 30.0;
/// Frames are judged over this long, since every change of size disturbs feedback.
const VERDICT_SECS: f64 = 1.0;
/// A frame rate that the display limits hides how much time is to spare, so a larger size is simply tried this often.
const VERDICTS_BEFORE_TRYING_LARGER: u32 = 10;

pub struct Scaler {
    pub setting: Scale,
    level: usize,
    /// Frames and seconds since the last verdict.
    counted: (f64, f64),
    good_verdicts: u32,
}

impl Scaler {
    pub fn new(setting: Scale) -> Self {
        Self { setting, level: 0, counted: (0.0, 0.0), good_verdicts: 0 }
    }

    pub fn apply(&self, room_px: [u32; 2]) -> [u32; 2] {
        let share = if let Scale::Fixed(share) = self.setting { share } else { AUTOMATIC_SHARES[self.level] };
        crate::project::plan::Extent::Scaled(share).size_px(room_px)
    }

    pub fn note_frame(&mut self, secs: f64, max_fps: Option<f64>) {
        self.counted = (self.counted.0 + 1.0, self.counted.1 + secs);
        if self.counted.1 < VERDICT_SECS {
            return;
        }
        let ((frames, secs), cap) = (std::mem::take(&mut self.counted), max_fps.unwrap_or(f64::INFINITY));
        let (fps, wanted) = (frames / secs, WANTED_FPS.min(cap) * 0.9);
        self.good_verdicts = if fps >= (2.0 * wanted).min(0.9 * cap) { self.good_verdicts + 1 } else { 0 };
        if fps < wanted {
            self.level = (self.level + (wanted / fps).log2().ceil() as usize).min(AUTOMATIC_SHARES.len() - 1);
        } else if self.good_verdicts >= VERDICTS_BEFORE_TRYING_LARGER || fps > 2.5 * wanted {
            (self.level, self.good_verdicts) = (self.level.saturating_sub(1), 0);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_automatic_scale_settles_where_frames_are_quick_enough_and_recovers() {
        let mut scaler = Scaler::new(Scale::Automatic);
        let mut run = |secs_at_full_size: f64| {
            for _ in 0..3000 {
                let share = f64::from(scaler.apply([1000, 1000])[0]) / 1000.0;
                scaler.note_frame((secs_at_full_size * share * share).max(1.0 / 60.0), None);
            }
            scaler.apply([1000, 1000])[0]
        };
        assert_eq!((run(0.1), run(0.005)), (500, 1000));
    }
}
