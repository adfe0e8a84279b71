//! A pixel's history: its fragments in order, each of which can be traced, and the vertices of the one that is.

use egui::{Align2, Color32, Rect, Ui, pos2, vec2};

use crate::project::sketch::settings::Blend;
use crate::runtime::inspect::{Fate, Fragment, PixelHistory, Spot, Subject, Trace};
use crate::studio::ui::{theme, widgets};

const ROW_HEIGHT: f32 = 18.0;
const MOST_ROWS_IN_VIEW: f32 = 5.5;
const MOST_SHARED_ROWS_IN_VIEW: f32 = 2.5;
const NAME_WIDTH: f32 = 132.0;
const SWATCH: f32 = 12.0;
const NUMBER_WIDTH: usize = 5;

/// Returns the fragment or the vertex that was clicked. A list that `shares_room` with a hunt's path is shorter.
pub fn show(ui: &mut Ui, history: &PixelHistory, trace: &Trace, shares_room: bool) -> Option<Spot> {
    let pixel = trace.spot.subject.pixel()?;
    if history.is_plain() {
        return None;
    }
    let mut clicked = None;
    ui.horizontal_wrapped(|ui| {
        let help = "They are in the order that they were drawn. Each has its own colour, and then the pixel after it.";
        ui.weak(format!("{}.", widgets::counted(history.fragments.len(), "fragment"))).on_hover_text(help);
        if let Some(fragment) = trace.fragment.as_ref().filter(|fragment| !fragment.corners.is_empty()) {
            clicked = show_corners(ui, history, fragment);
        }
    });
    if history.unlisted > 0 {
        let total = history.fragments.len() + history.unlisted as usize;
        ui.colored_label(theme::WARNING, format!("{total} fragments touch this pixel. These are some of them."));
    }

    // What the pixel started from only matters where it shows through.
    let shows_through = history.draw.blend != Blend::None || history.draw.antialias || history.written().count() == 0;
    let background = history.background.filter(|_| shows_through);
    let extra_rows = usize::from(background.is_some());
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let row_count = history.fragments.len() + extra_rows;
        let most_rows = if shares_room { MOST_SHARED_ROWS_IN_VIEW } else { MOST_ROWS_IN_VIEW };
        let height = ROW_HEIGHT * most_rows.min(row_count as f32);
        let list = egui::ScrollArea::vertical().id_salt("fragments").max_height(height).min_scrolled_height(height);
        list.stick_to_bottom(true).show_rows(ui, ROW_HEIGHT, row_count, |ui, rows| {
            for row in rows {
                let Some(fragment) = row.checked_sub(extra_rows).map(|index| &history.fragments[index]) else {
                    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), ROW_HEIGHT));
                    paint_row(ui, rect, "before the pass", None, Outcome::Pixel(background));
                    continue;
                };
                let is_traced = trace.fragment.as_ref().is_some_and(|traced| traced.primitive == fragment.primitive);
                if show_fragment(ui, history, fragment, is_traced) && !fragment.corners.is_empty() {
                    clicked = Some(Subject::Fragment(pixel, fragment.primitive));
                }
            }
        });
    });
    clicked.map(|subject| Spot { subject, ..trace.spot })
}

fn show_corners(ui: &mut Ui, history: &PixelHistory, fragment: &Fragment) -> Option<Subject> {
    let mut clicked = None;
    ui.weak(format!("This one is of {}, from", name_of(history, fragment)));
    for corner in &fragment.corners {
        let link = ui.link(format!("vertex {}", corner.vertex));
        if link
            .on_hover_text(format!("It has a share of {:.0}% here. Click to trace it", 100.0 * corner.weight))
            .clicked()
        {
            clicked = Some(Subject::Vertex { index: corner.vertex, instance: fragment.primitive.instance });
        }
    }
    clicked
}

fn name_of(history: &PixelHistory, fragment: &Fragment) -> String {
    let name = format!("{} {}", history.primitive_noun(), fragment.primitive.index);
    match history.draw.instances {
        _ if fragment.corners.is_empty() => "this pass".into(),
        1 => name,
        _ => format!("{name} of #{}", fragment.primitive.instance),
    }
}

/// What the right of a row shows.
enum Outcome {
    /// This is what the pixel then held, if that is known.
    Pixel(Option<[f32; 4]>),
    Refused(&'static str),
}

/// Returns whether it was clicked.
fn show_fragment(ui: &mut Ui, history: &PixelHistory, fragment: &Fragment, is_traced: bool) -> bool {
    let name = name_of(history, fragment);
    let response = widgets::custom_button(ui, vec2(ui.available_width(), ROW_HEIGHT), &format!("Trace {name}"));
    if is_traced || response.hovered() {
        ui.painter().rect_filled(response.rect, 3, if is_traced { theme::CHOSEN } else { theme::HOVERED });
    }
    let outcome = match fragment.fate {
        Fate::Written => Outcome::Pixel(fragment.pixel_after),
        Fate::Discarded => Outcome::Refused("discarded"),
        Fate::Hidden => Outcome::Refused("behind another"),
    };
    paint_row(ui, response.rect, &name, fragment.color, outcome);
    let response = response.on_hover_ui(|ui| {
        ui.label(format!("{name}, at depth {}", widgets::number(fragment.depth.into(), 9)));
        if fragment.coverage < 1.0 {
            ui.label(format!("It covers {:.0}% of the pixel", 100.0 * fragment.coverage));
        }
        for (label, value) in [("its colour ", fragment.color), ("pixel after", fragment.pixel_after)] {
            if let Some(value) = value {
                ui.label(widgets::rgba(label, value, 9));
            }
        }
    });
    response.clicked()
}

/// A narrow pane has room for the swatch of a fragment's own colour, and not for its numbers.
fn paint_row(ui: &Ui, rect: Rect, name: &str, color: Option<[f32; 4]>, outcome: Outcome) {
    widgets::paint_line(ui, rect.min + vec2(4.0, 2.0), NAME_WIDTH - 8.0, name, theme::SMALL, theme::TEXT);
    let full_width = paint_color(ui, None, [0.0; 4], true);
    let has_room = rect.width() > NAME_WIDTH + 2.0 * full_width + 20.0;
    let mut at = pos2(rect.left() + NAME_WIDTH, rect.center().y);
    if let Some(color) = color {
        paint_color(ui, Some(at), color, has_room);
    }
    at.x += if has_room { full_width } else { SWATCH } + 4.0;
    match outcome {
        Outcome::Pixel(None) => {}
        Outcome::Pixel(Some(pixel)) => {
            let arrow = ui.painter().text(at, Align2::LEFT_CENTER, "→", theme::MONO, theme::MUTED);
            paint_color(ui, Some(pos2(arrow.right() + 6.0, at.y)), pixel, true);
        }
        Outcome::Refused(reason) => _ = ui.painter().text(at, Align2::LEFT_CENTER, reason, theme::SMALL, theme::MUTED),
    }
}

/// Returns the width of a swatch with its numbers. It is only painted if it is given a place for its left edge.
fn paint_color(ui: &Ui, at: Option<egui::Pos2>, color: [f32; 4], has_numbers: bool) -> f32 {
    let mut job = widgets::rgba("", color, NUMBER_WIDTH);
    for section in &mut job.sections {
        section.format.font_id.size = 11.0;
    }
    let numbers = ui.painter().layout_job(job);
    let width = SWATCH + numbers.size().x;
    let Some(at) = at else { return width };
    let swatch = Align2::LEFT_CENTER.anchor_size(at, vec2(SWATCH, SWATCH));
    let [red, green, blue, _] = color.map(|channel| (255.0 * channel) as u8);
    let is_finite = color.iter().all(|channel| channel.is_finite());
    let edge = egui::Stroke::new(1.0, if is_finite { theme::MUTED } else { theme::ERROR });
    ui.painter().rect(swatch, 2, Color32::from_rgb(red, green, blue), edge, egui::StrokeKind::Inside);
    if has_numbers {
        ui.painter().galley(pos2(swatch.right(), at.y - numbers.size().y / 2.0), numbers, theme::TEXT);
    }
    width
}
