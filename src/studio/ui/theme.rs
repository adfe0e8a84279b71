//! Colours, fonts and spacing.
//!
//! The panels are cards of dark ink, so that the picture is the brightest thing. The few colours are those of the icon:
//! paint for what makes something, and the cyan of its pixel for what is chosen.

use std::sync::Arc;

use egui::epaint::text::{FallbackRequest, FontInsert};
use egui::{Color32, CornerRadius, FontData, FontDefinitions, FontFamily, FontId, Shadow, Stroke, TextStyle, vec2};

pub const CANVAS: Color32 = Color32::from_rgb(12, 11, 18);
pub const PANEL: Color32 = Color32::from_rgb(24, 23, 34);
pub const RAISED: Color32 = Color32::from_rgb(39, 38, 54);
pub const HOVERED: Color32 = Color32::from_rgb(52, 50, 71);
pub const LINE: Color32 = Color32::from_rgb(47, 45, 64);
/// This lies behind anything that floats on the picture. Text on it can be read even over white.
pub const BACKING: Color32 = Color32::from_rgba_premultiplied(12, 11, 19, 218);
pub const TEXT: Color32 = Color32::from_rgb(232, 230, 242);
pub const MUTED: Color32 = Color32::from_rgb(160, 157, 182);
pub const ACCENT: Color32 = Color32::from_rgb(77, 227, 224);
pub const CHOSEN: Color32 = Color32::from_rgb(30, 96, 110);
/// This fills the one button that does what a dialog or a bar is for.
pub const PRIMARY: Color32 = Color32::from_rgb(208, 44, 116);
pub const PAINT: [Color32; 3] =
    [Color32::from_rgb(255, 79, 154), Color32::from_rgb(255, 138, 76), Color32::from_rgb(255, 208, 77)];
pub const ERROR: Color32 = Color32::from_rgb(255, 118, 118);
pub const WARNING: Color32 = Color32::from_rgb(245, 196, 100);
/// These stand for red, green, blue and alpha.
pub const CHANNELS: [Color32; 4] = [
    Color32::from_rgb(255, 135, 135),
    Color32::from_rgb(130, 220, 140),
    Color32::from_rgb(135, 180, 255),
    Color32::from_rgb(195, 198, 206),
];

pub const MONO: FontId = FontId::monospace(12.0);
pub const BODY: FontId = FontId::proportional(13.5);
pub const SMALL: FontId = FontId::proportional(12.0);

pub const CARD_RADIUS: u8 = 8;
const SHADOW: Shadow = Shadow { offset: [0, 8], blur: 28, spread: 0, color: Color32::from_black_alpha(120) };

pub fn install(context: &egui::Context) {
    install_fonts(context);
    context.set_theme(egui::Theme::Dark);
    // Ctrl+0 belongs to the viewer.
    context.options_mut(|options| options.zoom_with_keyboard = false);
    context.global_style_mut(|style| {
        style.text_styles.extend([
            (TextStyle::Body, BODY),
            (TextStyle::Button, BODY),
            (TextStyle::Heading, FontId::proportional(19.0)),
            (TextStyle::Monospace, MONO),
            (TextStyle::Small, SMALL),
        ]);
        style.spacing.item_spacing = vec2(8.0, 6.0);
        style.spacing.button_padding = vec2(8.0, 3.0);
        style.spacing.interact_size.y = 22.0;
        style.spacing.slider_rail_height = 4.0;
        style.spacing.menu_margin = egui::Margin::same(6);
        // A bar that is faint but always there says that a panel has more to show.
        style.spacing.scroll.dormant_handle_opacity = 0.35;
        style.spacing.scroll.floating_width = 3.0;
        style.spacing.scroll.bar_width = 7.0;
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
    // Names and comments come in any script, and the colour picker's button for copying has a clipboard on it.
    context.add_font_provider(Arc::new(|request: &FallbackRequest| {
        let is_wanted = |character: &char| character.is_alphanumeric() || *character == '📋';
        let character = request.cluster.chars().next().filter(is_wanted)?;
        let (bytes, index) = crate::media::text::installed_font_with(character)?;
        Some(FontInsert::new(&format!("for {character}"), FontData::from_blob(Arc::new(bytes), index), Vec::new()))
    }));
}

fn set_colors(visuals: &mut egui::Visuals) {
    visuals.panel_fill = PANEL;
    visuals.window_fill = PANEL;
    visuals.extreme_bg_color = CANVAS;
    visuals.window_stroke = Stroke::new(1.0, LINE);
    visuals.window_corner_radius = CornerRadius::same(12);
    visuals.menu_corner_radius = CornerRadius::same(CARD_RADIUS);
    visuals.window_shadow = SHADOW;
    visuals.popup_shadow = SHADOW;
    visuals.faint_bg_color = RAISED.gamma_multiply(0.4);
    visuals.text_cursor.stroke = Stroke::new(2.0, ACCENT);
    visuals.weak_text_color = Some(MUTED);
    visuals.hyperlink_color = ACCENT;
    visuals.slider_trailing_fill = true;
    visuals.selection.bg_fill = CHOSEN;
    visuals.selection.stroke = Stroke::new(1.0, Color32::WHITE);
    visuals.handle_shape = egui::style::HandleShape::Rect { aspect_ratio: 0.4 };

    let widgets = &mut visuals.widgets;
    widgets.noninteractive.bg_stroke = Stroke::new(1.0, LINE);
    widgets.inactive.bg_fill = HOVERED;
    widgets.hovered.bg_fill = Color32::from_rgb(72, 70, 96);
    widgets.active.bg_fill = Color32::from_rgb(72, 70, 96);
    widgets.hovered.bg_stroke = Stroke::NONE;
    widgets.active.bg_stroke = Stroke::new(1.0, ACCENT);
    widgets.open.bg_stroke = Stroke::NONE;
    for (state, fill) in [
        (&mut widgets.noninteractive, PANEL),
        (&mut widgets.inactive, RAISED),
        (&mut widgets.hovered, HOVERED),
        (&mut widgets.active, HOVERED),
        (&mut widgets.open, RAISED),
    ] {
        state.weak_bg_fill = fill;
        state.fg_stroke = Stroke::new(1.0, TEXT);
        state.corner_radius = CornerRadius::same(5);
    }
}

/// Returns the frame of the row at the foot of a panel.
pub fn foot() -> egui::Frame {
    egui::Frame::new().inner_margin(egui::Margin::symmetric(0, 6))
}

/// Returns the frame of something that floats over the picture.
pub fn card(edge: Color32) -> egui::Frame {
    egui::Frame::new()
        .fill(PANEL.gamma_multiply(0.97))
        .stroke(Stroke::new(1.0, edge))
        .corner_radius(CARD_RADIUS)
        .inner_margin(10)
}

pub fn dialog() -> egui::Frame {
    card(LINE).fill(PANEL).corner_radius(12).shadow(SHADOW).inner_margin(20)
}
