//! The large view: the picture, the pinned pixel, the loupe and the values under the pointer.

use egui::emath::GuiRounding;
use egui::{Align2, Color32, FontId, Pos2, Rect, Sense, Stroke, StrokeKind, Ui, Vec2, pos2, vec2};

use super::focus::Focus;
use super::model::{Model, PanelOutput, ResourceInfo};
use super::pan_zoom::{PanZoom, PlaneOnScreen};
use super::{theme, versions, widgets};
use crate::runtime::inspect::{Comparison, Look, Patch, Picture, PlaneRef, texel_at};
use crate::runtime::render::Texels;
use crate::shader::instrument::Instrument;

/// A texel that is this many points wide has room for its numbers.
const NUMBERED_TEXEL: f32 = 56.0;
/// The texels around the pointer are read ahead of it, so that it never waits for its value. A picture that stands
/// still is read only once, and so can have more of them read.
const MOVING_PATCH_TEXELS: u32 = 256;
const STILL_PATCH_TEXELS: u32 = 1024;
const LOUPE_TEXEL: f32 = 6.0;
const LOUPE_SIDE: f32 = 21.0 * LOUPE_TEXEL;
const LOUPE_GAP: f32 = 20.0;

/// The texel under the pointer, and its value once that has been read.
pub struct Hover {
    pub texel: [u32; 2],
    pub value: Option<[f32; 4]>,
}

/// The large view, and what it last showed.
#[derive(Default)]
pub struct Viewport {
    pub pan_zoom: PanZoom,
    pub hover: Option<Hover>,
    /// This is how many of the screen's pixels a texel was wide.
    pub magnification: Option<f32>,
    pub has_loupe: bool,
}

/// Asks for the texels around `texel`, and returns its value if an answer has come.
pub fn read_texel(model: &Model, plane: &PlaneRef, texel: [u32; 2], output: &mut PanelOutput) -> Option<[f32; 4]> {
    let stands_still = model.playback.is_paused || model.playback.is_still;
    let side = if stands_still { STILL_PATCH_TEXELS } else { MOVING_PATCH_TEXELS };
    // The patch moves in steps, so that most moves of the pointer ask nothing new.
    let step = side / 4;
    let origin = texel.map(|axis| (axis / step * step + step / 2).saturating_sub(side / 2));
    output.queries.patch = Some(Patch { plane: plane.clone(), origin, size: [side; 2] });
    patch_of(model, plane)?.get(texel)
}

fn patch_of<'a>(model: &'a Model, plane: &PlaneRef) -> Option<&'a Texels> {
    let (read, texels) = model.findings.patch.as_ref()?;
    (read == plane).then_some(texels)
}

/// Shows a picture with no tools, and returns where it is.
pub fn show_plain(ui: &Ui, resource: &ResourceInfo) -> Rect {
    let rect = PlaneOnScreen::fitted(ui, resource.size_px(0)).rect;
    widgets::paint_picture(ui, rect, Picture::whole(PlaneRef::named(&resource.name)));
    rect
}

impl Viewport {
    /// Returns where the picture is, if the pointer there belongs to the sketch.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        model: &Model,
        focus: &mut Focus,
        resource: &ResourceInfo,
        output: &mut PanelOutput,
    ) -> Option<Rect> {
        output.queries.image = focus.image_query(resource);
        normalise_when_ready(model, focus, resource, output);
        let mut plane = focus.plane(resource);
        let wants_previous = ui.input(|input| input.modifiers.shift_only()) && !ui.ctx().text_edit_focused();
        plane.previous |= wants_previous && resource.has_previous && !plane.instrumented;

        let response = ui.interact(ui.max_rect(), egui::Id::unique("viewport"), Sense::CLICK | Sense::DRAG);
        let fitted = PlaneOnScreen::fitted(ui, resource.size_px(plane.level));
        self.pan_zoom.steer(ui, &response, fitted);
        let placement = self.pan_zoom.place(ui, fitted);
        let texel_width = placement.texel_size().x;
        self.magnification = Some(texel_width * ui.pixels_per_point());

        let mut picture = Picture::whole(plane.clone());
        picture.look = *focus.look(resource);
        // The sketch's own picture is scaled smoothly. Anything else is being examined, and shows its texels.
        picture.smooth =
            self.pan_zoom.is_fitted() && (resource.pass() == Some(model.program.shown) || texel_width < 1.0);
        if !plane.instrumented {
            picture.compared =
                versions::compared(model, focus, &plane, output).or(focus.view(resource).compared.clone());
        }
        widgets::paint_picture(ui, placement.rect, picture.clone());
        let comparison = match &picture.compared {
            Some((other, _)) if other.is_of_compared_version => focus.version.as_mut().map(|view| &mut view.comparison),
            Some(_) => focus.view(resource).compared.as_mut().map(|(_, comparison)| comparison),
            None => None,
        };
        let is_on_wipe = match comparison {
            Some(Comparison::Wipe(at)) => show_wipe_handle(ui, placement.rect, at),
            _ => false,
        };

        let pointer = response.hover_pos().filter(|at| placement.rect.contains(*at));
        if let Some(pointer) = pointer {
            let texel = placement.texel_under(pointer);
            if ui.input(|input| input.pointer.secondary_down() || input.pointer.secondary_clicked()) {
                focus.pin_texel(texel, placement.size_px);
            }
            let across = (pointer.x - placement.rect.left()) / placement.rect.width();
            let under_pointer = match &picture.compared {
                Some((other, Comparison::Wipe(at))) if across > *at && other.name == plane.name => other,
                _ => &plane,
            };
            self.hover = Some(Hover { texel, value: read_texel(model, under_pointer, texel, output) });
        }
        if texel_width >= NUMBERED_TEXEL {
            show_numbers(ui, model, &plane, placement, output);
        }
        if let Some(pinned_uv) = focus.pinned_uv {
            let marker = placement.texel_rect(texel_at(pinned_uv, placement.size_px));
            outline(ui, Rect::from_center_size(marker.center(), marker.size().max(Vec2::splat(9.0))), theme::ACCENT);
        }
        let wants_loupe = self.has_loupe && texel_width < LOUPE_TEXEL && !response.dragged();
        if wants_loupe && let Some(pointer) = pointer {
            paint_loupe(ui, pointer, placement, picture);
        }
        paint_caption(ui, model, focus, resource);
        let is_on_bar = versions::show_bar(ui, model, focus, output);
        (self.pan_zoom.is_fitted() && !is_on_wipe && !is_on_bar).then_some(placement.rect)
    }
}

fn normalise_when_ready(model: &Model, focus: &mut Focus, resource: &ResourceInfo, output: &mut PanelOutput) {
    if !focus.wants_normalising {
        return;
    }
    let plane = focus.plane(resource);
    if let Some((read, stats)) = &model.findings.stats
        && *read == plane
        && model.findings.instrumented == output.queries.image
    {
        let look = focus.look(resource);
        look.range = stats.range(look.channels);
        focus.wants_normalising = false;
    }
    output.queries.stats = Some(plane);
}

/// Says what the view shows, whenever that is not simply the target.
fn paint_caption(ui: &Ui, model: &Model, focus: &mut Focus, resource: &ResourceInfo) {
    let look = *focus.look(resource);
    let is_previous = focus.plane(resource).previous;
    let subject = match focus.drawn_instrument().map(|instrumented| &instrumented.instrument) {
        Some(_) if model.findings.instrumented.is_none() => {
            model.findings.instrument_fault.as_ref().map_or("Compiling…".into(), |fault| fault.message.clone())
        }
        Some(Instrument::Variable(variable)) => format!("{} in {}", variable.name, resource.name),
        Some(_) => format!("Loop iterations in {}", resource.name),
        None if is_previous => format!("{}, previous frame", resource.name),
        None if look != Look::default() => resource.name.clone(),
        None => return,
    };
    let [low, high] = look.range.map(|point| widgets::number(point.into(), 7));
    let galley = ui.painter().layout_no_wrap(format!("{subject}    {low} to {high}"), theme::SMALL, theme::TEXT);
    let padding = vec2(8.0, 5.0);
    let plate = Rect::from_min_size(ui.max_rect().min + vec2(10.0, 10.0), galley.size() + 2.0 * padding);
    ui.painter().rect_filled(plate, 4, theme::PANEL.gamma_multiply(0.92));
    ui.painter().galley(plate.min + padding, galley, theme::TEXT);
}

/// Draws an outline that can be seen on any colour.
fn outline(ui: &Ui, rect: Rect, color: Color32) {
    ui.painter().rect_stroke(rect, 0, Stroke::new(3.0, Color32::BLACK), StrokeKind::Outside);
    ui.painter().rect_stroke(rect, 0, Stroke::new(1.5, color), StrokeKind::Outside);
}

/// Returns whether the pointer is on the handle.
fn show_wipe_handle(ui: &Ui, picture: Rect, at: &mut f32) -> bool {
    let x = egui::lerp(picture.x_range(), *at);
    let line = Rect::from_x_y_ranges(egui::Rangef::point(x), picture.y_range());
    let response = ui.interact(line.expand(6.0), egui::Id::unique("wipe"), Sense::DRAG);
    let response = response.on_hover_cursor(egui::CursorIcon::ResizeHorizontal);
    ui.painter().rect_filled(line.expand(1.0), 0, theme::ACCENT);
    ui.painter().circle(pos2(x, ui.max_rect().center().y), 6.0, theme::ACCENT, Stroke::new(1.5, Color32::BLACK));
    *at = (*at + response.drag_delta().x / picture.width()).clamp(0.0, 1.0);
    response.hovered() || response.dragged()
}

/// Reads every texel in view, and writes its values inside it.
fn show_numbers(ui: &Ui, model: &Model, plane: &PlaneRef, placement: PlaneOnScreen, output: &mut PanelOutput) {
    let [left, bottom] = placement.texel_under(ui.max_rect().left_bottom());
    let [right, top] = placement.texel_under(ui.max_rect().right_top());
    let size = [right - left + 1, top - bottom + 1];
    output.queries.patch = Some(Patch { plane: plane.clone(), origin: [left, bottom], size });
    let Some(patch) = patch_of(model, plane) else { return };
    for y in bottom..=top {
        for x in left..=right {
            let rect = placement.texel_rect([x, y]);
            ui.painter().rect_stroke(rect, 0, Stroke::new(1.0, Color32::from_black_alpha(50)), StrokeKind::Middle);
            if let Some(value) = patch.get([x, y]) {
                paint_value(ui, rect, value);
            }
        }
    }
}

fn paint_value(ui: &Ui, texel: Rect, value: [f32; 4]) {
    let (characters, font) = if texel.width() < 90.0 { (7, FontId::monospace(10.0)) } else { (10, theme::MONO) };
    let line_height = font.size + 1.0;
    let plate = vec2(0.6 * font.size * characters as f32 + 6.0, 4.0 * line_height + 4.0);
    ui.painter().rect_filled(Rect::from_center_size(texel.center(), plate), 3, Color32::from_black_alpha(190));
    for (channel, color) in theme::CHANNELS.into_iter().enumerate() {
        let at = texel.center() + vec2(0.0, (channel as f32 - 1.5) * line_height);
        let text = widgets::number(value[channel].into(), characters);
        ui.painter().text(at, Align2::CENTER_CENTER, text, font.clone(), color);
    }
}

fn paint_loupe(ui: &mut Ui, pointer: Pos2, viewed: PlaneOnScreen, picture: Picture) {
    let room = ui.max_rect();
    let reach = LOUPE_GAP + LOUPE_SIDE;
    let offset = |axis: usize| if pointer[axis] + reach < room.max[axis] { LOUPE_GAP } else { -reach };
    let loupe = Rect::from_min_size(pointer + vec2(offset(0), offset(1)), Vec2::splat(LOUPE_SIDE));
    let loupe = loupe.round_to_pixels(ui.pixels_per_point());

    let texel = viewed.texel_under(pointer);
    let mut magnified = viewed;
    magnified.rect = Rect::from_min_size(Pos2::ZERO, widgets::size_of(viewed.size_px) * LOUPE_TEXEL);
    magnified.rect = magnified.rect.translate(loupe.center() - magnified.texel_rect(texel).center());
    ui.painter().rect_filled(loupe, 0, theme::CANVAS);
    ui.scope(|ui| {
        ui.shrink_clip_rect(loupe);
        widgets::paint_picture(ui, magnified.rect, Picture { smooth: false, ..picture });
    });
    outline(ui, loupe, theme::TEXT);
    outline(ui, magnified.texel_rect(texel), Color32::WHITE);
}
