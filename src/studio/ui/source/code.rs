//! The editor of one file's text. It is a widget of our own, since egui's lays out the whole text for every key.

use egui::output::IMEOutput;
use egui::{Event, EventFilter, Id, Key, Rect, Response, Sense, Ui};
use serde::{Deserialize, Serialize};

use super::keyboard::TextKeyboard;
use super::page::{Surroundings, TextOnScreen, Typesetter};
use super::paint::{self, Marks};
use super::pointer::TextPointer;
use super::reader;
use super::scroll::{BAR_WIDTH, Reveal, TEXT_MARGIN, TextScroll, TextView};
use crate::studio::editor::{EditBuffer, TextSelection};
use crate::studio::ui::theme;

const FONT_SIZES: std::ops::RangeInclusive<f32> = 8.0..=48.0;

/// How the user likes the text to be shown. This is remembered between runs.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(default)]
pub struct EditorPreferences {
    font_size: f32,
    pub wraps: bool,
}

impl Default for EditorPreferences {
    fn default() -> Self {
        Self { font_size: 12.0, wraps: true }
    }
}

impl EditorPreferences {
    pub fn font_size(self) -> f32 {
        self.font_size.round().max(*FONT_SIZES.start()).min(*FONT_SIZES.end())
    }

    pub fn zoom(&mut self, factor: f32) {
        self.font_size = (self.font_size * factor).clamp(*FONT_SIZES.start(), *FONT_SIZES.end());
    }

    pub fn reset_zoom(&mut self) {
        self.font_size = Self::default().font_size;
    }
}

/// A file in the editor, with how far it is scrolled.
pub struct OpenFile {
    pub buffer: EditBuffer,
    scroll: TextScroll,
    pub reveal: Option<Reveal>,
    /// This is the cursor's line and how far down it was last shown. It stays there when lines above it change height.
    steady_line: Option<(usize, f32, TextScroll)>,
}

impl OpenFile {
    pub fn new(buffer: EditBuffer) -> Self {
        Self { buffer, scroll: TextScroll::default(), reveal: None, steady_line: None }
    }

    /// Selects some text that may be far away, and scrolls to it.
    pub fn jump_to(&mut self, selection: TextSelection) {
        self.buffer.select(selection);
        self.reveal = Some(Reveal::Far(self.buffer.selection().cursor));
    }

    pub fn reveal_cursor(&mut self) {
        self.reveal = Some(Reveal::Near(self.buffer.selection().cursor));
    }

    fn lay_out(&mut self, view: TextView) -> TextOnScreen {
        if let Some((number, y, scroll)) = self.steady_line.take()
            && scroll == self.scroll
            && self.reveal.is_none()
        {
            self.scroll.place_line(number, y);
        }
        if let Some(reveal) = self.reveal.take() {
            self.scroll.reveal(view, &self.buffer, reveal);
        }
        let page = self.scroll.lay_out(view, self.buffer.highlighter());
        let cursor_line = page.line(self.buffer.line_of(self.buffer.selection().cursor));
        self.steady_line = cursor_line.map(|line| (line.number, line.origin.y - view.rect.top(), self.scroll));
        page
    }
}

/// What the editor has drawn, for the pane to draw around.
pub struct ShownText {
    pub page: TextOnScreen,
    /// This is the pointer's dealings with the text.
    pub area: Response,
    /// These characters were typed on this pass, after any other key.
    pub typed: String,
}

/// The editor of whichever file is shown.
#[derive(Default)]
pub struct CodeEditor {
    keyboard: TextKeyboard,
    pointer: TextPointer,
    pub wants_keyboard: bool,
    /// The keyboard was wanted before this pass began. Otherwise its keys were for what handed over, such as a prompt.
    pub wants_this_pass_s_keys: bool,
    /// The cursor blinks from this time, so that it shows while it moves.
    last_touched: f64,
    wheel_rect: Option<Rect>,
}

impl CodeEditor {
    fn id() -> Id {
        Id::unique("code")
    }

    /// Says whether the pointer is where the wheel scrolls the text.
    pub fn has_wheel(&self, ui: &Ui) -> bool {
        self.wheel_rect.is_some_and(|rect| ui.rect_contains_pointer(rect))
    }

    pub fn has_focus(ui: &Ui) -> bool {
        ui.memory(|memory| memory.has_focus(Self::id()))
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        file: &mut OpenFile,
        preferences: &mut EditorPreferences,
        around: &Surroundings,
        marks: &Marks,
    ) -> ShownText {
        let (_, rect) = ui.allocate_space(ui.available_size().max(egui::Vec2::ZERO));
        let mut typesetter = Typesetter::new(ui, preferences.font_size(), around);
        let digits = file.buffer.file().line_count().ilog10().max(1) + 1;
        let gutter = around.left + (digits as f32 + 2.0) * typesetter.character_width;
        let mut text_rect = rect.with_min_x((rect.left() + gutter).min(rect.right()));
        if around.right > 0.0 {
            text_rect.max.x = (rect.right() - BAR_WIDTH - around.right).max(text_rect.left());
        }
        if preferences.wraps {
            typesetter.wrap_width =
                Some((text_rect.width() - TEXT_MARGIN - BAR_WIDTH).max(8.0 * typesetter.character_width));
        }
        let view = TextView { typesetter: &typesetter, rect, text_rect };

        // Over the picture, the pointer goes through wherever there is no text.
        let is_over_picture = around.is_over_picture;
        let sense = if is_over_picture { Sense::focusable_noninteractive() } else { Sense::click_and_drag() };
        let mut area = ui.interact(rect, Self::id(), sense);
        let text_before = file.buffer.file().clone();
        let selection_before = file.buffer.selection();
        if self.wants_this_pass_s_keys {
            self.keep_focus(ui, &mut file.buffer);
        }
        let typed = self.take_keys(ui, view, file);
        let mut page = file.lay_out(view);
        self.wheel_rect = Some(rect);
        if is_over_picture {
            // The wheel should not slip through to the picture between the ends of lines.
            let reach = page.lines.iter().map(|line| page.backing(line).right()).fold(text_rect.left(), f32::max);
            self.wheel_rect = Some(rect.with_max_x(reach));
            for line in &page.lines {
                area |= ui.interact(
                    page.backing(line).intersect(rect),
                    Self::id().with(("line", line.number)),
                    Sense::CLICK | Sense::DRAG,
                );
            }
        }

        let laid_out = (file.buffer.file().clone(), file.scroll);
        self.take_pointer(ui, &area, &page, file, preferences);
        if !std::sync::Arc::ptr_eq(&laid_out.0, file.buffer.file()) || laid_out.1 != file.scroll {
            page = file.lay_out(view);
        }
        if !std::sync::Arc::ptr_eq(&text_before, file.buffer.file()) || selection_before != file.buffer.selection() {
            self.last_touched = ui.input(|input| input.time);
        }
        let has_focus = self.keep_focus(ui, &mut file.buffer);

        paint::paint_page(ui, &typesetter, &page, &file.buffer, marks, has_focus);
        if let Some(number) = self.pointer.number(ui, &area, &page, file.buffer.text()) {
            paint::paint_rule(ui, &page, &number, theme::ACCENT);
        }
        if has_focus {
            self.show_cursor(ui, &page, &file.buffer);
        }
        let mut ticks = Vec::new();
        for underline in &marks.underlines {
            ticks.push((file.buffer.line_of(underline.bytes.start), underline.color));
        }
        // A bar would float in the middle of the picture, so there it waits for the pointer.
        let is_near_bar = ui.rect_contains_pointer(rect.with_min_x(rect.right() - 8.0 * BAR_WIDTH));
        if !is_over_picture || is_near_bar || area.hovered() || ui.ctx().dragged_id().is_some() {
            file.scroll.show_bars(ui, &page, file.buffer.file().line_count(), &ticks);
        }
        ui.ctx().accesskit_node_builder(Self::id(), |node| node.add_action(egui::accesskit::Action::Focus));
        reader::describe(ui, Self::id(), &file.buffer, &typesetter, &page);
        ShownText { page, area, typed }
    }

    /// Returns the characters that were typed after any other key.
    fn take_keys(&mut self, ui: &Ui, view: TextView, file: &mut OpenFile) -> String {
        if reader::obey(ui, Self::id(), &mut file.buffer) {
            file.reveal_cursor();
        }
        let mut typed = String::new();
        if !Self::has_focus(ui) {
            return typed;
        }
        for event in ui.input(|input| input.events.clone()) {
            if matches!(event, Event::Key { key: Key::Escape, pressed: true, .. }) {
                ui.memory_mut(|memory| memory.surrender_focus(Self::id()));
            } else if self.keyboard.take(ui, &event, view, &mut file.buffer, &mut file.scroll) {
                file.reveal_cursor();
                match &event {
                    Event::Text(text) => typed += text,
                    _ => typed.clear(),
                }
            }
        }
        typed
    }

    fn take_pointer(
        &mut self,
        ui: &Ui,
        area: &Response,
        page: &TextOnScreen,
        file: &mut OpenFile,
        preferences: &mut EditorPreferences,
    ) {
        self.wants_keyboard |= area.interact_pointer_pos().is_some() || self.pointer.is_held();
        self.pointer.update(ui, area, page, &mut file.buffer, &mut file.scroll);
        if self.has_wheel(ui) {
            let wheel = ui.input_mut(|input| std::mem::take(&mut input.smooth_scroll_delta));
            file.scroll.down -= wheel.y;
            file.scroll.across -= wheel.x;
            preferences.zoom(ui.input(|input| input.zoom_delta()));
        }
    }

    /// Takes the keyboard if that is wanted, and returns whether the editor has it.
    fn keep_focus(&mut self, ui: &Ui, buffer: &mut EditBuffer) -> bool {
        if std::mem::take(&mut self.wants_keyboard) && !Self::has_focus(ui) {
            ui.memory_mut(|memory| memory.request_focus(Self::id()));
            ui.ctx().request_repaint();
        }
        let filter = EventFilter { tab: true, horizontal_arrows: true, vertical_arrows: true, escape: true };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(Self::id(), filter));
        // This is how egui knows that the keys are going to a text, and so are not shortcuts.
        egui::text_edit::TextEditState::default().store(ui.ctx(), Self::id());
        if !Self::has_focus(ui) {
            buffer.stop_composing();
        }
        Self::has_focus(ui)
    }

    fn show_cursor(&self, ui: &Ui, page: &TextOnScreen, buffer: &EditBuffer) {
        if let Some(composing) = buffer.composing() {
            paint::paint_rule(ui, page, &composing, theme::TEXT);
        }
        let caret = page.caret(buffer.selection().cursor);
        if let Some(caret) = caret
            && ui.input(|input| input.focused)
        {
            let rested_secs = ui.input(|input| input.time) - self.last_touched;
            egui::text_selection::visuals::paint_text_cursor(ui, &ui.painter_at(page.text_rect), caret, rested_secs);
        }
        // An input method puts its own window beside this rectangle.
        let rect = caret.unwrap_or(Rect::from_pos(page.text_rect.min));
        let ime = IMEOutput {
            purpose: egui::IMEPurpose::Normal,
            rect,
            cursor_rect: rect,
            should_interrupt_composition: false,
        };
        ui.output_mut(|output| output.ime = Some(ime));
    }
}
