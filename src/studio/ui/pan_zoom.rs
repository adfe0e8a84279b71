//! Zoom and pan, and where they put a resource's texels on screen.

use egui::emath::GuiRounding;
use egui::{PointerButton, Pos2, Rect, Response, Ui, Vec2, vec2};

use super::widgets;
use crate::runtime::inspect::texel_at;

/// Zooming in stops when a texel is this many points wide.
const LARGEST_TEXEL: f32 = 240.0;
/// Scrolling by this many points zooms by a factor of e.
const SCROLL_PER_ZOOM: f32 = 150.0;

/// Where a plane's texels are on screen.
#[derive(Clone, Copy)]
pub struct PlaneOnScreen {
    pub rect: Rect,
    pub size_px: [u32; 2],
}

impl PlaneOnScreen {
    /// Fits a plane into all of `ui`. One that has nearly the same shape fills it, so rounding leaves no hairline.
    pub fn fitted(ui: &Ui, size_px: [u32; 2]) -> Self {
        let room = ui.max_rect();
        let rect = widgets::fitted(room, size_px);
        let slack = 1.0 + rect.width() / size_px[0] as f32;
        let nearly_fills = size_px.iter().all(|side| *side > 32) && (room.size() - rect.size()).max_elem() < slack;
        let rect = if nearly_fills { room } else { rect };
        Self { rect: rect.round_to_pixels(ui.pixels_per_point()), size_px }
    }

    pub fn texel_under(self, at: Pos2) -> [u32; 2] {
        let u = (at.x - self.rect.left()) / self.rect.width();
        let v = (self.rect.bottom() - at.y) / self.rect.height();
        texel_at([u, v], self.size_px)
    }

    /// Returns a texel's size in points.
    pub fn texel_size(self) -> Vec2 {
        self.rect.size() / widgets::size_of(self.size_px)
    }

    pub fn texel_rect(self, [x, y]: [u32; 2]) -> Rect {
        let top_left = self.rect.left_bottom() + vec2(x as f32, -(y as f32) - 1.0) * self.texel_size();
        Rect::from_min_size(top_left, self.texel_size())
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Zoom {
    #[default]
    Fitted,
    /// Each texel is exactly one pixel of the screen.
    ActualSize,
    /// The picture is this many times its fitted size.
    Magnified(f32),
}

/// The zoom and the pan. All resources share one, so that switching between them keeps the place.
#[derive(Clone, Copy, Debug)]
pub struct PanZoom {
    zoom: Zoom,
    /// This point of the picture, as a share from its top left, is in the middle of the view.
    centre: Vec2,
}

impl Default for PanZoom {
    fn default() -> Self {
        Self { zoom: Zoom::Fitted, centre: Vec2::splat(0.5) }
    }
}

impl PanZoom {
    pub fn is_fitted(&self) -> bool {
        self.zoom == Zoom::Fitted
    }

    pub fn show_actual_size(&mut self) {
        self.zoom = Zoom::ActualSize;
    }

    /// Returns where a plane goes that would be at `fitted` with no zoom.
    pub fn place(&self, ui: &Ui, fitted: PlaneOnScreen) -> PlaneOnScreen {
        let size = match self.zoom {
            Zoom::Fitted => return fitted,
            Zoom::ActualSize => widgets::size_of(fitted.size_px) / ui.pixels_per_point(),
            Zoom::Magnified(factor) => fitted.rect.size() * factor,
        };
        let corner = (fitted.rect.center() - self.centre * size).round_to_pixels(ui.pixels_per_point());
        PlaneOnScreen { rect: Rect::from_min_size(corner, size), ..fitted }
    }

    /// Follows the wheel, drags and a double click in the view, whose response is `response`.
    pub fn steer(&mut self, ui: &Ui, response: &Response, fitted: PlaneOnScreen) {
        let before = self.place(ui, fitted).rect;
        let change = ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / SCROLL_PER_ZOOM).exp());
        if change != 1.0
            && let Some(pointer) = response.hover_pos()
        {
            let largest = (LARGEST_TEXEL / fitted.texel_size().x).max(1.0);
            let factor = (before.width() / fitted.rect.width() * change).clamp(1.0, largest);
            self.zoom = if factor > 1.0 { Zoom::Magnified(factor) } else { Zoom::Fitted };
            let under_pointer = (pointer - before.min) / before.size();
            self.centre = under_pointer - (pointer - fitted.rect.center()) / (fitted.rect.size() * factor);
        }
        if response.dragged_by(PointerButton::Primary) || response.dragged_by(PointerButton::Middle) {
            self.centre -= response.drag_delta() / before.size();
        }
        self.centre = self.centre.clamp(Vec2::ZERO, Vec2::splat(1.0));
        if self.is_fitted() || response.double_clicked() {
            *self = Self::default();
        }
    }
}
