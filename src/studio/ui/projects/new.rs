//! The dialog that makes a sketch. Enter takes what it suggests.

use std::path::{Path, PathBuf};

use egui::text::{CCursor, CCursorRange};
use egui::{Label, RichText, TextEdit, Ui};

use super::{ProjectCommand, SketchSeed, sketches_folder};
use crate::base::files::{is_taken, name_for, unused_path};
use crate::project::sketch::settings;
use crate::shader::Language;
use crate::studio::ui::acting::Acting;
use crate::studio::ui::model::{Command, Model};
use crate::studio::ui::picker::{PathKind, PathPicker};
use crate::studio::ui::{theme, transport, widgets};
use crate::studio::unsaved::motion::write_canvas;

/// The first of the canvas's shapes are offered here, and the rest in the bottom bar.
const OFFERED_SHAPES: usize = 4;

/// Asks for a new sketch's name and place.
pub struct NewDialog {
    pasted: Option<SketchSeed>,
    name: String,
    parent: PathBuf,
    canvas_px: Option<[u32; 2]>,
    picker: Option<PathPicker<()>>,
    /// The name is selected at first, so that typing replaces it.
    has_selected_name: bool,
}

impl NewDialog {
    pub fn blank(model: &Model) -> Self {
        Self::new(None, model)
    }

    pub(super) fn of_pasted(seed: SketchSeed, model: &Model) -> Self {
        Self::new(Some(seed), model)
    }

    fn new(pasted: Option<SketchSeed>, model: &Model) -> Self {
        let parent = sketches_folder(model);
        let title = pasted.as_ref().map_or("", |seed| &seed.title);
        let folder = unused_path(&parent.join(name_for(title)));
        let name = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Self { pasted, name, parent, canvas_px: None, picker: None, has_selected_name: false }
    }

    /// Returns whether the dialog stays open.
    pub fn show(&mut self, on: &mut Acting) -> bool {
        let mut is_accepted = false;
        let prefers_wgsl = &mut on.panels.layout.prefers_wgsl;
        let stays_open = widgets::dialog(on.ui, "New sketch", 520.0, |ui| {
            ui.weak(match &self.pasted {
                Some(seed) => &seed.description,
                None => "Or paste a Shadertoy's code or JSON, here or on the picture.",
            });
            ui.add_space(4.0);
            let grid = egui::Grid::new("new sketch").num_columns(2).min_col_width(70.0).spacing([8.0, 8.0]);
            let is_entered = grid.show(ui, |ui| self.show_fields(ui, prefers_wgsl)).inner;
            ui.add_space(6.0);
            is_accepted = self.show_buttons(ui, is_entered);
        });
        if let Some(((), parent)) = PathPicker::poll(&mut self.picker, on.ui) {
            self.parent = parent;
        }
        if is_accepted {
            self.create(on);
        }
        stays_open && !is_accepted
    }

    fn folder(&self) -> PathBuf {
        self.parent.join(self.name.trim())
    }

    /// Returns whether Enter was pressed in the name.
    fn show_fields(&mut self, ui: &mut Ui, prefers_wgsl: &mut bool) -> bool {
        ui.weak("Name");
        let is_entered = self.show_name(ui);
        ui.end_row();

        ui.weak("In");
        ui.horizontal(|ui| {
            if ui.button("Choose…").accessible_name("Choose where").clicked() && self.picker.is_none() {
                self.picker = Some(PathPicker::start((), "Where the sketch goes", PathKind::Folder, &self.parent));
            }
            ui.add(Label::new(RichText::new(self.parent.display().to_string()).weak()).truncate());
        });
        ui.end_row();

        if self.pasted.is_none() {
            ui.weak("Language");
            ui.horizontal(|ui| {
                widgets::choose(ui, prefers_wgsl, false, "GLSL");
                widgets::choose(ui, prefers_wgsl, true, "WGSL");
            });
            ui.end_row();
        }

        ui.weak("Canvas");
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            ui.spacing_mut().button_padding.x = 6.0;
            widgets::choose(ui, &mut self.canvas_px, None, "Window");
            for (name, size_px) in &transport::SHAPES[..OFFERED_SHAPES] {
                widgets::choose(ui, &mut self.canvas_px, Some(*size_px), name);
            }
        });
        ui.end_row();
        is_entered
    }

    fn show_name(&mut self, ui: &mut Ui) -> bool {
        let id = egui::Id::unique("name of the new sketch");
        if !std::mem::replace(&mut self.has_selected_name, true) {
            let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
            let whole = CCursorRange::two(CCursor::new(0), CCursor::new(self.name.chars().count()));
            state.cursor.set_char_range(Some(whole));
            state.store(ui.ctx(), id);
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        let field = ui.add(TextEdit::singleline(&mut self.name).id(id).desired_width(f32::INFINITY).margin(6));
        let field = field.accessible_name("Name");
        let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
        if self.picker.is_none() && ui.memory(|memory| memory.focused().is_none()) {
            field.request_focus();
        }
        is_entered
    }

    /// Returns whether the sketch is to be made.
    fn show_buttons(&self, ui: &mut Ui, is_entered: bool) -> bool {
        let has_name = Path::new(self.name.trim()).file_name().is_some();
        let is_refused = has_name && is_taken(&self.folder());
        let is_usable = has_name && !is_refused;
        let row = ui.horizontal(|ui| {
            let is_clicked = ui.add_enabled(is_usable, widgets::main_button("Create")).clicked();
            if ui.button("Cancel").clicked() {
                ui.close();
            }
            if is_refused {
                ui.colored_label(theme::WARNING, "Something of that name is there already.");
            }
            is_clicked || is_entered && is_usable
        });
        row.inner
    }

    fn create(&mut self, on: &mut Acting) {
        let language = if on.panels.layout.prefers_wgsl { Language::Wgsl } else { Language::Glsl };
        let mut seed = self.pasted.take().unwrap_or_else(|| SketchSeed::blank(language));
        if self.canvas_px.is_some() {
            let stated = seed.files.get(settings::FILE_NAME).map(|bytes| String::from_utf8_lossy(bytes).into_owned());
            let mut document = stated.and_then(|text| text.parse().ok()).unwrap_or_default();
            write_canvas(&mut document, self.canvas_px);
            seed.files.insert(settings::FILE_NAME.into(), document.to_string().as_bytes().into());
        }
        let folder = self.folder();
        on.panels.projects.expect(&folder, &seed);
        on.ask(Command::Project(ProjectCommand::Create { folder, files: seed.files }));
    }
}
