//! Line icons and the product's mark. They are drawn, not loaded, so they are sharp at any scale.

use egui::emath::GuiRounding;
use egui::{Color32, CornerRadius, Pos2, Rect, Response, Role, Sense, Stroke, StrokeKind, Ui, WidgetInfo, vec2};

use super::theme;

const SIDE: f32 = 16.0;
const BUTTON_SIDE: f32 = 28.0;
const TEXT_GAP: f32 = 6.0;

/// A picture that stands for a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Icon {
    Picture,
    Beside,
    Over,
    Sliders,
    Loupe,
    Layers,
    Graph,
    Grid,
    Search,
    Export,
    Down,
    Right,
    Speaker,
    Microphone,
    Camera,
    Note,
    Warning,
}

/// One stroke of an icon, on a grid of 16 by 16.
enum Mark {
    Line(&'static [[f32; 2]]),
    /// This has its left, top, right and bottom.
    Frame([f32; 4]),
    /// This has its centre and its radius.
    Ring([f32; 3]),
    Dot([f32; 3]),
}

impl Icon {
    fn marks(self) -> &'static [Mark] {
        use Mark::{Dot, Frame, Line, Ring};
        const WINDOW: Mark = Frame([1.0, 2.5, 15.0, 13.5]);
        match self {
            Self::Picture => &[WINDOW, Line(&[[3.5, 11.0], [6.5, 7.0], [9.0, 10.0], [10.5, 8.5], [12.5, 11.0]])],
            Self::Beside => &[
                WINDOW,
                Line(&[[8.0, 2.5], [8.0, 13.5]]),
                Line(&[[3.0, 6.0], [6.0, 6.0]]),
                Line(&[[3.0, 9.0], [5.0, 9.0]]),
            ],
            Self::Over => &[
                WINDOW,
                Line(&[[3.5, 5.5], [9.0, 5.5]]),
                Line(&[[5.5, 8.0], [12.5, 8.0]]),
                Line(&[[3.5, 10.5], [7.0, 10.5]]),
            ],
            Self::Sliders => &[
                Line(&[[1.5, 4.5], [14.5, 4.5]]),
                Line(&[[1.5, 11.5], [14.5, 11.5]]),
                Dot([10.5, 4.5, 2.4]),
                Dot([5.5, 11.5, 2.4]),
            ],
            Self::Loupe => &[
                Ring([8.0, 8.0, 4.8]),
                Line(&[[8.0, 0.5], [8.0, 5.0]]),
                Line(&[[8.0, 11.0], [8.0, 15.5]]),
                Line(&[[0.5, 8.0], [5.0, 8.0]]),
                Line(&[[11.0, 8.0], [15.5, 8.0]]),
            ],
            Self::Layers => &[
                Line(&[[8.0, 2.0], [14.5, 5.8], [8.0, 9.6], [1.5, 5.8], [8.0, 2.0]]),
                Line(&[[1.5, 10.0], [8.0, 13.8], [14.5, 10.0]]),
            ],
            Self::Graph => &[
                Ring([3.0, 3.8, 2.0]),
                Ring([3.0, 12.2, 2.0]),
                Ring([13.0, 8.0, 2.0]),
                Line(&[[5.0, 4.5], [11.0, 7.3]]),
                Line(&[[5.0, 11.5], [11.0, 8.7]]),
            ],
            Self::Grid => &[
                Frame([2.0, 2.0, 7.0, 7.0]),
                Frame([9.5, 2.0, 14.5, 7.0]),
                Frame([2.0, 9.5, 7.0, 14.5]),
                Frame([9.5, 9.5, 14.5, 14.5]),
            ],
            Self::Search => &[Ring([7.0, 7.0, 4.5]), Line(&[[10.4, 10.4], [14.0, 14.0]])],
            Self::Export => &[
                Line(&[[8.0, 10.5], [8.0, 2.0]]),
                Line(&[[4.8, 5.0], [8.0, 1.8], [11.2, 5.0]]),
                Line(&[[2.5, 9.5], [2.5, 13.5], [13.5, 13.5], [13.5, 9.5]]),
            ],
            Self::Down => &[Line(&[[4.5, 6.5], [8.0, 10.0], [11.5, 6.5]])],
            Self::Right => &[Line(&[[6.5, 4.5], [10.0, 8.0], [6.5, 11.5]])],
            Self::Speaker => &[
                Line(&[[2.0, 6.0], [5.0, 6.0], [8.5, 3.0], [8.5, 13.0], [5.0, 10.0], [2.0, 10.0], [2.0, 6.0]]),
                Line(&[[11.5, 5.0], [12.8, 7.0], [12.8, 9.0], [11.5, 11.0]]),
            ],
            Self::Microphone => &[
                Frame([6.0, 1.5, 10.0, 9.0]),
                Line(&[[3.5, 7.5], [4.2, 10.3], [8.0, 12.0], [11.8, 10.3], [12.5, 7.5]]),
                Line(&[[8.0, 12.0], [8.0, 15.0]]),
            ],
            Self::Camera => {
                &[Frame([1.0, 4.0, 10.5, 12.0]), Line(&[[10.5, 7.0], [14.5, 4.8], [14.5, 11.2], [10.5, 9.0]])]
            }
            Self::Note => &[Ring([8.0, 8.0, 6.0]), Line(&[[8.0, 7.3], [8.0, 11.3]]), Dot([8.0, 5.2, 0.9])],
            Self::Warning => &[
                Line(&[[8.0, 2.0], [14.5, 13.5], [1.5, 13.5], [8.0, 2.0]]),
                Line(&[[8.0, 6.0], [8.0, 9.6]]),
                Dot([8.0, 11.4, 0.8]),
            ],
        }
    }
}

pub fn paint(ui: &Ui, icon: Icon, centre: Pos2, color: Color32) {
    let origin = (centre - vec2(SIDE, SIDE) / 2.0).round_to_pixels(ui.pixels_per_point());
    let at = |x: f32, y: f32| origin + vec2(x, y);
    let stroke = Stroke::new(1.25, color);
    let painter = ui.painter();
    for mark in icon.marks() {
        match *mark {
            Mark::Line(points) => painter.line(points.iter().map(|[x, y]| at(*x, *y)).collect(), stroke),
            Mark::Frame([left, top, right, bottom]) => {
                painter.rect_stroke(Rect::from_min_max(at(left, top), at(right, bottom)), 2, stroke, StrokeKind::Middle)
            }
            Mark::Ring([x, y, radius]) => painter.circle_stroke(at(x, y), radius, stroke),
            Mark::Dot([x, y, radius]) => painter.circle_filled(at(x, y), radius, color),
        };
    }
}

/// Paints the product's mark in the square `rect`: three runs of paint, and a last drop that is a pixel.
pub fn paint_mark(ui: &Ui, rect: Rect) {
    let unit = rect.width() / 20.0;
    let part =
        |x: f32, y: f32, height: f32| Rect::from_min_size(rect.min + unit * vec2(x, y), unit * vec2(5.0, height));
    let tip = (2.5 * unit).ceil() as u8;
    let rounding = CornerRadius { sw: tip, se: tip, ..CornerRadius::ZERO };
    for ((x, height), color) in [(1.0, 16.0), (7.0, 11.0), (13.0, 8.0)].into_iter().zip(theme::PAINT) {
        ui.painter().rect_filled(part(x, 1.0, height), rounding, color);
    }
    ui.painter().rect_filled(part(7.0, 14.0, 5.0), 0, theme::ACCENT);
}

/// A button with an icon, and with words beside that if there is room. It takes no keyboard focus, so Space still plays.
pub struct IconButton<'a> {
    icon: Icon,
    /// A screen reader says this.
    label: &'a str,
    text: &'a str,
    is_on: Option<bool>,
    color: Option<Color32>,
    fill: Option<Color32>,
}

impl<'a> IconButton<'a> {
    pub fn new(icon: Icon, label: &'a str) -> Self {
        Self { icon, label, text: "", is_on: None, color: None, fill: None }
    }

    pub fn text(self, text: &'a str) -> Self {
        Self { text, ..self }
    }

    /// Makes the button a switch, which stays lit while it is on.
    pub fn on(self, is_on: bool) -> Self {
        Self { is_on: Some(is_on), ..self }
    }

    pub fn color(self, color: Color32) -> Self {
        Self { color: Some(color), ..self }
    }

    pub fn fill(self, fill: Color32) -> Self {
        Self { fill: Some(fill), ..self }
    }
}

impl egui::Widget for IconButton<'_> {
    fn ui(self, ui: &mut Ui) -> Response {
        let text = ui.painter().layout_no_wrap(self.text.into(), theme::BODY, Color32::PLACEHOLDER);
        let margin = if self.text.is_empty() { (BUTTON_SIDE - SIDE) / 2.0 } else { 8.0 };
        let text_width = if self.text.is_empty() { 0.0 } else { TEXT_GAP + text.size().x + 1.0 };
        let size = vec2(2.0 * margin + SIDE + text_width, BUTTON_SIDE);
        let (rect, response) = ui.allocate_exact_size(size, Sense::CLICK);
        response.widget_info(|| match self.is_on {
            Some(is_on) => WidgetInfo::selected(Role::Button, ui.is_enabled(), is_on, self.label),
            None => WidgetInfo::labeled(Role::Button, ui.is_enabled(), self.label),
        });

        let is_on = self.is_on == Some(true);
        let fill = match self.fill {
            Some(fill) if response.hovered() => fill.lerp_to_gamma(Color32::WHITE, 0.12),
            Some(fill) => fill,
            None if response.hovered() => theme::HOVERED,
            None if is_on => theme::RAISED,
            None => Color32::TRANSPARENT,
        };
        ui.painter().rect_filled(rect, 6, fill);
        let color = self.color.unwrap_or(if is_on || response.hovered() { theme::TEXT } else { theme::MUTED });
        let icon_color = if is_on && self.color.is_none() { theme::ACCENT } else { color };
        paint(ui, self.icon, rect.left_center() + vec2(margin + SIDE / 2.0, 0.0), icon_color);
        ui.painter().galley(rect.left_center() + vec2(margin + SIDE + TEXT_GAP, -text.size().y / 2.0), text, color);
        response
    }
}
