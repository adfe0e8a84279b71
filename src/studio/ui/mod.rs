//! The panels.
//!
//! - They are shown a [`Model`] and fill in a [`PanelOutput`], and change nothing themselves. So they need no window.
//! - They never size the picture. It has the window's size, and the view fits it into whatever room they leave.
//! - A pass is given at most one key or click that could change what the next one means, so that none of them has to
//!   think about the order of events.

mod arrangement;
mod controls;
mod export;
mod focus;
mod gallery;
mod graph;
mod header;
mod help;
mod inspector;
mod model;
mod notices;
mod pan_zoom;
mod saving;
mod shortcuts;
mod sketch_input;
mod source;
mod strip;
mod table;
mod theme;
mod transport;
mod viewport;
mod widgets;

use egui::emath::GuiRounding;
use egui::{Panel, Rect, Ui};
use serde::{Deserialize, Serialize};

pub use model::{
    Answer, Command, Desktop, Edit, ExportProgress, Gesture, Model, PanelOutput, Performance, PlayState, Recover,
    Scale, SessionState, Toast,
};
pub use theme::{CANVAS, install as install_theme};

use crate::project::plan::TextureSource;
use crate::project::sketch::Place;
use crate::shader::instrument::Instrument;
use crate::shader::names::HostTexture;
use arrangement::{Arrangement, Side};
use focus::Focus;
use header::Header;
use model::ResourceInfo;
use pan_zoom::PanZoom;
use saving::CopyDialog;
use shortcuts::{KeyboardOwner, Shortcut};
use sketch_input::{Reception, SketchInput};

/// The source pane has this share of the window's width until the user drags it, which is 72 columns at 1280.
const SOURCE_SHARE: f32 = 0.46;
const NARROWEST_SOURCE: f32 = 240.0;
/// A narrower window has no room for the controls.
const NARROWEST_WITH_CONTROLS: f32 = 720.0;

/// How the user has arranged the tools. This is remembered between runs.
#[derive(Clone, Copy, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct PanelLayout {
    shows_inspector: bool,
    shows_source: bool,
    source_width: Option<u16>,
}

/// Every panel and dialog, with what each remembers from frame to frame.
#[derive(Default)]
pub struct Panels {
    pub layout: PanelLayout,
    pub is_hidden: bool,
    /// The window follows this.
    pub wants_fullscreen: bool,
    pub gallery: gallery::Gallery,
    shows_graph: bool,
    shows_help: bool,
    /// This is the sketch that `focus`, `viewport` and `card` are about.
    place: Option<Place>,
    focus: Focus,
    viewport: viewport::Viewport,
    card: notices::DiagnosticsCard,
    source: source::SourcePane,
    controls: controls::ControlsPanel,
    tables: table::Tables,
    export: export::ExportDialog,
    copy: Option<CopyDialog>,
    /// egui lets go of a text on Escape before the panels see the key, so this is from the last pass.
    was_typing: bool,
    input: SketchInput,
}

impl Panels {
    /// egui may call this more than once for a frame, and `output` collects from every call.
    pub fn show(&mut self, ui: &mut Ui, model: &Model, output: &mut PanelOutput) {
        if self.place.as_ref() != Some(&model.request.place) {
            self.place = Some(model.request.place.clone());
            self.focus = Focus::default();
            self.viewport = viewport::Viewport::default();
            self.card = notices::DiagnosticsCard::default();
        }
        self.card.notice_warnings(model);
        let reads_keyboard = model.program.plan.has_source(&TextureSource::PerFrame(HostTexture::Keyboard));
        let is_modal = ui.memory(|memory| memory.top_modal_layer().is_some());
        for shortcut in shortcuts::pressed(ui, self.keyboard_owner(reads_keyboard)) {
            let closes_dialog =
                self.open_tools().contains(&shortcut) && matches!(shortcut, Shortcut::Help | Shortcut::Gallery);
            if !is_modal || closes_dialog || shortcut == Shortcut::Quit {
                self.obey(ui, shortcut, model, output);
            }
        }

        let view = if self.is_hidden { ui.max_rect() } else { self.show_panels(ui, model, output) };
        let mut view_ui = part(ui, "view", view);
        let picture = self.show_view(&mut view_ui, model, output);
        let reception = Reception {
            picture: if is_modal { None } else { picture },
            takes_keys: reads_keyboard && !ui.ctx().text_edit_focused(),
            is_paused: model.playback.is_paused,
        };
        self.input.gather(&view_ui, reception, &mut output.actions);
        self.show_notices(ui, view, model, output);
        self.show_dialogs(ui, model, output);
        self.was_typing = ui.ctx().text_edit_focused();
    }

    fn keyboard_owner(&self, sketch_reads_keyboard: bool) -> KeyboardOwner {
        if self.was_typing {
            KeyboardOwner::Text
        } else if sketch_reads_keyboard && self.input.is_over_picture {
            KeyboardOwner::Sketch
        } else {
            KeyboardOwner::Nobody
        }
    }

    fn open_tools(&self) -> Vec<Shortcut> {
        let tools = [
            (Shortcut::Help, self.shows_help),
            (Shortcut::Gallery, self.gallery.is_open),
            (Shortcut::Export, self.export.is_open()),
            (Shortcut::Inspector, self.layout.shows_inspector),
            (Shortcut::Source, self.layout.shows_source),
            (Shortcut::Graph, self.shows_graph),
        ];
        tools.into_iter().filter(|(_, is_open)| *is_open).map(|(tool, _)| tool).collect()
    }

    /// Returns the room that is left for the view.
    fn show_panels(&mut self, ui: &mut Ui, model: &Model, output: &mut PanelOutput) -> Rect {
        output.queries.badges = true;
        let window = ui.max_rect();
        let mut clicked = self.show_bars(ui, model, output);
        if self.layout.shows_source {
            clicked.extend(self.show_source(ui, model, output));
        }

        let inspected = if self.layout.shows_inspector { self.focus.resource(model) } else { None };
        let inspected = inspected.filter(|resource| resource.buffer.is_none());
        let has_controls = !model.params.list().is_empty() && window.width() >= NARROWEST_WITH_CONTROLS;
        let side = if inspected.is_some() { Some(Side::Inspector) } else { has_controls.then_some(Side::Controls) };
        let room = ui.available_rect_before_wrap();
        let arrangement = Arrangement::new(room, window.aspect_ratio(), side);
        if let Some(rect) = arrangement.side {
            let mut side_ui = panel_part(ui, "side", rect, egui::vec2(12.0, 2.0));
            if let Some(resource) = inspected {
                inspector::show(&mut side_ui, model, &mut self.focus, resource, output);
            } else if self.controls.show(&mut side_ui, model, output) {
                clicked.push(Shortcut::Save);
            }
        }
        strip::show(
            &mut panel_part(ui, "strip", arrangement.strip, egui::vec2(8.0, 5.0)),
            model,
            &mut self.focus,
            output,
        );

        for shortcut in clicked {
            self.obey(ui, shortcut, model, output);
        }
        arrangement.view
    }

    /// Returns the shortcuts of the buttons that were clicked.
    fn show_bars(&mut self, ui: &mut Ui, model: &Model, output: &mut PanelOutput) -> Vec<Shortcut> {
        let bar = |panel: Panel, height: f32| {
            panel.resizable(false).exact_size(height).show_separator_line(false).frame(theme::panel(12, 0))
        };
        let viewed_name = self.focus.resource(model).map(|resource| resource.name.as_str());
        let header = Header {
            open_tools: self.open_tools(),
            hover: viewed_name.zip(self.viewport.hover.as_ref()),
            card: &mut self.card,
        };
        let top = bar(Panel::top("header"), header::HEIGHT).show(ui, |ui| header.show(ui, model, output));
        let bottom = bar(Panel::bottom("transport"), transport::HEIGHT)
            .show(ui, |ui| transport::show(ui, model, &self.viewport, output));
        top.inner.into_iter().chain(bottom.inner).collect()
    }

    fn show_source(&mut self, ui: &mut Ui, model: &Model, output: &mut PanelOutput) -> Option<Shortcut> {
        let usual_width = SOURCE_SHARE * ui.available_width();
        let widest = (ui.available_width() - 160.0).max(NARROWEST_SOURCE);
        let panel = Panel::left("source")
            .frame(theme::panel(10, 2))
            .default_size(self.layout.source_width.map_or(usual_width, f32::from))
            .size_range(NARROWEST_SOURCE..=widest);
        let shown = panel.show(ui, |ui| self.source.show(ui, model, &mut self.focus, output));
        self.layout.source_width = Some(shown.response.rect.width().round() as u16);
        shown.inner
    }

    /// Returns where the sketch takes the pointer.
    fn show_view(&mut self, ui: &mut Ui, model: &Model, output: &mut PanelOutput) -> Option<Rect> {
        self.viewport.hover = None;
        self.viewport.magnification = None;
        let resource = self.focus.resource(model)?;
        if self.is_hidden {
            return Some(viewport::show_plain(ui, resource));
        }
        if self.shows_graph {
            output.queries.timings = true;
            self.shows_graph = !graph::show(ui, model, &mut self.focus);
            return None;
        }
        if let Some(buffer) = &resource.buffer {
            self.tables.show(ui, model, &resource.name, buffer, output);
            return None;
        }
        self.viewport.has_loupe = self.layout.shows_inspector || self.layout.shows_source;
        self.viewport.show(ui, model, &mut self.focus, resource, output)
    }

    fn show_notices(&mut self, ui: &Ui, view: Rect, model: &Model, output: &mut PanelOutput) {
        // An audience should not see that a save is compiling, but a blank window needs explaining.
        notices::show_messages(ui, view, model, !self.is_hidden || model.resources.is_empty());
        if let Some(place) = self.card.show(ui, view, model, !self.is_hidden, output) {
            self.open_source();
            self.source.go_to(&place);
        }
        if !self.is_hidden && notices::offer_to_keep_dropped(ui, view, model, output) {
            match model.work.home().folder() {
                Some(_) => output.ask(Command::KeepDropped),
                None => self.obey(ui, Shortcut::EditCopy, model, output),
            }
        }
    }

    /// Shows the one dialog that comes first. The others wait under it.
    fn show_dialogs(&mut self, ui: &Ui, model: &Model, output: &mut PanelOutput) {
        let activity = &model.activity;
        if let Some(copy) = &mut self.copy {
            if !copy.show(ui, output) {
                self.copy = None;
            }
        } else if let Some(record) = &activity.unsaved_on_leaving {
            if saving::ask_before_leaving(ui, model, record, output) {
                self.obey(ui, Shortcut::Save, model, output);
            }
        } else if activity.is_offering_leftovers && !self.is_hidden {
            if saving::offer_leftovers(ui, activity.leftovers, output) {
                self.open_source();
            }
        } else if self.shows_help {
            self.shows_help = help::show(ui, model);
        } else if self.gallery.is_open {
            self.copy = self.gallery.show(ui, activity.recent, output);
        } else {
            self.export.show(ui, model, output);
        }
    }

    fn open_source(&mut self) {
        self.is_hidden = false;
        self.layout.shows_source = true;
    }

    fn obey(&mut self, ui: &Ui, shortcut: Shortcut, model: &Model, output: &mut PanelOutput) {
        ui.ctx().request_repaint();
        match shortcut {
            Shortcut::Pause => output.ask(Command::TogglePause),
            Shortcut::StepBack => output.ask(Command::StepBack),
            Shortcut::StepForward => output.ask(Command::StepForward),
            Shortcut::Restart => output.ask(Command::Restart),
            Shortcut::Mute => output.ask(Command::ToggleMute),
            Shortcut::Screenshot => output.ask(Command::Screenshot),
            Shortcut::Record => output.ask(Command::ToggleRecording),
            Shortcut::Quit => output.ask(Command::Quit),
            Shortcut::Export => self.export.open(model),
            Shortcut::EditCopy => self.copy = Some(CopyDialog::of_running(model)),
            Shortcut::Save => {
                output.ask(Command::Save);
                if model.work.needs_folder() {
                    self.copy = Some(CopyDialog::of_running(model));
                }
            }
            Shortcut::Find => {
                self.open_source();
                self.source.find.open();
            }
            Shortcut::Fit => self.viewport.pan_zoom = PanZoom::default(),
            Shortcut::ActualSize => self.viewport.pan_zoom.show_actual_size(),
            Shortcut::Inspector => self.layout.shows_inspector = !self.layout.shows_inspector,
            Shortcut::Source => self.layout.shows_source = !self.layout.shows_source,
            Shortcut::Graph => self.shows_graph = !self.shows_graph,
            Shortcut::Gallery => self.gallery.is_open = !self.gallery.is_open,
            Shortcut::Panels => self.is_hidden = !self.is_hidden,
            Shortcut::Fullscreen => self.wants_fullscreen = !self.wants_fullscreen,
            Shortcut::Help => self.shows_help = !self.shows_help,
            Shortcut::Normalise => self.focus.wants_normalising = true,
            Shortcut::Dismiss => self.dismiss(ui),
            Shortcut::Select(index) => {
                if let Some(resource) = model.resources.get(index) {
                    self.focus.select(model, &resource.name);
                }
            }
            _ => {
                if let Some(resource) = self.focus.resource(model) {
                    self.adjust_view(shortcut, model, resource);
                }
            }
        }
    }

    fn adjust_view(&mut self, shortcut: Shortcut, model: &Model, resource: &ResourceInfo) {
        let look = self.focus.look(resource);
        match shortcut {
            Shortcut::Brighter => look.expose(0.5),
            Shortcut::Darker => look.expose(-0.5),
            Shortcut::ResetLook => look.reset(),
            Shortcut::BadValues => look.marks_bad_values = !look.marks_bad_values,
            Shortcut::Arrow(step) => self.focus.nudge(model, resource, step),
            Shortcut::HeatMap if resource.pass().is_some() => self.focus.toggle_instrument(Instrument::Cost),
            _ => {}
        }
    }

    /// Undoes the most passing thing that is in the way. egui closes a menu by itself.
    fn dismiss(&mut self, ui: &Ui) {
        if ui.ctx().any_popup_open() {
            return;
        }
        if self.shows_graph {
            self.shows_graph = false;
        } else if self.focus.instrumented.is_some() {
            self.focus.instrumented = None;
        } else if self.focus.pinned_uv.is_some() {
            self.focus.pinned_uv = None;
        } else {
            self.wants_fullscreen = false;
        }
    }
}

/// Returns a `Ui` that fills `rect` and draws nothing outside it.
fn part(ui: &mut Ui, name: &str, rect: Rect) -> Ui {
    let rect = rect.round_to_pixels(ui.pixels_per_point());
    let mut part = ui.new_child(egui::UiBuilder::new().scope_id(egui::Id::unique(name)).max_rect(rect));
    part.shrink_clip_rect(rect);
    part
}

/// Returns a [`part`] that has a panel's colour, and `margin` inside its edges.
fn panel_part(ui: &mut Ui, name: &str, rect: Rect, margin: egui::Vec2) -> Ui {
    ui.painter().rect_filled(rect, 0, theme::PANEL);
    let mut part = part(ui, name, rect.shrink2(margin.min(rect.size() / 2.0)));
    part.set_clip_rect(rect);
    part
}
