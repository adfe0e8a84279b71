//! The pointer's fading trail, as discs. Points are laid by distance, so the mouse's report rate does not show.

use std::collections::VecDeque;

use crate::project::sketch::settings::{Ease, TrailSettings};

/// This speed, in shorter sides a second, gives a point its full force.
const FULL_FORCE_SPEED: f64 = 1.0;
/// A pointer that reports nothing is at rest, so a move after a long silence happened at its end.
const LONGEST_MOVE_SECS: f64 = 0.1;
const GROWING_SHARE: f64 = 0.3;
const MAX_POINTS: usize = 100_000;

/// A disc is one point of the trail, as it is drawn at some moment.
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Disc {
    /// Each axis runs from 0 to 1.
    pub centre: [f32; 2],
    /// This is a share of the shorter side.
    pub radius: f32,
    pub intensity: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Point {
    at: [f64; 2],
    born_secs: f64,
    force: f64,
}

/// The pen is where the stroke in progress has got to.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Pen {
    at: [f64; 2],
    time_secs: f64,
    last_point: Point,
    /// The path has been this long since that point.
    travelled: f64,
}

/// The trail is the points that the pointer has laid and that have not yet faded.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Trail {
    points: VecDeque<Point>,
    pen: Option<Pen>,
}

impl Trail {
    pub fn heap_bytes(&self) -> usize {
        self.points.len() * size_of::<Point>()
    }

    pub fn lift(&mut self) {
        self.pen = None;
    }

    pub fn move_to(&mut self, to: [f64; 2], time_secs: f64, settings: &TrailSettings, aspect: f64) {
        let Some(mut pen) = self.pen else {
            let first = Point { at: to, born_secs: time_secs, force: settings.min_force.0 };
            self.lay(first);
            self.pen = Some(Pen { at: to, time_secs, last_point: first, travelled: 0.0 });
            return;
        };
        let length = ((to[0] - pen.at[0]) * aspect.max(1.0)).hypot((to[1] - pen.at[1]) / aspect.min(1.0));
        let spacing = 0.5 * settings.radius.0 / settings.interpolate.0;
        let mut along = (spacing - pen.travelled).max(0.0);
        while along <= length && length > 0.0 {
            let share = along / length;
            let duration = time_secs - pen.time_secs;
            let born_secs = time_secs - duration.min(LONGEST_MOVE_SECS) * (1.0 - share);
            let speed = spacing / (born_secs - pen.last_point.born_secs).max(1e-9);
            let force = (speed / FULL_FORCE_SPEED).clamp(settings.min_force.0, 1.0);
            pen.last_point = Point {
                at: [0, 1].map(|axis| pen.at[axis] + share * (to[axis] - pen.at[axis])),
                born_secs,
                force: force + settings.smoothing.0 * (pen.last_point.force - force),
            };
            self.lay(pen.last_point);
            along += spacing;
        }
        self.pen = Some(Pen { at: to, time_secs, travelled: length - (along - spacing), ..pen });
    }

    fn lay(&mut self, point: Point) {
        if self.points.len() == MAX_POINTS {
            self.points.pop_front();
        }
        self.points.push_back(point);
    }

    /// Returns the discs with the oldest first, and forgets the points that have faded.
    pub fn discs(&mut self, now_secs: f64, settings: &TrailSettings) -> Vec<Disc> {
        let age = |point: &Point| (now_secs - point.born_secs) / settings.max_age.0;
        while self.points.pop_front_if(|point| age(point) >= 1.0).is_some() {}
        let disc = |point: &Point| {
            let age = age(point).clamp(0.0, 1.0);
            let life = (age / GROWING_SHARE).min((1.0 - age) / (1.0 - GROWING_SHARE));
            let envelope = match settings.ease {
                Ease::Linear => life,
                Ease::Cubic => 1.0 - (1.0 - life).powi(3),
                Ease::Circular => (1.0 - (1.0 - life).powi(2)).sqrt(),
            };
            let radius = settings.radius.0 * point.force * envelope;
            Disc {
                centre: point.at.map(|axis| axis as f32),
                radius: radius as f32,
                intensity: settings.intensity.0 as f32,
            }
        };
        self.points.iter().map(disc).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stroke(reports_per_sec: u32) -> Vec<Disc> {
        let mut trail = Trail::default();
        let settings = TrailSettings::default();
        for report in 0..=reports_per_sec * 2 / 5 {
            let time_secs = f64::from(report) / f64::from(reports_per_sec);
            trail.move_to([0.1 + 0.77 * time_secs, 0.5], time_secs, &settings, 1.0);
        }
        trail.discs(0.5, &settings)
    }

    #[test]
    fn the_report_rate_does_not_show() {
        let slow = stroke(125);
        let fast = stroke(8000);
        assert_eq!((slow.len(), fast.len()), (21, 21));
        for (a, b) in slow.iter().zip(&fast) {
            assert!((a.centre[0] - b.centre[0]).abs() < 1e-5 && (a.radius - b.radius).abs() < 1e-5, "{a:?} {b:?}");
        }
    }

    #[test]
    fn a_point_peaks_at_three_tenths_of_its_life() {
        let mut trail = Trail::default();
        let settings = TrailSettings::default();
        trail.move_to([0.5; 2], 0.0, &settings, 1.0);
        assert!((trail.discs(0.225, &settings)[0].radius - 0.06 * 0.6).abs() < 1e-6);
        assert!((trail.discs(0.4875, &settings)[0].radius - 0.06 * 0.6 * 0.875).abs() < 1e-6);
        assert_eq!(trail.discs(0.75, &settings), []);
    }
}
