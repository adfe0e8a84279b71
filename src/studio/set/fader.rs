//! How much of each sketch is in the output. It is told the time, and knows nothing of pictures.

use std::time::{Duration, Instant};

/// A sketch that is fading out is let go below this level, which is less than a screen can show.
const FAINTEST: f32 = 1.0 / 1024.0;

/// One sketch's share of the output.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layer {
    pub id: u64,
    pub level: f32,
}

/// A fade that is under way.
struct Fade {
    from: Vec<Layer>,
    began: Instant,
    length: Duration,
}

/// The levels always add up to 1, and a fade that interrupts another starts from what is on screen.
#[derive(Default)]
pub struct Fader {
    on_air: Option<u64>,
    layers: Vec<Layer>,
    fade: Option<Fade>,
}

impl Fader {
    /// Returns the sketch that is on air, or is being faded to.
    pub fn on_air(&self) -> Option<u64> {
        self.on_air
    }

    pub fn layers(&self) -> &[Layer] {
        &self.layers
    }

    pub fn level(&self, id: u64) -> Option<f32> {
        self.layers.iter().find(|layer| layer.id == id).map(|layer| layer.level)
    }

    pub fn is_fading(&self) -> bool {
        self.fade.is_some()
    }

    /// The first sketch has nothing to fade from, and is cut to.
    pub fn go_to(&mut self, id: u64, length: Duration, now: Instant) {
        self.advance(now);
        let has_something_else = self.layers.iter().any(|layer| layer.id != id);
        self.fade = has_something_else.then(|| Fade { from: self.layers.clone(), began: now, length });
        self.on_air = Some(id);
        self.advance(now);
    }

    pub fn advance(&mut self, now: Instant) {
        let Some(on_air) = self.on_air else { return };
        self.fade.take_if(|fade| now >= fade.began + fade.length);
        self.layers.clear();
        if let Some(fade) = &self.fade {
            let left = 1.0 - (now - fade.began).div_duration_f32(fade.length);
            for layer in fade.from.iter().filter(|layer| layer.id != on_air && layer.level > FAINTEST) {
                self.layers.push(Layer { level: layer.level * left, ..*layer });
            }
        }
        let others: f32 = self.layers.iter().map(|layer| layer.level).sum();
        self.layers.push(Layer { id: on_air, level: 1.0 - others });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fade_that_is_interrupted_goes_on_from_what_is_on_screen() {
        let start = Instant::now();
        let after = |secs| start + Duration::from_secs(secs);
        let levels = |fader: &Fader| [0, 1, 2].map(|id| fader.level(id));
        let mut fader = Fader::default();
        fader.go_to(0, Duration::from_secs(4), start);
        assert_eq!(levels(&fader), [Some(1.0), None, None]);
        fader.go_to(1, Duration::from_secs(4), start);
        fader.go_to(2, Duration::from_secs(2), after(1));
        assert_eq!(levels(&fader), [Some(0.75), Some(0.25), Some(0.0)]);
        fader.advance(after(2));
        assert_eq!(levels(&fader), [Some(0.375), Some(0.125), Some(0.5)]);
        fader.go_to(1, Duration::ZERO, after(2));
        assert_eq!((levels(&fader), fader.is_fading()), ([None, Some(1.0), None], false));
    }
}
