//! The way to a NaN, as a list of links.

use egui::{RichText, Ui};

use crate::base::diagnostic::Span;
use crate::runtime::inspect::{Clue, Hunt};
use crate::shader::instrument::SiteKind;
use crate::studio::ui::focus::Focus;
use crate::studio::ui::model::{Command, Model, PanelOutput};
use crate::studio::ui::source::tabs::file_name;
use crate::studio::ui::theme;

/// A long path is shown by this many clues at each end.
const CLUES_AT_EACH_END: usize = 3;

/// Each clue leads to its pass, spot, frame and line. Returns the place of the one that was clicked.
pub fn show(ui: &mut Ui, model: &Model, focus: &mut Focus, hunt: &Hunt, output: &mut PanelOutput) -> Option<Span> {
    let count = hunt.clues.len();
    if count == 0 && !hunt.went_cold {
        ui.weak("Every value there is finite.");
    }
    let left_out = CLUES_AT_EACH_END..count.saturating_sub(CLUES_AT_EACH_END);
    let mut place = None;
    ui.spacing_mut().item_spacing.y = 2.0;
    for (index, clue) in hunt.clues.iter().enumerate() {
        if left_out.len() > 1 && left_out.contains(&index) {
            if index == left_out.start {
                ui.weak(format!("… {} more steps …", left_out.len()));
            }
            continue;
        }
        let is_origin = index + 1 == count && !hunt.went_cold;
        let color = if is_origin { theme::ERROR } else { theme::ACCENT };
        if ui.link(RichText::new(describe(clue)).color(color)).clicked() {
            focus.go_to(model, clue.spot);
            output.ask(Command::Seek(clue.frame));
            place = Some(clue.site.span.clone());
        }
    }
    if hunt.went_cold {
        ui.weak("It is older than the frames that are kept. Restart to see it being made.");
    }
    place
}

fn describe(clue: &Clue) -> String {
    let span = &clue.site.span;
    let verb = match clue.site.kind {
        SiteKind::Read | SiteKind::Load => "reads it from",
        SiteKind::Input => "is given it in",
        SiteKind::Value | SiteKind::Argument => "makes it in",
    };
    let place = if span.file.is_generated() {
        clue.pass.clone()
    } else {
        format!("{}:{}", file_name(&span.file.path), span.line())
    };
    format!("{place} {verb} {} at {}, frame {}", clue.site.name, clue.spot.subject, clue.frame)
}
