//! Shares the window between the view, the code, the thumbnails and the dock.
//!
//! The picture's shape is given, and no panel changes it. So each way to place the panels is tried, the one that leaves
//! the picture largest wins, and the panels take up the slack that would otherwise be bands around it.

use egui::{Rect, pos2};

use super::layout::CodePlace;

/// This much of the window's background shows between two panels.
pub const GAP: f32 = 6.0;

/// The code has this share of the window's width until the user drags it.
const CODE_SHARE: f32 = 0.42;
const NARROWEST_CODE: f32 = 280.0;
/// This is about 90 columns. Further room goes to the picture.
const WIDEST_USUAL_CODE: f32 = 760.0;

/// These are the widths of one column of the dock.
pub const NARROWEST_COLUMN: f32 = 284.0;
const USUAL_COLUMN: f32 = 296.0;
const WIDEST_COLUMN: f32 = 360.0;
/// The dock gets at least this height when it goes under the picture.
const LOWEST_DOCK: f32 = 170.0;

const NARROWEST_STRIP: f32 = 96.0;
const WIDEST_STRIP: f32 = 210.0;
const LOWEST_STRIP: f32 = 86.0;
/// The thumbnails go under the dock only if that leaves it this height.
const LOWEST_DOCK_OVER_STRIP: f32 = 300.0;

/// What there is to place.
#[derive(Clone, Copy, Debug)]
pub struct Contents {
    /// This is the picture's width over its height.
    pub aspect: f32,
    pub code: CodePlace,
    pub code_share: Option<f32>,
    /// The dock holds this many sections.
    pub sections: usize,
}

/// Where each part goes. No two parts overlap.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Arrangement {
    /// With the code over the picture, this is the part of it that only the code covers.
    pub view: Rect,
    pub code: Option<Rect>,
    pub strip: Rect,
    pub dock: Option<Rect>,
}

impl Arrangement {
    /// `room` is what lies between the header and the transport.
    pub fn new(room: Rect, contents: Contents) -> Self {
        match contents.code {
            CodePlace::Hidden => Self::around_picture(room, contents),
            CodePlace::Beside => {
                let (code, rest) = cut_right(room, room.width() - code_width(room, contents) - GAP);
                Self { code: Some(code), ..Self::around_picture(rest, contents) }
            }
            CodePlace::Over => {
                let (view, column) = cut_right(room, NARROWEST_COLUMN);
                let (dock, strip) = cut_bottom(column, LOWEST_STRIP);
                Self { view, code: Some(view), strip, dock: (contents.sections > 0).then_some(dock) }
            }
        }
    }

    fn around_picture(room: Rect, Contents { aspect, sections, .. }: Contents) -> Self {
        if sections == 0 {
            return Self::with_strip(room, aspect);
        }
        let mut best = Self::dock_beside(room, aspect, sections);
        for other in [Self::dock_over_strip(room, aspect, sections), Self::dock_under(room, aspect, sections)] {
            best = other.map_or(best, |other| best.or_larger(other, aspect));
        }
        best
    }

    /// Returns `other` only if it shows the picture larger by more than rounding.
    fn or_larger(self, other: Self, aspect: f32) -> Self {
        let picture_width = |view: Rect| view.width().min(view.height() * aspect);
        if picture_width(other.view) > picture_width(self.view) + 2.0 { other } else { self }
    }

    /// Puts the thumbnails under the picture or beside it.
    fn with_strip(room: Rect, aspect: f32) -> Self {
        let of = |(view, strip)| Self { view, strip, code: None, dock: None };
        let under = cut_bottom(room, slack_under(room, aspect).max(LOWEST_STRIP));
        let beside = cut_right(room, slack_beside(room, aspect).clamp(NARROWEST_STRIP, WIDEST_STRIP));
        of(under).or_larger(of(beside), aspect)
    }

    fn dock_beside(room: Rect, aspect: f32, sections: usize) -> Self {
        let slack = slack_beside(room, aspect) - NARROWEST_STRIP - GAP;
        let (rest, dock) = cut_right(room, dock_width(slack, sections));
        Self { dock: Some(dock), ..Self::with_strip(rest, aspect) }
    }

    /// Puts the dock and the thumbnails in one column, which suits a tall picture.
    fn dock_over_strip(room: Rect, aspect: f32, sections: usize) -> Option<Self> {
        let (view, column) = cut_right(room, dock_width(slack_beside(room, aspect), sections));
        let (dock, strip) = cut_bottom(column, LOWEST_STRIP + 14.0);
        (dock.height() >= LOWEST_DOCK_OVER_STRIP).then_some(Self { view, code: None, strip, dock: Some(dock) })
    }

    /// Puts the thumbnails and the dock in one row, which suits a wide picture in a narrow room.
    fn dock_under(room: Rect, aspect: f32, sections: usize) -> Option<Self> {
        let spare = room.width() - NARROWEST_STRIP - GAP;
        let (view, row) = cut_bottom(room, slack_under(room, aspect).max(LOWEST_DOCK));
        let (strip, dock) = cut_right(row, dock_width(spare, sections).min(spare));
        (spare >= NARROWEST_COLUMN).then_some(Self { view, code: None, strip, dock: Some(dock) })
    }
}

/// A tall picture leaves more for the code. The dock has no say, so that opening a tool does not move the text.
fn code_width(room: Rect, contents: Contents) -> f32 {
    let left_over = slack_beside(room, contents.aspect) - USUAL_COLUMN - GAP;
    let usual = (CODE_SHARE * room.width()).max(left_over).min(WIDEST_USUAL_CODE);
    let wanted = contents.code_share.map_or(usual, |share| share * room.width());
    let widest = room.width() - NARROWEST_COLUMN - NARROWEST_STRIP - 2.0 * GAP;
    wanted.min(widest).max(NARROWEST_CODE.min(room.width() / 2.0)).round()
}

/// Returns how many of the dock's columns fit in `width`.
pub fn columns_in(width: f32, sections: usize) -> usize {
    (((width + GAP) / (NARROWEST_COLUMN + GAP)) as usize).clamp(1, sections.max(1))
}

/// Returns the width of a dock that uses as much of `slack` as it has a use for.
fn dock_width(slack: f32, sections: usize) -> f32 {
    let columns = columns_in(slack, sections) as f32;
    slack.clamp(USUAL_COLUMN, columns * (WIDEST_COLUMN + GAP) - GAP)
}

/// Returns the height that is left for a panel under a picture as wide as `room`.
fn slack_under(room: Rect, aspect: f32) -> f32 {
    (room.height() - room.width() / aspect).round() - GAP
}

/// Returns the width that is left for a panel beside a picture as tall as `room`.
fn slack_beside(room: Rect, aspect: f32) -> f32 {
    (room.width() - room.height() * aspect).round() - GAP
}

/// Returns what is left of `room`, and a panel of `width` at its right.
fn cut_right(room: Rect, width: f32) -> (Rect, Rect) {
    let edge = (room.right() - width.max(0.0)).max(room.left());
    (room.with_max_x((edge - GAP).max(room.left())), room.with_min_x(edge))
}

/// Returns what is left of `room`, and a panel of `height` at its bottom.
fn cut_bottom(room: Rect, height: f32) -> (Rect, Rect) {
    let edge = (room.bottom() - height).max(room.top());
    (room.with_max_y((edge - GAP).max(room.top())), room.with_min_y(edge))
}

/// Returns the header, the room between the bars, and the transport.
pub fn bars(window: Rect, header_height: f32, transport_height: f32) -> [Rect; 3] {
    let top = (window.top() + header_height).min(window.bottom());
    let bottom = (window.bottom() - transport_height).max(top);
    let margin = GAP.min(window.width() / 2.0);
    let room = Rect::from_min_max(pos2(window.left() + margin, top), pos2(window.right() - margin, bottom));
    [window.with_max_y(top), room, window.with_min_y(bottom)]
}

#[cfg(test)]
mod tests {
    use egui::{Pos2, Vec2, vec2};

    use super::*;

    const WINDOWS: [Vec2; 7] = [
        vec2(700.0, 480.0),
        vec2(700.0, 1000.0),
        vec2(1024.0, 768.0),
        vec2(1280.0, 720.0),
        vec2(1440.0, 900.0),
        vec2(1920.0, 1080.0),
        vec2(3840.0, 2160.0),
    ];

    fn room(window: Vec2) -> Rect {
        bars(Rect::from_min_size(Pos2::ZERO, window), 40.0, 40.0)[1]
    }

    #[test]
    fn every_part_has_room_of_its_own_in_every_window() {
        for window in WINDOWS {
            for aspect in [window.x / window.y, 9.0 / 16.0, 1.0, 2.39] {
                for code in [CodePlace::Hidden, CodePlace::Beside, CodePlace::Over] {
                    for (sections, code_share) in [(0, None), (1, None), (2, Some(0.05)), (4, Some(0.95))] {
                        assert_fits(room(window), Contents { aspect, code, code_share, sections });
                    }
                }
            }
        }
    }

    fn assert_fits(room: Rect, contents: Contents) {
        let Arrangement { view, code, strip, dock } = Arrangement::new(room, contents);
        let case = format!("{contents:?} in {room:?}");
        assert!(view.size().min_elem() >= 70.0, "{case}");
        assert!(strip.width() >= NARROWEST_STRIP && strip.height() >= LOWEST_STRIP, "{case}");
        assert_eq!(dock.is_some(), contents.sections > 0);
        assert!(dock.is_none_or(|dock| dock.width() >= NARROWEST_COLUMN && dock.height() >= LOWEST_DOCK), "{case}");
        assert!(code.is_none_or(|code| code.width() >= NARROWEST_CODE), "{case}");
        let beside = if contents.code == CodePlace::Over { None } else { code };
        let parts: Vec<Rect> = [Some(view), Some(strip), dock, beside].into_iter().flatten().collect();
        for (index, part) in parts.iter().enumerate() {
            assert!(room.contains_rect(*part), "{case}");
            assert!(!parts[..index].iter().any(|other| other.intersects(*part)), "{case}");
        }
    }

    #[test]
    fn beside_the_code_the_picture_has_no_bands_and_a_third_of_the_window_with_every_tool_open() {
        for window in [vec2(1280.0, 720.0), vec2(1440.0, 900.0), vec2(1920.0, 1080.0)] {
            for sections in 0..4 {
                let aspect = window.x / window.y;
                let contents = Contents { aspect, code: CodePlace::Beside, code_share: None, sections };
                let view = Arrangement::new(room(window), contents).view;
                assert!((view.height() - view.width() / aspect).abs() <= 1.0, "{view:?} in {window}");
                assert!(view.area() > 0.32 * window.x * window.y, "{view:?} in {window}");
            }
        }
    }
}
