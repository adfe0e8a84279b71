//! The picture's shape and size: a button for each usual shape, and a menu for the rest.

use egui::{DragValue, Rect, Stroke, StrokeKind, Ui, vec2};

use super::{TimeCommand, reading, settings_menu};
use crate::studio::ui::model::{Command, Model, PanelOutput, Scale};
use crate::studio::ui::{theme, widgets};

/// The first few have buttons of their own.
pub const SHAPES: [(&str, [u32; 2]); 7] = [
    ("Landscape 16:9", [1920, 1080]),
    ("Square 1:1", [1080, 1080]),
    ("Portrait 4:5", [1080, 1350]),
    ("Portrait 9:16", [1080, 1920]),
    ("Classic 4:3", [1440, 1080]),
    ("Cinema 21:9", [2560, 1080]),
    ("4K 16:9", [3840, 2160]),
];
const SHAPES_WITH_BUTTONS: usize = 4;

const SCALES: [(&str, Scale); 5] = [
    ("Automatic", Scale::Automatic),
    ("200%", Scale::Fixed(2.0)),
    ("100%", Scale::Fixed(1.0)),
    ("50%", Scale::Fixed(0.5)),
    ("25%", Scale::Fixed(0.25)),
];

/// This is laid out from right to left.
pub fn show(ui: &mut Ui, model: &Model, output: &mut PanelOutput) {
    let canvas_px = model.program.sketch.settings.canvas_px();
    let mut wanted_px = canvas_px;
    let [width, height] = model.playback.size_px;
    let button = reading(ui, format!("{width}×{height}")).on_hover_text("Canvas and render scale");
    settings_menu(&button).show(|ui| show_menu(ui, model, &mut wanted_px, output));
    for (name, size_px) in SHAPES[..SHAPES_WITH_BUTTONS].iter().rev() {
        let is_chosen = canvas_px == Some(*size_px);
        if shape_button(ui, name, *size_px, is_chosen) {
            wanted_px = (!is_chosen).then_some(*size_px);
        }
    }
    if wanted_px != canvas_px {
        output.ask(Command::Time(TimeCommand::SetCanvas(wanted_px)));
    }
}

/// Returns whether it was clicked.
fn shape_button(ui: &mut Ui, name: &str, size_px: [u32; 2], is_chosen: bool) -> bool {
    let [width, height] = size_px;
    let help =
        if is_chosen { "Click to follow the window again".into() } else { format!("Canvas of {width}×{height}") };
    let button = widgets::custom_button(ui, vec2(22.0, 24.0), name).on_hover_text(format!("{name}. {help}"));
    if button.hovered() {
        ui.painter().rect_filled(button.rect, 4, theme::RAISED);
    }
    let size = widgets::size_of(size_px);
    let outline = Rect::from_center_size(button.rect.center(), (size * 12.0 / (size.x * size.y).sqrt()).round());
    let (fill, edge) =
        if is_chosen { (theme::CHOSEN, theme::ACCENT) } else { (egui::Color32::TRANSPARENT, theme::MUTED) };
    ui.painter().rect(outline, 1, fill, Stroke::new(1.0, edge), StrokeKind::Inside);
    button.clicked()
}

fn show_menu(ui: &mut Ui, model: &Model, canvas_px: &mut Option<[u32; 2]>, output: &mut PanelOutput) {
    ui.weak("Canvas");
    ui.selectable_value(canvas_px, None, "The window's size");
    for (name, size_px) in SHAPES {
        ui.selectable_value(canvas_px, Some(size_px), format!("{name}, {}×{}", size_px[0], size_px[1]));
    }
    ui.horizontal(|ui| {
        let mut size_px = canvas_px.unwrap_or(model.playback.size_px);
        for (index, name) in ["Width", "Height"].into_iter().enumerate() {
            let label = ui.label(name);
            let field = DragValue::new(&mut size_px[index]).range(1..=65_535).update_while_editing(false);
            if ui.add(field).labelled_by(label.id).changed() {
                *canvas_px = Some(size_px);
            }
        }
    });
    ui.separator();
    ui.weak("Render scale, which exports leave out");
    ui.horizontal(|ui| {
        for (label, scale) in SCALES {
            if ui.selectable_label(model.playback.scale == scale, label).clicked() {
                output.ask(Command::SetScale(scale));
            }
        }
    });
}
