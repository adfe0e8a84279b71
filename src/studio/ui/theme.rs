//! Colours, fonts and spacing. They are neutral and dark, so that the picture is the only colourful thing.

use std::sync::Arc;

use egui::epaint::text::{FallbackRequest, FontInsert};
use egui::{Color32, CornerRadius, FontData, FontDefinitions, FontFamily, FontId, Stroke, TextStyle, vec2};

pub const CANVAS: Color32 = Color32::from_rgb(16, 17, 20);
pub const PANEL: Color32 = Color32::from_rgb(26, 27, 31);
pub const RAISED: Color32 = Color32::from_rgb(40, 42, 48);
pub const LINE: Color32 = Color32::from_rgb(50, 52, 59);
pub const TEXT: Color32 = Color32::from_rgb(226, 228, 233);
pub const MUTED: Color32 = Color32::from_rgb(150, 154, 165);
pub const ACCENT: Color32 = Color32::from_rgb(110, 176, 255);
pub const CHOSEN: Color32 = Color32::from_rgb(48, 84, 130);
pub const ERROR: Color32 = Color32::from_rgb(255, 118, 118);
pub const WARNING: Color32 = Color32::from_rgb(240, 190, 100);
/// These stand for red, green, blue and alpha.
pub const CHANNELS: [Color32; 4] = [
    Color32::from_rgb(255, 135, 135),
    Color32::from_rgb(130, 220, 140),
    Color32::from_rgb(135, 180, 255),
    Color32::from_rgb(195, 198, 206),
];

pub const MONO: FontId = FontId::monospace(12.0);
pub const SMALL: FontId = FontId::proportional(12.0);

pub fn install(context: &egui::Context) {
    install_fonts(context);
    context.set_theme(egui::Theme::Dark);
    // Ctrl+0 belongs to the viewer.
    context.options_mut(|options| options.zoom_with_keyboard = false);
    context.global_style_mut(|style| {
        style.text_styles.extend([
            (TextStyle::Body, FontId::proportional(13.5)),
            (TextStyle::Button, FontId::proportional(13.5)),
            (TextStyle::Heading, FontId::proportional(18.0)),
            (TextStyle::Monospace, MONO),
            (TextStyle::Small, SMALL),
        ]);
        style.spacing.item_spacing = vec2(8.0, 6.0);
        style.spacing.button_padding = vec2(8.0, 3.0);
        style.spacing.interact_size.y = 22.0;
        style.spacing.slider_rail_height = 4.0;
        style.interaction.selectable_labels = false;
        style.animation_time = 0.0;
        style.scroll_animation = egui::style::ScrollAnimation::none();
        set_colors(&mut style.visuals);
    });
}

fn install_fonts(context: &egui::Context) {
    let mut fonts = FontDefinitions::empty();
    for (name, bytes) in [("sans", epaint_default_fonts::UBUNTU_LIGHT), ("mono", epaint_default_fonts::HACK_REGULAR)] {
        fonts.font_data.insert(name.into(), Arc::new(FontData::from_static(bytes)));
    }
    fonts.families.insert(FontFamily::Proportional, vec!["sans".into(), "mono".into()]);
    fonts.families.insert(FontFamily::Monospace, vec!["mono".into(), "sans".into()]);
    context.set_fonts(fonts);
    // Names and comments come in any script.
    context.add_font_provider(Arc::new(|request: &FallbackRequest| {
        let character = request.cluster.chars().next().filter(|character| character.is_alphanumeric())?;
        let (bytes, index) = crate::media::text::installed_font_with(character)?;
        Some(FontInsert::new(&format!("for {character}"), FontData::from_blob(Arc::new(bytes), index), Vec::new()))
    }));
}

fn set_colors(visuals: &mut egui::Visuals) {
    visuals.panel_fill = PANEL;
    visuals.window_fill = PANEL;
    visuals.extreme_bg_color = CANVAS;
    visuals.window_stroke = Stroke::new(1.0, LINE);
    visuals.window_corner_radius = CornerRadius::same(8);
    visuals.weak_text_color = Some(MUTED);
    visuals.hyperlink_color = ACCENT;
    visuals.slider_trailing_fill = true;
    visuals.selection.bg_fill = CHOSEN;
    visuals.selection.stroke = Stroke::new(1.0, Color32::WHITE);
    visuals.handle_shape = egui::style::HandleShape::Rect { aspect_ratio: 0.45 };

    let widgets = &mut visuals.widgets;
    widgets.noninteractive.bg_stroke = Stroke::new(1.0, LINE);
    widgets.inactive.bg_fill = Color32::from_rgb(62, 65, 74);
    for (state, fill) in [
        (&mut widgets.noninteractive, PANEL),
        (&mut widgets.inactive, RAISED),
        (&mut widgets.hovered, Color32::from_rgb(56, 59, 68)),
        (&mut widgets.active, Color32::from_rgb(66, 70, 82)),
        (&mut widgets.open, RAISED),
    ] {
        state.weak_bg_fill = fill;
        state.fg_stroke = Stroke::new(1.0, TEXT);
        state.corner_radius = CornerRadius::same(4);
    }
}

/// Returns the frame of a bar or a side panel, with these margins.
pub fn panel(horizontal: i8, vertical: i8) -> egui::Frame {
    egui::Frame::new().fill(PANEL).inner_margin(egui::Margin::symmetric(horizontal, vertical))
}

/// Returns the frame of the row at the foot of a panel.
pub fn foot() -> egui::Frame {
    egui::Frame::new().inner_margin(egui::Margin::symmetric(0, 6))
}

/// Returns the frame of something that floats over the picture.
pub fn card(edge: Color32) -> egui::Frame {
    egui::Frame::new().fill(PANEL.gamma_multiply(0.97)).stroke(Stroke::new(1.0, edge)).corner_radius(6).inner_margin(10)
}
