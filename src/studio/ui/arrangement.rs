//! Shares the room between the view, the thumbnails and the side panel.
//!
//! The picture has the window's shape, whatever is shown. So the thumbnails go wherever that shape leaves room, and
//! take up the slack that would otherwise be bands around the picture.

use egui::Rect;

const SIDE_WIDTH: f32 = 290.0;
const NARROWEST_STRIP: f32 = 100.0;
const WIDEST_STRIP: f32 = 190.0;
const LOWEST_STRIP: f32 = 84.0;
const TALLEST_STRIP: f32 = 300.0;
/// Someone who is inspecting zooms in, and then has more use for a large view than for a snug one.
const TALLEST_STRIP_WHILE_INSPECTING: f32 = 150.0;
/// The controls get at least this height when they go under the picture.
const LOWEST_CONTROLS: f32 = 160.0;

/// What the side panel holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Controls,
    Inspector,
}

/// Where each part goes. The parts do not overlap, and together they fill the room.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Arrangement {
    pub view: Rect,
    pub strip: Rect,
    pub side: Option<Rect>,
}

impl Arrangement {
    /// `aspect` is the picture's width over its height.
    pub fn new(room: Rect, aspect: f32, side: Option<Side>) -> Self {
        let Some(side) = side else { return Self::without_side(room, aspect, TALLEST_STRIP) };
        let (rest, side_rect) = room.split_left_right_at_x(room.right() - SIDE_WIDTH.min(room.width()));
        let tallest = if side == Side::Inspector { TALLEST_STRIP_WHILE_INSPECTING } else { TALLEST_STRIP };
        let beside = Self { side: Some(side_rect), ..Self::without_side(rest, aspect, tallest) };
        if side == Side::Inspector || room.width() < SIDE_WIDTH + NARROWEST_STRIP {
            return beside;
        }
        let (view, under) = room.split_top_bottom_at_y(room.bottom() - height_under(room, aspect).max(LOWEST_CONTROLS));
        let (strip, side_rect) = under.split_left_right_at_x(under.right() - SIDE_WIDTH);
        beside.or_larger(Self { view, strip, side: Some(side_rect) }, aspect)
    }

    /// Returns whichever arrangement shows the picture larger.
    fn or_larger(self, other: Self, aspect: f32) -> Self {
        let picture_width = |view: Rect| view.width().min(view.height() * aspect);
        if picture_width(other.view) > picture_width(self.view) { other } else { self }
    }

    /// Puts the thumbnails under the picture or beside it, whichever leaves the picture larger.
    fn without_side(room: Rect, aspect: f32, tallest_strip: f32) -> Self {
        let strip_height = height_under(room, aspect).clamp(LOWEST_STRIP, tallest_strip);
        let strip_width = (room.width() - room.height() * aspect).round().clamp(NARROWEST_STRIP, WIDEST_STRIP);
        let (top, bottom) = room.split_top_bottom_at_y(room.bottom() - strip_height.min(room.height()));
        let (left, right) = room.split_left_right_at_x(room.right() - strip_width.min(room.width()));
        Self { view: top, strip: bottom, side: None }.or_larger(Self { view: left, strip: right, side: None }, aspect)
    }
}

/// Returns the height that is left under a picture as wide as `room`.
fn height_under(room: Rect, aspect: f32) -> f32 {
    (room.height() - room.width() / aspect).round()
}

#[cfg(test)]
mod tests {
    use egui::{pos2, vec2};

    use super::*;

    #[test]
    fn the_picture_fills_its_view_on_usual_screens_with_or_without_controls_and_source() {
        let bars = 70.0;
        for window in
            [vec2(900.0, 506.0), vec2(1280.0, 720.0), vec2(1440.0, 900.0), vec2(1920.0, 1080.0), vec2(1024.0, 768.0)]
        {
            let aspect = window.x / window.y;
            let layouts = [(0.0, None), (0.0, Some(Side::Controls)), (0.46, Some(Side::Controls))];
            for (source_share, side) in layouts {
                let room = Rect::from_min_max(pos2((source_share * window.x).round(), bars), window.to_pos2());
                let Arrangement { view, strip, side } = Arrangement::new(room, aspect, side);
                let slack = (view.height() - view.width() / aspect).abs();
                assert!(slack <= 6.0, "{window} leaves {slack} around the picture");
                assert_eq!(view.area() + strip.area() + side.map_or(0.0, |side| side.area()), room.area());
            }
        }
    }
}
