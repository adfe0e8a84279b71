//! What the pointer does to the text: it selects characters, words or lines, and drags numbers.

use std::ops::Range;

use egui::{CursorIcon, Pos2, Response, Ui};

use super::page::TextOnScreen;
use super::scroll::TextScroll;
use super::scrub::NumberHandle;
use crate::studio::editor::{EditBuffer, Motion, Stroke, TextSelection, line_at, word_at};

/// A press on a number becomes a drag after this many points, and the presses of a double click are this close.
const SLACK: f32 = 4.0;

/// What a selection grows by.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Granularity {
    Characters,
    Words,
    Lines,
}

impl Granularity {
    fn around(self, text: &str, byte: usize) -> Range<usize> {
        match self {
            Self::Characters => byte..byte,
            Self::Words => word_at(text, byte),
            Self::Lines => {
                let line = line_at(text, byte);
                line.start..Motion::Right.from(text, line.end)
            }
        }
    }
}

/// What the held button is doing.
enum Hold {
    /// The selection reaches from `first` to the pointer.
    Selecting { first: Range<usize>, granularity: Granularity },
    /// `applied_x` is `None` until the pointer has moved far enough for this to be more than a click.
    Scrubbing { number: NumberHandle, applied_x: Option<f32> },
}

/// The last press, which the next may make into a double or a triple click.
struct LastPress {
    at: Pos2,
    time: f64,
    count: u32,
}

/// The pointer's dealings with the text.
#[derive(Default)]
pub struct TextPointer {
    hold: Option<Hold>,
    last_press: Option<LastPress>,
}

impl TextPointer {
    pub fn is_held(&self) -> bool {
        self.hold.is_some()
    }

    /// Returns the number that is being dragged, or that a press would drag.
    pub fn number(&self, ui: &Ui, area: &Response, page: &TextOnScreen, text: &str) -> Option<Range<usize>> {
        match &self.hold {
            Some(Hold::Scrubbing { number, .. }) => Some(number.bytes.clone()),
            Some(Hold::Selecting { .. }) => None,
            None if ui.input(|input| input.modifiers.any()) => None,
            None => area
                .hover_pos()
                .and_then(|at| NumberHandle::under(page.line_at(at.y), text, at))
                .map(|number| number.bytes),
        }
    }

    pub fn update(
        &mut self,
        ui: &Ui,
        area: &Response,
        page: &TextOnScreen,
        buffer: &mut EditBuffer,
        scroll: &mut TextScroll,
    ) {
        if self.number(ui, area, page, buffer.text()).is_some() {
            ui.set_cursor_icon(CursorIcon::ResizeHorizontal);
        } else if area.hovered() {
            ui.set_cursor_icon(CursorIcon::Text);
        }
        let Some(at) = ui.input(|input| input.pointer.interact_pos()) else { return };
        if area.interact_pointer_pos().is_some() {
            if ui.input(|input| input.pointer.primary_pressed()) {
                self.press(ui, at, page, buffer);
            } else if ui.input(|input| input.pointer.secondary_pressed()) {
                let byte = page.line_at(at.y).byte_at(at);
                if !buffer.selection().bytes().contains(&byte) {
                    buffer.select(TextSelection::at(byte));
                }
            }
        }
        self.follow(ui, at, page, buffer, scroll);
        if !ui.input(|input| input.pointer.primary_down()) && self.hold.take().is_some() {
            // The next drag is a step of its own to undo.
            buffer.select(buffer.selection());
        }
    }

    fn press(&mut self, ui: &Ui, at: Pos2, page: &TextOnScreen, buffer: &mut EditBuffer) {
        ui.memory_mut(|memory| memory.interrupt_ime());
        let time = ui.input(|input| input.time);
        let longest_gap = ui.ctx().options(|options| options.input_options.max_double_click_delay);
        let earlier =
            self.last_press.take().filter(|last| time - last.time < longest_gap && last.at.distance(at) < SLACK);
        let count = earlier.map_or(1, |last| last.count + 1);
        self.last_press = Some(LastPress { at, time, count });

        let line = page.line_at(at.y);
        let byte = line.byte_at(at);
        let number = NumberHandle::under(line, buffer.text(), at);
        let granularity = match count {
            _ if at.x < page.text_rect.left() => Granularity::Lines,
            1 => Granularity::Characters,
            2 => Granularity::Words,
            _ => Granularity::Lines,
        };
        let anchor = buffer.selection().anchor;
        self.hold = Some(match (number, granularity) {
            _ if ui.input(|input| input.modifiers.shift) => Hold::Selecting { first: anchor..anchor, granularity },
            (Some(number), Granularity::Characters) => {
                buffer.select(TextSelection::at(byte));
                Hold::Scrubbing { number, applied_x: None }
            }
            (Some(number), Granularity::Words) => Hold::Selecting { first: number.bytes, granularity },
            _ => Hold::Selecting { first: granularity.around(buffer.text(), byte), granularity },
        });
    }

    fn follow(&mut self, ui: &Ui, at: Pos2, page: &TextOnScreen, buffer: &mut EditBuffer, scroll: &mut TextScroll) {
        let pressed_at = self.last_press.as_ref().map_or(at, |press| press.at);
        match &mut self.hold {
            None => {}
            Some(Hold::Selecting { first, granularity }) => {
                let under = granularity.around(buffer.text(), page.line_at(at.y).byte_at(at));
                buffer.select(if under.start < first.start {
                    TextSelection { anchor: first.end, cursor: under.start }
                } else {
                    TextSelection::of(first.start..under.end.max(first.end))
                });
                let beyond = at - page.rect.clamp(at);
                if beyond != egui::Vec2::ZERO {
                    scroll.down += beyond.y / 2.0;
                    scroll.across += beyond.x / 2.0;
                    ui.ctx().request_repaint();
                }
            }
            Some(Hold::Scrubbing { number, applied_x }) => {
                let travel = at - pressed_at;
                if applied_x.is_none() && travel.y.abs() > travel.x.abs().max(2.0 * SLACK) {
                    let anchor = buffer.selection().anchor;
                    self.hold = Some(Hold::Selecting { first: anchor..anchor, granularity: Granularity::Characters });
                } else if applied_x.map_or(travel.x.abs() > SLACK, |applied_x| applied_x != at.x) {
                    let speed = if ui.input(|input| input.modifiers.shift) { 0.1 } else { 1.0 };
                    let points = at.x - applied_x.replace(at.x).unwrap_or(pressed_at.x);
                    buffer.apply(Stroke::Dragging, |selected| number.drag(selected, speed * f64::from(points)));
                }
            }
        }
    }
}
