//! The large view: zoom, pan, the pinned pixel, and the values under the pointer.

use egui::emath::GuiRounding;
use egui::{Align2, Color32, FontId, Pos2, Rect, Response, Sense, Stroke, StrokeKind, Ui, Vec2, pos2, vec2};

use super::focus::Focus;
use super::model::{Model, Output, SurfaceInfo};
use super::{theme, widgets};
use crate::runtime::inspect::{Comparison, Picture, PlaneRef, texel_at};
use crate::runtime::render::Texels;

/// A texel this wide, in points, has room for its numbers.
const NUMBERED_TEXEL: f32 = 56.0;
const LARGEST_TEXEL: f32 = 240.0;
const PATCH_TEXELS: u32 = 64;
const LOUPE_TEXELS: f32 = 21.0;
const LOUPE_SIDE: f32 = 126.0;

/// Shared by all targets, so that switching between them keeps the place.
#[derive(Clone, Copy, Debug)]
pub struct Camera {
    /// 1 fits the view.
    zoom: f32,
    /// The point of the picture in the middle of the view, from its top left.
    centre: Vec2,
    pub wants_actual_size: bool,
}

impl Default for Camera {
    fn default() -> Self {
        Self { zoom: 1.0, centre: Vec2::splat(0.5), wants_actual_size: false }
    }
}

impl Camera {
    pub fn is_fitted(&self) -> bool {
        self.zoom == 1.0
    }

    fn place(&self, fitted: Rect) -> Rect {
        let size = fitted.size() * self.zoom;
        Rect::from_min_size(fitted.center() - self.centre * size, size)
    }

    fn steer(&mut self, ui: &Ui, response: &Response, fitted: Rect, width_px: u32) {
        let zoom_for = |texel_points: f32| texel_points * width_px as f32 / fitted.width();
        if std::mem::take(&mut self.wants_actual_size) {
            self.zoom = zoom_for(1.0 / ui.pixels_per_point());
        }
        let factor = ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / 150.0).exp());
        if let Some(pointer) = response.hover_pos().filter(|_| factor != 1.0) {
            let before = self.place(fitted);
            let under_pointer = (pointer - before.min) / before.size();
            self.zoom = (self.zoom * factor).clamp(1.0, zoom_for(LARGEST_TEXEL).max(1.0));
            self.centre = under_pointer - (pointer - fitted.center()) / (fitted.size() * self.zoom);
        }
        if response.dragged_by(egui::PointerButton::Primary) || response.dragged_by(egui::PointerButton::Middle) {
            self.centre -= response.drag_delta() / (fitted.size() * self.zoom);
        }
        self.centre = self.centre.clamp(Vec2::ZERO, Vec2::splat(1.0));
        if self.is_fitted() || response.double_clicked() {
            *self = Self::default();
        }
    }
}

/// Where a plane's texels are on screen.
#[derive(Clone, Copy)]
pub struct Placement {
    pub rect: Rect,
    pub size_px: [u32; 2],
}

impl Placement {
    pub fn texel_under(self, at: Pos2) -> [u32; 2] {
        texel_at(
            [(at.x - self.rect.left()) / self.rect.width(), (self.rect.bottom() - at.y) / self.rect.height()],
            self.size_px,
        )
    }

    fn texel_size(self) -> Vec2 {
        self.rect.size() / vec2(self.size_px[0] as f32, self.size_px[1] as f32)
    }

    fn texel_rect(self, [x, y]: [u32; 2]) -> Rect {
        Rect::from_min_size(
            self.rect.left_bottom() + vec2(x as f32, -(y as f32) - 1.0) * self.texel_size(),
            self.texel_size(),
        )
    }
}

/// The texel under the pointer, and its value once that has been read.
pub struct Hover {
    pub texel: [u32; 2],
    pub value: Option<[f32; 4]>,
}

pub struct Viewed {
    /// Where the picture is, if the pointer there belongs to the sketch.
    pub sketch_rect: Option<Rect>,
    pub hover: Option<Hover>,
}

/// The picture alone, with no tools.
pub fn show_plain(ui: &Ui, surface: &SurfaceInfo) -> Viewed {
    let rect = place_fitted(ui, surface.size_px(0));
    widgets::paint_picture(ui, rect, Picture::whole(PlaneRef::named(&surface.name)));
    Viewed { sketch_rect: Some(rect), hover: None }
}

/// A picture whose rounded size has nearly the view's shape fills it.
fn place_fitted(ui: &Ui, size_px: [u32; 2]) -> Rect {
    let (room, rect) = (ui.max_rect(), widgets::fitted(ui.max_rect(), size_px));
    let slack = 1.0 + rect.width() / size_px[0] as f32;
    let nearly_fills = size_px.iter().all(|side| *side > 32) && (room.size() - rect.size()).max_elem() < slack;
    if nearly_fills { room } else { rect }.round_to_pixels(ui.pixels_per_point())
}

pub fn show(
    ui: &mut Ui,
    model: &Model,
    focus: &mut Focus,
    camera: &mut Camera,
    surface: &SurfaceInfo,
    with_loupe: bool,
    output: &mut Output,
) -> Viewed {
    let (room, response) =
        (ui.max_rect(), ui.interact(ui.max_rect(), egui::Id::unique("viewer"), Sense::CLICK | Sense::DRAG));
    let mut plane = focus.plane(surface);
    let shows_reference = ui.input(|input| input.modifiers.shift_only()) && !ui.ctx().text_edit_focused();
    plane.previous |= shows_reference && surface.has_previous && !plane.probed;
    let size_px = surface.size_px(plane.level);
    let fitted = place_fitted(ui, size_px);
    camera.steer(ui, &response, fitted, size_px[0]);
    let placement = Placement { rect: if camera.is_fitted() { fitted } else { camera.place(fitted) }, size_px };

    let compared = focus.view(surface).compared.clone().filter(|_| !plane.probed);
    // The sketch's own picture is scaled smoothly; anything else is being examined, and shows its texels.
    let smooth = camera.is_fitted() && (surface.pass() == Some(model.program.shown) || placement.texel_size().x < 1.0);
    let picture = Picture { look: *focus.look(surface), compared, smooth, ..Picture::whole(plane.clone()) };
    widgets::paint_picture(ui, placement.rect, picture.clone());
    let is_wiping = match &mut focus.view(surface).compared {
        Some((_, Comparison::Wipe(at))) if !plane.probed => wipe_handle(ui, placement.rect, at),
        _ => false,
    };

    let pointed = response.hover_pos().filter(|at| placement.rect.contains(*at));
    let texel = pointed.map(|at| placement.texel_under(at));
    if let Some(texel) =
        texel.filter(|_| ui.input(|input| input.pointer.secondary_down() || input.pointer.secondary_clicked()))
    {
        focus.pin_texel(texel, size_px);
    }
    let patch = model.findings.patch.as_ref().filter(|(read, _)| *read == plane).map(|(_, texels)| texels);
    if placement.texel_size().x >= NUMBERED_TEXEL {
        let (low, high) = (placement.texel_under(room.left_bottom()), placement.texel_under(room.right_top()));
        output.queries.patch = Some(crate::runtime::inspect::Patch {
            plane: plane.clone(),
            origin: low,
            size: [0, 1].map(|axis| high[axis] - low[axis] + 1),
        });
        patch.into_iter().for_each(|patch| paint_numbers(ui, placement, patch, [low, high]));
    } else if let Some(texel) = texel {
        output.queries.patch = Some(crate::runtime::inspect::Patch {
            plane: plane.clone(),
            origin: texel.map(|axis| axis.saturating_sub(PATCH_TEXELS / 2)),
            size: [PATCH_TEXELS; 2],
        });
    }
    if let Some(pin) = focus.pin {
        let marker = placement.texel_rect(texel_at(pin, size_px));
        outline(ui, Rect::from_center_size(marker.center(), marker.size().max(Vec2::splat(9.0))), theme::ACCENT);
    }
    if let Some((at, texel)) = pointed
        .zip(texel)
        .filter(|_| with_loupe && placement.texel_size().x < LOUPE_SIDE / LOUPE_TEXELS && !response.dragged())
    {
        paint_loupe(ui, at, texel, size_px, picture);
    }
    Viewed {
        sketch_rect: (camera.is_fitted() && !is_wiping).then_some(placement.rect),
        hover: texel.map(|texel| Hover { texel, value: patch.and_then(|patch| patch.get(texel)) }),
    }
}

/// Visible on any colour.
fn outline(ui: &Ui, rect: Rect, color: Color32) {
    ui.painter().rect_stroke(rect, 0, Stroke::new(3.0, Color32::BLACK), StrokeKind::Outside);
    ui.painter().rect_stroke(rect, 0, Stroke::new(1.5, color), StrokeKind::Outside);
}

/// Returns whether the pointer is on the handle.
fn wipe_handle(ui: &Ui, picture: Rect, at: &mut f32) -> bool {
    let line = Rect::from_x_y_ranges(egui::Rangef::point(egui::lerp(picture.x_range(), *at)), picture.y_range());
    let response = ui
        .interact(line.expand(6.0), egui::Id::unique("wipe"), Sense::DRAG)
        .on_hover_cursor(egui::CursorIcon::ResizeHorizontal);
    ui.painter().rect_filled(line.expand(1.0), 0, theme::ACCENT);
    ui.painter().circle(
        pos2(line.left(), ui.max_rect().center().y),
        6.0,
        theme::ACCENT,
        Stroke::new(1.5, Color32::BLACK),
    );
    *at = (*at + response.drag_delta().x / picture.width()).clamp(0.0, 1.0);
    response.hovered() || response.dragged()
}

fn paint_numbers(ui: &Ui, placement: Placement, patch: &Texels, [low, high]: [[u32; 2]; 2]) {
    let (width, font) = if placement.texel_size().x < 90.0 { (7, FontId::monospace(10.0)) } else { (10, theme::MONO) };
    for texel in (low[1]..=high[1]).flat_map(|y| (low[0]..=high[0]).map(move |x| [x, y])) {
        let (rect, line_height) = (placement.texel_rect(texel), font.size + 1.0);
        ui.painter().rect_stroke(rect, 0, Stroke::new(1.0, Color32::from_black_alpha(50)), StrokeKind::Middle);
        let Some(value) = patch.get(texel) else { continue };
        let plate =
            Rect::from_center_size(rect.center(), vec2(0.6 * font.size * width as f32 + 6.0, 4.0 * line_height + 4.0));
        ui.painter().rect_filled(plate, 3, Color32::from_black_alpha(190));
        for (channel, (value, color)) in value.into_iter().zip(theme::CHANNELS).enumerate() {
            let at = rect.center() + vec2(0.0, (channel as f32 - 1.5) * line_height);
            ui.painter().text(at, Align2::CENTER_CENTER, widgets::number(value.into(), width), font.clone(), color);
        }
    }
}

fn paint_loupe(ui: &mut Ui, pointer: Pos2, texel: [u32; 2], size_px: [u32; 2], picture: Picture) {
    let (room, reach) = (ui.max_rect(), 20.0 + LOUPE_SIDE);
    let side = |axis: usize| if pointer[axis] + reach < room.max[axis] { 20.0 } else { -reach };
    let loupe = Rect::from_min_size(pointer + vec2(side(0), side(1)), Vec2::splat(LOUPE_SIDE))
        .round_to_pixels(ui.pixels_per_point());
    let size = vec2(size_px[0] as f32, size_px[1] as f32) * LOUPE_SIDE / LOUPE_TEXELS;
    let unplaced = Placement { rect: Rect::from_min_size(Pos2::ZERO, size), size_px };
    let placement =
        Placement { rect: unplaced.rect.translate(loupe.center() - unplaced.texel_rect(texel).center()), size_px };
    ui.painter().rect_filled(loupe, 0, theme::CANVAS);
    ui.scope(|ui| {
        ui.shrink_clip_rect(loupe);
        widgets::paint_picture(ui, placement.rect, Picture { smooth: false, ..picture });
    });
    outline(ui, loupe, theme::TEXT);
    outline(ui, placement.texel_rect(texel), Color32::WHITE);
}
