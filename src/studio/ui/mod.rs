//! The panels.
//!
//! - They are shown a [`Model`] and fill in a [`PanelOutput`], and change nothing themselves. So they need no window.
//! - They never size the picture. The view fits it into whatever room they leave.
//! - A pass is given at most one key or click that could change what the next one means, so that none of them has to
//!   think about the order of events.
//! - Every action is a row in [`shortcuts`], every dialog a variant in [`dialogs`], and every section of the side panel
//!   a variant in [`dock`].
//! - Every control has a name that a screen reader can say.

mod acting;
mod arrangement;
mod controls;
mod dialogs;
mod dock;
mod effects;
mod export;
mod focus;
mod gallery;
mod graph;
mod header;
mod help;
mod icons;
mod inspector;
mod keys;
mod layout;
mod model;
mod notices;
mod orbit;
mod palette;
mod pan_zoom;
mod picker;
mod projects;
mod saving;
mod set;
mod shortcuts;
mod sketch_input;
mod sketch_menu;
mod source;
mod strip;
mod table;
mod theme;
mod transport;
mod versions;
mod viewport;
mod widgets;
mod wiring;

use egui::{Rect, Ui, vec2};

pub use controls::MotionCommand;
pub use effects::{EffectCommand, EffectPreview};
pub use export::ExportSource;
pub use layout::PanelLayout;
pub use model::{
    Answer, Command, Desktop, Edit, ExportProgress, Gesture, Model, PanelOutput, Performance, PlayState, Recover,
    Scale, SessionState, Toast,
};
pub use projects::{ProjectCommand, RecentSketch};
pub use set::{Cue, OutputPlace, SetCommand, SetMember, SetState, Transition};
pub use theme::{CANVAS, install as install_theme};
pub use transport::{TimeCommand, TimeState};

use crate::project::plan::TextureSource;
use crate::project::sketch::Place;
use crate::shader::names::HostTexture;
use acting::Acting;
use arrangement::{Arrangement, Contents};
use dialogs::{Dialog, Dialogs};
use dock::{Dock, Section};
use focus::Focus;
use header::Header;
use keys::KeyboardOwner;
use layout::CodePlace;
use shortcuts::Shortcut;
use sketch_input::{Reception, SketchInput};
use widgets::{card_part, part};

/// Every panel and dialog, with what each remembers from frame to frame.
#[derive(Default)]
pub struct Panels {
    pub layout: PanelLayout,
    pub is_hidden: bool,
    /// The window follows this.
    pub wants_fullscreen: bool,
    pub gallery: gallery::Gallery,
    dialogs: Dialogs,
    projects: projects::Projects,
    dock: Dock,
    wiring: wiring::WiringPanel,
    shows_graph: bool,
    /// This is the sketch that `focus`, `viewport` and `card` are about.
    place: Option<Place>,
    focus: Focus,
    viewport: viewport::Viewport,
    card: notices::DiagnosticsCard,
    strip: strip::Strip,
    source: source::SourcePane,
    controls: controls::ControlsPanel,
    tables: table::Tables,
    export: export::ExportDialog,
    /// egui lets go of a text on Escape before the panels see the key, so this is from the last pass.
    was_typing: bool,
    input: SketchInput,
    orbit: orbit::Orbit,
}

/// What the panels remember of one sketch of a set, while they show another.
#[derive(Default)]
pub struct SketchPanels {
    place: Option<Place>,
    focus: Focus,
    viewport: viewport::Viewport,
    card: notices::DiagnosticsCard,
    source: source::SourcePane,
}

/// What the sketch's input and the notices need to know of the view.
struct ShownView {
    /// The sketch takes the pointer here.
    picture: Option<Rect>,
    /// No panel covers this part of the view, so notices can float in it.
    clear: Rect,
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
        let pressed = keys::pressed(ui, self.keyboard_owner(model, reads_keyboard));
        let mut on = Acting { panels: self, ui, model, output };
        if !is_modal && let Some(choice) = on.panels.dialogs.take_choice() {
            choice.carry_out(&mut on);
        }
        projects::update(&mut on);
        for shortcut in pressed {
            if !is_modal || on.panels.dialogs.is_closed_by(shortcut) || shortcut.passes_dialogs() {
                on.run(shortcut);
            }
        }

        self.orbit.take_wheel(ui, self.input.is_over_picture, model);
        let view = if self.is_hidden {
            let window = ui.max_rect();
            ShownView { picture: self.show_view(ui, window, model, output), clear: window }
        } else {
            self.show_panels(ui, model, output)
        };
        let reception = Reception {
            picture: if is_modal { None } else { view.picture },
            takes_keys: reads_keyboard && !ui.ctx().text_edit_focused(),
            is_paused: model.playback.is_paused,
        };
        self.input.gather(ui, reception, &mut output.actions);
        self.orbit.steer(ui, reception.picture, model, output);
        // With no panels and no output window, it is this window that a set's audience sees.
        if !(self.is_hidden && model.set.is_show() && !model.set.has_output_window) {
            self.show_notices(ui, view.clear, model, output);
        }
        self.wiring.take_chosen_file(ui, output);
        let mut on = Acting { panels: self, ui, model, output };
        on.run_clicked();
        dialogs::show(&mut on);
        on.run_clicked();
        self.was_typing = ui.ctx().text_edit_focused();
    }

    /// Opens the dialog that a launch with no sketch begins with.
    pub fn welcome(&mut self) {
        self.dialogs.open(Dialog::Gallery);
    }

    /// Turns to another sketch of the set, and returns what was remembered of the last.
    pub fn exchange_sketch(&mut self, mut other: SketchPanels) -> SketchPanels {
        std::mem::swap(&mut self.place, &mut other.place);
        std::mem::swap(&mut self.focus, &mut other.focus);
        std::mem::swap(&mut self.viewport, &mut other.viewport);
        std::mem::swap(&mut self.card, &mut other.card);
        std::mem::swap(&mut self.source, &mut other.source);
        other
    }

    fn keyboard_owner(&self, model: &Model, sketch_reads_keyboard: bool) -> KeyboardOwner {
        if self.was_typing || self.projects.holds_keyboard(model) {
            KeyboardOwner::Text
        } else if sketch_reads_keyboard && self.input.is_over_picture {
            KeyboardOwner::Sketch
        } else {
            KeyboardOwner::Nobody
        }
    }

    /// Code cannot be read over a graph or a table, so it then goes beside them.
    fn code_place(&self, model: &Model) -> CodePlace {
        let shows_picture =
            !self.shows_graph && self.focus.resource(model).is_none_or(|viewed| viewed.buffer.is_none());
        match self.layout.code_place() {
            CodePlace::Over if !shows_picture => CodePlace::Beside,
            place => place,
        }
    }

    /// The view is shown first, so that whatever floats on it is painted later and gets the pointer first.
    fn show_panels(&mut self, ui: &mut Ui, model: &Model, output: &mut PanelOutput) -> ShownView {
        output.queries.badges = true;
        let window = ui.max_rect();
        let [header, room, transport] = arrangement::bars(window, header::HEIGHT, transport::height(model));
        let sections = Section::offered(self, model);
        let picture_size = widgets::size_of(model.playback.size_px);
        let contents = Contents {
            aspect: picture_size.x / picture_size.y,
            code: self.code_place(model),
            code_share: self.layout.source_share,
            sections: sections.len(),
        };
        let floats = contents.code == CodePlace::Over;
        let room = if floats { room.shrink2(vec2(0.0, arrangement::GAP.min(room.height() / 2.0))) } else { room };
        let arrangement = Arrangement::new(room, contents);

        let mut picture = self.show_view(ui, if floats { window } else { arrangement.view }, model, output);
        if floats && !has_pointer(ui, egui::Id::unique("viewport")) {
            picture = None;
        }
        let viewed_name = self.focus.resource(model).map(|resource| resource.name.as_str());
        let hover = viewed_name.zip(self.viewport.hover.as_ref());
        let view = arrangement.view;
        Header { layout: self.layout, shows_graph: self.shows_graph, hover, view, card: &mut self.card }.show(
            &mut widgets::bar_part(ui, "Header", header, floats),
            model,
            output,
        );
        if let Some(rect) = arrangement.code {
            self.show_source(ui, rect, floats, model, output);
            if !floats && let Some(edge) = widgets::splitter(ui, "Width of the source", rect) {
                self.layout.source_share = Some((edge - room.left()) / room.width());
            }
        }
        self.strip.show(ui, arrangement.strip, floats, model, &mut self.focus, output);
        if let Some(rect) = arrangement.dock {
            let mut dock = std::mem::take(&mut self.dock);
            dock.show(ui, rect, &sections, floats, |ui, section| section.show(ui, self, model, output));
            self.dock = dock;
        }
        let mut transport_ui = widgets::bar_part(ui, "Transport", transport, floats);
        if let Some(shortcut) = transport::show(&mut transport_ui, model, &self.viewport, output) {
            output.run(shortcut);
        }
        ShownView { picture, clear: view }
    }

    fn show_source(&mut self, ui: &mut Ui, rect: Rect, floats: bool, model: &Model, output: &mut PanelOutput) {
        let mut ui =
            if floats { part(ui, "Source", rect) } else { card_part(ui, "Source", rect, false, vec2(8.0, 5.0)) };
        self.source.is_over_picture = floats;
        self.source.preferences = self.layout.editor;
        self.source.show(&mut ui, model, &mut self.focus, output);
        self.layout.editor = self.source.preferences;
    }

    /// Returns where the sketch takes the pointer.
    fn show_view(&mut self, ui: &mut Ui, rect: Rect, model: &Model, output: &mut PanelOutput) -> Option<Rect> {
        let ui = &mut part(ui, "view", rect);
        self.viewport.hover = None;
        self.viewport.magnification = None;
        if let Some(size_px) = model.set.output_px.filter(|_| self.is_hidden && !model.set.has_output_window) {
            return Some(set::show_output(ui, size_px));
        }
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
            self.layout.shows_source |= self.tables.show(ui, model, &mut self.focus, &resource.name, buffer, output);
            return None;
        }
        self.viewport.has_loupe = self.layout.shows_inspector;
        self.viewport.show(ui, model, &mut self.focus, resource, output)
    }

    fn show_notices(&mut self, ui: &Ui, view: Rect, model: &Model, output: &mut PanelOutput) {
        // An audience should not see that a save is compiling, but a blank window needs explaining.
        notices::show_messages(ui, view, model, !self.is_hidden || model.resources.is_empty());
        self.card.is_over_code = !self.is_hidden && self.code_place(model) == CodePlace::Over;
        if projects::is_empty_folder(model) {
            projects::invite(&mut Acting { panels: self, ui, model, output }, view);
        } else if let Some(place) = self.card.show(ui, view, model, !self.is_hidden, output) {
            self.open_source().go_to(&place);
        }
        if !self.is_hidden && notices::offer_to_keep_dropped(ui, view, model, output) {
            match model.work.home().folder() {
                Some(_) => output.ask(Command::KeepDropped),
                None => output.run(Shortcut::EditCopy),
            }
        }
    }

    fn open_source(&mut self) -> &mut source::SourcePane {
        self.is_hidden = false;
        self.layout.shows_source = true;
        &mut self.source
    }

    fn place_code(&mut self, place: CodePlace) {
        self.is_hidden = false;
        self.shows_graph = false;
        self.layout.place_code(place);
    }
}

/// Says whether the pointer is on a widget with nothing over it, or is dragging that widget.
fn has_pointer(ui: &Ui, id: egui::Id) -> bool {
    ui.ctx().read_response(id).is_some_and(|widget| widget.hovered() || widget.is_pointer_button_down_on())
}
