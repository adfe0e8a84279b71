//! A swatch before each colour that is written out in the text, with a picker behind it.

use std::ops::Range;

use egui::color_picker::{Alpha, color_picker_hsva_2d, show_color_at};
use egui::ecolor::Hsva;
use egui::{Color32, Id, Painter, Popup, PopupCloseBehavior, Rect, Role, Sense, StrokeKind, Ui, WidgetInfo};

use super::page::TextOnScreen;
use crate::language::recolor;
use crate::studio::editor::{EditBuffer, Stroke};
use crate::studio::ui::theme;

fn to_screen(color: [f32; 4]) -> Color32 {
    let [red, green, blue, alpha] = color.map(|channel| (255.0 * channel).round() as u8);
    Color32::from_rgba_unmultiplied(red, green, blue, alpha)
}

pub fn paint(painter: &Painter, rect: Rect, color: [f32; 4]) {
    show_color_at(painter, to_screen(color), rect);
    painter.rect_stroke(rect, 0, (1.0, theme::MUTED), StrokeKind::Inside);
}

/// A colour that is being picked.
struct Picking {
    start: usize,
    written: String,
    /// The text would forget the hue of a grey.
    color: Hsva,
}

impl Picking {
    fn bytes(&self) -> Range<usize> {
        self.start..self.start + self.written.len()
    }
}

/// The swatches of the lines in view.
#[derive(Default)]
pub struct Swatches {
    picking: Option<Picking>,
}

impl Swatches {
    pub fn show(&mut self, ui: &Ui, buffer: &mut EditBuffer, page: &TextOnScreen) {
        self.picking.take_if(|picking| buffer.text().get(picking.bytes()) != Some(&picking.written));
        let mut anchor = None;
        let mut is_opening = false;
        for line in &page.lines {
            for (index, swatch) in line.swatches.iter().enumerate() {
                let rect = line.swatch_rect(swatch);
                let written = &buffer.text()[swatch.bytes.clone()];
                let response = ui.interact(
                    rect.intersect(page.text_rect),
                    Id::unique(("swatch", line.number, index)),
                    Sense::CLICK,
                );
                response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Pick the colour {written}")));
                paint(&ui.painter_at(page.text_rect), rect, swatch.color);
                if response.on_hover_cursor(egui::CursorIcon::PointingHand).clicked() {
                    let color =
                        Hsva::from_srgba_unmultiplied(swatch.color.map(|channel| (255.0 * channel).round() as u8));
                    self.picking = Some(Picking { start: swatch.bytes.start, written: written.into(), color });
                    is_opening = true;
                }
                if self.picking.as_ref().is_some_and(|picking| picking.start == swatch.bytes.start) {
                    anchor = Some(rect);
                }
            }
        }
        // A colour that is picked to pure black or white may no longer count as one, and the picker must not vanish.
        if let Some(picking) = &self.picking
            && let Some(anchor) = anchor.or(page.caret(picking.start))
        {
            self.show_picker(ui, buffer, anchor, is_opening);
        }
    }

    fn show_picker(&mut self, ui: &Ui, buffer: &mut EditBuffer, anchor: Rect, is_opening: bool) {
        let Some(picking) = &mut self.picking else { return };
        let has_alpha = picking.written.matches(',').count() == 3
            || picking.written.len() == "#rrggbbaa".len() && picking.written.starts_with('#');
        let mut is_open = true;
        let closing =
            if is_opening { PopupCloseBehavior::IgnoreClicks } else { PopupCloseBehavior::CloseOnClickOutside };
        let popup = Popup::new(Id::unique("colour picker"), ui.ctx().clone(), anchor, ui.layer_id());
        let shown = popup
            .accessible_name("Colour picker")
            .open_bool(&mut is_open)
            .close_behavior(closing)
            .gap(6.0)
            .show(|ui| {
                ui.spacing_mut().slider_width = 220.0;
                color_picker_hsva_2d(ui, &mut picking.color, if has_alpha { Alpha::OnlyBlend } else { Alpha::Opaque })
            });
        if shown.is_some_and(|shown| shown.inner) {
            let bytes = picking.bytes();
            picking.written =
                recolor(&picking.written, picking.color.to_srgba_unmultiplied().map(|byte| f32::from(byte) / 255.0));
            buffer.apply(Stroke::Dragging, |mut selected| {
                selected.splice(bytes, &picking.written);
                selected
            });
            ui.ctx().request_repaint();
        }
        if !is_open {
            self.picking = None;
            buffer.select(buffer.selection());
        }
    }
}
