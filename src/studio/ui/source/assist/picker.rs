//! The actions that end in a place or an edit: definition, references, outline, quick fix and rename.

use egui::{Color32, Key, Modifiers, Rect, RectAlign, Ui};

use super::hover::diagnostics_where;
use super::popup::{self, ListRow};
use crate::base::diagnostic::{Diagnostic, Span};
use crate::language::{Edit, Fix, OutlineItem};
use crate::studio::editor::line_at;
use crate::studio::ui::source::actions::EditorAction;
use crate::studio::ui::source::asking::{Asker, Awaited};
use crate::studio::ui::source::page::TextOnScreen;
use crate::studio::ui::source::prompt::PromptField;
use crate::studio::ui::source::tabs::file_name;
use crate::studio::ui::{theme, widgets};

/// What the pane is to do. The text gets the keyboard back in every case.
#[derive(Clone, Default)]
pub enum Outcome {
    #[default]
    Nothing,
    GoTo(Span),
    Apply(Vec<Edit>),
    Say(String),
}

struct PickerEntry {
    label: String,
    detail: String,
    color: Color32,
    outcome: Outcome,
}

/// Where an action has got to.
enum PickerStep {
    Done(Outcome),
    Choosing {
        title: String,
        entries: Vec<PickerEntry>,
    },
    /// A new name is wanted for this word. The last that was tried may have been refused.
    Naming {
        word: Span,
        refusal: Option<String>,
    },
}

impl Default for PickerStep {
    fn default() -> Self {
        Self::Done(Outcome::Nothing)
    }
}

impl PickerStep {
    fn say(message: impl Into<String>) -> Self {
        Self::Done(Outcome::Say(message.into()))
    }

    fn choose(title: impl Into<String>, entries: Vec<PickerEntry>, if_none: &str) -> Self {
        if entries.is_empty() { Self::say(if_none) } else { Self::Choosing { title: title.into(), entries } }
    }
}

/// A field with a list under it, which Enter chooses from.
#[derive(Default)]
pub struct Picker {
    awaited: Awaited<PickerStep>,
    step: Option<PickerStep>,
    field: PromptField,
    highlighted: usize,
}

fn place_entry(span: Span) -> PickerEntry {
    PickerEntry {
        label: format!("{}:{}", file_name(&span.file.path), span.line()),
        detail: span.file.text[span.file.line_bytes(span.line())].trim().into(),
        color: theme::ACCENT,
        outcome: Outcome::GoTo(span),
    }
}

fn fix_entry(fix: Fix) -> PickerEntry {
    PickerEntry { label: fix.title, detail: String::new(), color: theme::TEXT, outcome: Outcome::Apply(fix.edits) }
}

fn add_outline(entries: &mut Vec<PickerEntry>, items: Vec<OutlineItem>, parent: &str, start: &Span) {
    for item in items {
        let label = format!("{parent}{}", item.name);
        let outcome = Outcome::GoTo(Span::new(&start.file, item.name_bytes));
        entries.push(PickerEntry {
            label: label.clone(),
            detail: item.detail,
            color: popup::color_of(item.kind),
            outcome,
        });
        add_outline(entries, item.children, &format!("{label}."), start);
    }
}

impl Picker {
    pub fn is_open(&self) -> bool {
        self.step.is_some()
    }

    pub fn start(&mut self, action: EditorAction, asker: &mut Asker, diagnostics: &[Diagnostic]) {
        let cursor = asker.cursor;
        let here = Span::new(&asker.file, cursor..cursor);
        let line = line_at(&asker.file.text, cursor);
        let on_line =
            diagnostics_where(diagnostics, &asker.file, |bytes| bytes.start <= line.end && line.start <= bytes.end);
        *self = Self::default();
        self.awaited = asker.ask(move |analyzer, request, path| match action {
            EditorAction::GoToDefinition => match analyzer.definition(request, path, cursor) {
                Some(span) => PickerStep::Done(Outcome::GoTo(span)),
                None => PickerStep::say("The sketch has no definition of this."),
            },
            EditorAction::FindReferences => {
                let entries: Vec<_> = analyzer.references(request, path, cursor).into_iter().map(place_entry).collect();
                PickerStep::choose(
                    widgets::counted(entries.len(), "place"),
                    entries,
                    "There is no name here to look for.",
                )
            }
            EditorAction::Outline => {
                let mut entries = Vec::new();
                add_outline(&mut entries, analyzer.outline(request, path), "", &here);
                PickerStep::choose("Go to a declaration", entries, "This file declares nothing.")
            }
            EditorAction::QuickFix => {
                let fixes = on_line.iter().flat_map(|diagnostic| analyzer.fixes(request, diagnostic));
                PickerStep::choose("Choose a fix", fixes.map(fix_entry).collect(), "There is no fix for this line.")
            }
            EditorAction::RenameSymbol => match analyzer.rename_target(request, path, cursor) {
                Ok(word) => PickerStep::Naming { word, refusal: None },
                Err(refusal) => PickerStep::say(refusal.message),
            },
            _ => PickerStep::default(),
        });
    }

    pub fn show(&mut self, ui: &Ui, asker: &mut Asker, page: &TextOnScreen) -> Option<Outcome> {
        if let Some(step) = self.awaited.poll(ui) {
            if let PickerStep::Naming { word, refusal: None } = &step {
                self.field.typed = word.text().into();
            }
            self.field.focus();
            self.step = Some(step);
        }
        let step = self.step.take()?;
        let anchor =
            page.caret(asker.cursor).unwrap_or(Rect::from_pos(page.text_rect.min)).with_min_x(page.text_rect.left());
        let outcome = match &step {
            PickerStep::Done(outcome) => Some(outcome.clone()),
            PickerStep::Choosing { title, entries } => {
                let shown =
                    popup::show(ui, "Choices", anchor, RectAlign::BOTTOM_START, |ui| self.choose(ui, title, entries));
                shown.and_then(or_dismissed)
            }
            PickerStep::Naming { word, refusal } => {
                let shown = popup::show(ui, "Rename", anchor, RectAlign::BOTTOM_START, |ui| {
                    self.name(ui, asker, word, refusal.as_deref())
                });
                shown.and_then(or_dismissed)
            }
        };
        let Some(outcome) = outcome else {
            self.step = Some(step);
            return None;
        };
        *self = Self::default();
        Some(match outcome {
            Outcome::GoTo(span) if !asker.can_show(&span.file) => {
                Outcome::Say(format!("wetpaint supplies this: `{}`", place_entry(span).detail))
            }
            outcome => outcome,
        })
    }

    fn choose(&mut self, ui: &mut Ui, title: &str, entries: &[PickerEntry]) -> Option<Outcome> {
        let take = |key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        let step = isize::from(take(Key::ArrowDown)) - isize::from(take(Key::ArrowUp));
        let field = self.field.show(ui, title, f32::INFINITY);
        let sought = self.field.typed.to_lowercase();
        let has = |text: &str| text.to_lowercase().contains(&sought);
        let mut found: Vec<&PickerEntry> =
            entries.iter().filter(|entry| has(&entry.label) || has(&entry.detail)).collect();
        found.sort_by_key(|entry| !has(&entry.label));
        let place = if field.response.changed() { 0 } else { self.highlighted as isize + step };
        self.highlighted = place.rem_euclid(found.len().max(1) as isize) as usize;
        let row = |index: usize| ListRow {
            label: &found[index].label,
            detail: &found[index].detail,
            color: found[index].color,
        };
        let clicked = popup::list(ui, found.len(), self.highlighted, step != 0 || field.response.changed(), row);
        if field.is_escaped {
            return Some(Outcome::Nothing);
        }
        let chosen = clicked.or(field.is_entered.then_some(self.highlighted))?;
        Some(found.get(chosen)?.outcome.clone())
    }

    fn name(&mut self, ui: &mut Ui, asker: &mut Asker, word: &Span, refusal: Option<&str>) -> Option<Outcome> {
        let field = self.field.show(ui, "New name", 240.0);
        match refusal {
            Some(refusal) => ui.label(popup::prose(refusal, theme::WARNING)),
            None => {
                ui.label(popup::prose(&format!("Enter renames `{}` throughout the sketch.", word.text()), theme::MUTED))
            }
        };
        let new_name = self.field.typed.trim().to_owned();
        if field.is_escaped || field.is_entered && new_name == word.text() {
            return Some(Outcome::Nothing);
        }
        if field.is_entered {
            let word = word.clone();
            self.awaited = asker.ask(move |analyzer, request, path| {
                match analyzer.rename(request, path, word.bytes.start, &new_name) {
                    Ok(edits) => PickerStep::Done(Outcome::Apply(edits)),
                    Err(refusal) => PickerStep::Naming { word, refusal: Some(refusal.message) },
                }
            });
            ui.ctx().request_repaint();
        }
        None
    }
}

/// Returns what was chosen in a popup. A press elsewhere closes it.
fn or_dismissed(shown: egui::InnerResponse<Option<Outcome>>) -> Option<Outcome> {
    let is_pressed = shown.response.ctx.input(|input| input.pointer.any_pressed());
    shown.inner.or((is_pressed && !shown.response.contains_pointer()).then_some(Outcome::Nothing))
}
