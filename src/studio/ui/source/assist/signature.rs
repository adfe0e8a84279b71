//! The form of the function whose call is being typed, with the argument that the cursor is in.

use egui::text::{LayoutJob, TextFormat};
use egui::{RectAlign, Stroke, Ui};

use super::popup;
use crate::language::Signatures;
use crate::studio::editor::EditBuffer;
use crate::studio::ui::source::asking::{Asker, Awaited};
use crate::studio::ui::source::page::TextOnScreen;
use crate::studio::ui::theme;

/// The card over a call.
#[derive(Default)]
pub struct SignatureCard {
    awaited: Awaited<Option<Signatures>>,
    signatures: Option<Signatures>,
}

impl SignatureCard {
    pub fn is_shown(&self) -> bool {
        self.signatures.is_some()
    }

    /// An open card follows the cursor until that leaves every call.
    pub fn is_open(&self) -> bool {
        self.is_shown() || self.awaited.is_waiting()
    }

    pub fn ask(&mut self, asker: &mut Asker) {
        let cursor = asker.cursor;
        self.awaited = asker.ask(move |analyzer, request, path| analyzer.signatures(request, path, cursor));
    }

    pub fn show(&mut self, ui: &Ui, buffer: &EditBuffer, page: &TextOnScreen) {
        if let Some(answer) = self.awaited.poll(ui) {
            self.signatures = answer;
        }
        let Some((signatures, caret)) = self.signatures.as_ref().zip(page.caret(buffer.selection().cursor)) else {
            return;
        };
        let Some(signature) = signatures.overloads.get(signatures.active) else { return };
        let argument = signature.parameters.get(signatures.argument).cloned().unwrap_or(0..0);
        let plain = TextFormat::simple(theme::MONO, theme::TEXT);
        let marked = TextFormat { color: theme::ACCENT, underline: Stroke::new(1.0, theme::ACCENT), ..plain.clone() };
        let mut job = LayoutJob::default();
        job.append(&signature.label[..argument.start], 0.0, plain.clone());
        job.append(&signature.label[argument.clone()], 0.0, marked);
        job.append(&signature.label[argument.end..], 0.0, plain);
        if signatures.overloads.len() > 1 {
            let place = format!("  {} of {}", signatures.active + 1, signatures.overloads.len());
            job.append(&place, 0.0, TextFormat::simple(theme::MONO, theme::MUTED));
        }
        // The card stays at the left, so that it does not move with each key.
        popup::show(ui, "Signature", caret.with_min_x(page.text_rect.left()), RectAlign::TOP_START, |ui| {
            ui.label(job);
            if !signature.about.is_empty() {
                ui.label(popup::prose(&signature.about, theme::MUTED));
            }
        });
    }
}
