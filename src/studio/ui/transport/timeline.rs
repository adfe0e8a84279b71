//! The timeline: a ruler of `iTime` to scrub and to loop, and under it a lane for each parameter that has keys.

use egui::{Align2, FontId, PointerButton, Rangef, Rect, Response, Sense, Stroke, Ui, WidgetInfo, pos2, vec2};

use super::{TimeCommand, lane};
use crate::project::params::Curve;
use crate::runtime::live::Aim;
use crate::studio::ui::model::{Command, Model, PanelOutput};
use crate::studio::ui::{theme, widgets};

const RULER_HEIGHT: f32 = 20.0;
/// Further lanes are scrolled to.
const MOST_LANES: usize = 5;
const NAME_WIDTH: f32 = 96.0;
/// A key at either end needs this much room around it.
const END_MARGIN: f32 = 7.0;
/// With no duration the timeline is this long, and doubles whenever it must.
const SHORTEST_SECS: f64 = 10.0;
const LEAST_TICK_SPACING: f32 = 56.0;

/// Turns times into places across the timeline, and back.
#[derive(Clone, Copy)]
pub struct Axis {
    pub across: Rangef,
    pub end_secs: f64,
}

impl Axis {
    pub fn x(self, secs: f64) -> f32 {
        egui::lerp(self.across, (secs / self.end_secs).clamp(0.0, 1.0) as f32)
    }

    /// Returns the time at `x`, to a hundredth of a second unless the timeline is very short.
    pub fn secs(self, x: f32) -> f64 {
        let share = ((x - self.across.min) / self.across.span()).clamp(0.0, 1.0);
        let steps_per_sec = if self.end_secs < 2.0 { 1e3 } else { 1e2 };
        ((f64::from(share) * self.end_secs * steps_per_sec).round() / steps_per_sec).min(self.end_secs)
    }

    /// Goes to the time under the pointer, for as long as `area` is pressed.
    pub fn scrub(self, area: &Response, output: &mut PanelOutput) {
        let is_moving = area.drag_started_by(PointerButton::Primary)
            || area.dragged_by(PointerButton::Primary) && area.drag_delta().x != 0.0;
        if let Some(pointer) = area.interact_pointer_pos()
            && (is_moving || area.clicked())
        {
            self.stop_at(self.secs(pointer.x), Aim::Near, output);
        }
    }

    /// The very end of a duration is its start again, so this stops just short of it.
    pub fn stop_at(self, secs: f64, aim: Aim, output: &mut PanelOutput) {
        output.ask(Command::Time(TimeCommand::StopAt(secs.min(self.end_secs - 1e-3), aim)));
    }
}

fn lane_count(model: &Model) -> usize {
    model.params.list().iter().filter(|param| param.curve.is_some()).count()
}

pub fn height(model: &Model) -> f32 {
    RULER_HEIGHT + lane::HEIGHT * lane_count(model).min(MOST_LANES) as f32
}

/// The length does not change during a drag, which would move the time from under the pointer.
fn end_secs(ui: &Ui, model: &Model) -> f64 {
    if let Some(duration_secs) = model.program.plan.duration_secs {
        return duration_secs;
    }
    let time = &model.playback.time;
    let keys = model.params.list().iter().filter_map(|param| param.curve.as_ref()).flat_map(Curve::keys);
    let ends = [time.kept_secs, time.loop_secs].into_iter().flatten().map(|[_, end]| end);
    let latest_secs = keys.map(|key| key.time_secs).chain(ends).fold(time.destination_secs, f64::max);
    let fitting_secs = SHORTEST_SECS * (1.1 * latest_secs / SHORTEST_SECS).max(1.0).log2().ceil().exp2();
    let is_dragging = ui.input(|input| input.pointer.any_down() || input.pointer.any_released());
    ui.data_mut(|data| {
        let kept = data.get_temp_mut_or(egui::Id::unique("timeline length"), fitting_secs);
        if !is_dragging {
            *kept = fitting_secs;
        }
        *kept
    })
}

pub fn show(ui: &mut Ui, model: &Model, output: &mut PanelOutput) {
    let room = ui.max_rect();
    let has_lanes = lane_count(model) > 0;
    let left = room.left() + if has_lanes { NAME_WIDTH } else { 0.0 };
    let axis = Axis { across: Rangef::new(left, room.right()).shrink(END_MARGIN), end_secs: end_secs(ui, model) };

    ui.spacing_mut().item_spacing.y = 0.0;
    let (_, row) = ui.allocate_space(vec2(room.width(), RULER_HEIGHT));
    show_ruler(ui, row.with_min_x(left), axis, model, output);
    if has_lanes {
        egui::ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0).show(ui, |ui| {
            for param in model.params.list() {
                if let Some(curve) = &param.curve {
                    ui.push_id(&param.name, |ui| lane::show(ui, axis, param, curve, output));
                }
            }
        });
    }

    let time = &model.playback.time;
    let painter = ui.painter();
    let down = Rangef::new(room.top() + 3.0, room.bottom());
    if time.destination_secs != time.now_secs {
        painter.vline(axis.x(time.now_secs), down, Stroke::new(1.0, theme::MUTED));
    }
    let x = axis.x(time.destination_secs);
    painter.vline(x, down, Stroke::new(1.5, theme::ACCENT));
    let head = [pos2(x - 4.5, down.min), pos2(x + 4.5, down.min), pos2(x, down.min + 6.0)];
    painter.add(egui::Shape::convex_polygon(head.into(), theme::ACCENT, Stroke::NONE));
}

fn show_ruler(ui: &mut Ui, rect: Rect, axis: Axis, model: &Model, output: &mut PanelOutput) {
    let time = &model.playback.time;
    let ruler = ui.interact(rect, egui::Id::unique("timeline"), Sense::CLICK | Sense::DRAG);
    ruler.widget_info(|| WidgetInfo::slider(true, time.destination_secs, "Timeline"));
    let ruler =
        ruler.on_hover_text("Drag to scrub, or with Shift to loop a range. The bar is what can be gone back to");
    if ui.input(|input| input.modifiers.shift) {
        choose_loop(ui, &ruler, axis, output);
    } else {
        axis.scrub(&ruler, output);
    }

    let painter = ui.painter();
    let band =
        |[start, end]: [f64; 2], top: f32| Rect::from_x_y_ranges(axis.x(start)..=axis.x(end), top..=rect.bottom());
    painter.rect_filled(band([0.0, axis.end_secs], rect.bottom() - 3.0), 1, theme::RAISED);
    if let Some(kept_secs) = time.kept_secs {
        painter.rect_filled(band(kept_secs, rect.bottom() - 3.0), 1, theme::CHOSEN);
    }
    if let Some(loop_secs) = time.loop_secs {
        let band = band(loop_secs, rect.top() + 3.0);
        painter.rect_filled(band, 2, theme::ACCENT.gamma_multiply(0.18));
        for x in [band.left(), band.right()] {
            painter.vline(x, band.y_range(), Stroke::new(1.0, theme::ACCENT));
        }
    }

    let step_secs = tick_secs(axis);
    for tick in 0..=(axis.end_secs / step_secs + 1e-6) as u32 {
        let secs = f64::from(tick) * step_secs;
        let x = axis.x(secs);
        painter.vline(x, rect.bottom() - 8.0..=rect.bottom() - 3.0, Stroke::new(1.0, theme::MUTED));
        let (align, nudge) =
            if x > rect.right() - 36.0 { (Align2::RIGHT_BOTTOM, -4.0) } else { (Align2::LEFT_BOTTOM, 4.0) };
        let place = pos2(x + nudge, rect.bottom() - 3.0);
        painter.text(place, align, widgets::number(secs, 7), FontId::monospace(10.0), theme::MUTED);
    }
}

/// A drag gives the range that it spans, and a click clears it.
fn choose_loop(ui: &Ui, ruler: &Response, axis: Axis, output: &mut PanelOutput) {
    if ruler.clicked() {
        output.ask(Command::Time(TimeCommand::SetLoop(None)));
    } else if ruler.dragged()
        && let Some((from, to)) = ui.input(|input| input.pointer.press_origin()).zip(ruler.interact_pointer_pos())
    {
        let range = [from.x.min(to.x), from.x.max(to.x)].map(|x| axis.secs(x));
        output.ask(Command::Time(TimeCommand::SetLoop(Some(range))));
    }
}

/// Returns the smallest round step that leaves room for the ticks' numbers.
fn tick_secs(axis: Axis) -> f64 {
    let least_secs = axis.end_secs * f64::from(LEAST_TICK_SPACING / axis.across.span().max(1.0));
    let decade = 10f64.powf(least_secs.log10().floor());
    [1.0, 2.0, 5.0].into_iter().map(|times| times * decade).find(|step| *step >= least_secs).unwrap_or(10.0 * decade)
}
