//! The panels. They are shown a [`Model`] and fill in an [`Output`], so they can be tested with no window.

mod bars;
mod controls;
mod export;
mod focus;
mod gallery;
mod graph;
mod header;
mod inspector;
mod model;
mod notices;
mod shortcuts;
mod sketch_input;
mod source;
mod table;
mod theme;
mod viewer;
mod widgets;

use egui::emath::GuiRounding;
use egui::{Panel, Rect, Ui, vec2};
use serde::{Deserialize, Serialize};

pub use model::{Activity, Answer, Command, Edit, ExportProgress, Model, Output, Playback, Scale, SurfaceInfo};
pub use theme::{CANVAS, install as install_theme};

use crate::project::plan::TextureSource;
use crate::runtime::inspect::{Look, texel_at};
use crate::shader::probe::Probe;
use focus::Focus;
use shortcuts::Shortcut;
use viewer::{Camera, Hover};

const SIDE_WIDTH: f32 = 290.0;
/// Of the window's width, until the user drags it: 72 columns at 1280.
const SOURCE_SHARE: f32 = 0.46;
/// A narrower window has no room for the controls beside the picture.
const NARROWEST_WITH_SIDE: f32 = 720.0;

/// How the user has arranged the tools.
#[derive(Clone, Copy, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Layout {
    shows_inspector: bool,
    shows_source: bool,
    source_width: Option<u16>,
}

#[derive(Default)]
pub struct Panels {
    pub layout: Layout,
    is_visible: bool,
    is_fullscreen: bool,
    shows_graph: bool,
    shows_help: bool,
    shows_warnings: bool,
    /// Whose warnings and viewer settings these are.
    title: String,
    warning_count: usize,
    focus: Focus,
    camera: Camera,
    hover: Option<Hover>,
    source: source::SourcePane,
    gallery: gallery::Gallery,
    export: export::ExportDialog,
    controls: controls::Controls,
    notices: notices::Notices,
    tables: table::Tables,
    /// egui lets go of a text on Escape before the panels see the key.
    was_typing: bool,
    input: sketch_input::SketchInput,
}

impl Panels {
    pub fn new(is_visible: bool, with_gallery: bool, layout: Layout) -> Self {
        let mut panels = Self { is_visible, layout, ..Self::default() };
        panels.gallery.is_open = with_gallery;
        panels
    }

    /// For when egui has been started afresh.
    pub fn forget_textures(&mut self) {
        let is_open = std::mem::take(&mut self.gallery).is_open;
        self.gallery.is_open = is_open;
    }

    /// egui may call this more than once for a frame; `output` collects from every call.
    pub fn show(&mut self, ui: &mut Ui, model: &Model, output: &mut Output) {
        if self.title != model.title {
            (self.title, self.focus, self.camera, self.warning_count) =
                (model.title.clone(), Focus::default(), Camera::default(), 0);
        }
        self.shows_warnings |= model.warnings.len() > std::mem::replace(&mut self.warning_count, model.warnings.len());
        let wants_keys = model.program.plan.has_source(&TextureSource::Keyboard);
        let is_modal = ui.memory(|memory| memory.top_modal_layer().is_some());
        for shortcut in shortcuts::pressed(ui, self.was_typing, wants_keys && self.input.is_over_picture) {
            if !is_modal || matches!(shortcut, Shortcut::Help | Shortcut::Gallery) {
                self.obey(ui, shortcut, model, output);
            }
        }
        let has_controls = !model.params.list().is_empty() && ui.max_rect().width() >= NARROWEST_WITH_SIDE;
        output.picture_px = self.picture_px(ui, has_controls);
        output.queries.badges = self.is_visible;
        if self.is_visible {
            self.show_panels(ui, model, has_controls, output);
        }
        egui::CentralPanel::no_frame().show(ui, |ui| {
            let room = ui.max_rect();
            ui.shrink_clip_rect(room);
            let sketch_rect = self.show_centre(ui, model, output);
            output.actions.extend(self.input.gather(
                ui,
                sketch_rect.filter(|_| !is_modal),
                wants_keys && !ui.ctx().text_edit_focused(),
                model.playback.paused,
            ));
            if let Some(place) = self.notices.show(ui, room, model, self.is_visible && self.shows_warnings, output) {
                (self.is_visible, self.layout.shows_source) = (true, true);
                self.source.go_to(&place);
            }
        });
        self.gallery.show(ui, model.activity.recent, output);
        self.export.show(ui, model, output);
        notices::ask_about_unsaved_text(ui, model, output);
        self.was_typing = ui.ctx().text_edit_focused();
        self.shows_help = self.shows_help && shortcuts::show_help(ui);
    }

    /// The room that the usual layout leaves. Opening a tool shrinks the view and not this, so it changes no target.
    fn picture_px(&self, ui: &Ui, has_controls: bool) -> [u32; 2] {
        let (window, scale) = (ui.max_rect(), ui.pixels_per_point());
        let below = vec2(if has_controls { SIDE_WIDTH } else { 0.0 }, bars::STRIP_HEIGHT + bars::TRANSPORT_HEIGHT);
        let room = if self.is_visible {
            Rect::from_min_max(window.min + vec2(0.0, header::HEIGHT), window.max - below)
        } else {
            window
        };
        <[f32; 2]>::from(room.round_to_pixels(scale).size() * scale).map(|side| (side.round() as u32).max(1))
    }

    fn show_panels(&mut self, ui: &mut Ui, model: &Model, has_controls: bool, output: &mut Output) {
        let bar = |panel: Panel, height: f32, margin: i8| {
            panel.resizable(false).exact_size(height).show_separator_line(false).frame(theme::panel(12, margin))
        };
        bar(Panel::top("header"), header::HEIGHT, 0).show(ui, |ui| self.show_header(ui, model, output));
        bar(Panel::bottom("transport"), bars::TRANSPORT_HEIGHT, 0)
            .show(ui, |ui| bars::show_transport(ui, model, output));
        let inspected =
            self.focus.surface(model).filter(|surface| self.layout.shows_inspector && surface.table.is_none());
        if has_controls || inspected.is_some() {
            bar(Panel::right("side"), SIDE_WIDTH, 0).show(ui, |ui| match inspected {
                Some(surface) => inspector::show(ui, model, &mut self.focus, surface, output),
                None => self.controls.show(ui, model, output),
            });
        }
        if self.layout.shows_source {
            let panel = Panel::left("source")
                .frame(theme::panel(10, 2))
                .default_size(
                    self.layout.source_width.map_or(SOURCE_SHARE * ui.ctx().content_rect().width(), f32::from),
                )
                .size_range(240.0..=(ui.available_width() - 160.0).max(240.0));
            let shown = panel.show(ui, |ui| self.source.show(ui, model, &mut self.focus, output));
            self.layout.source_width = Some(shown.response.rect.width().round() as u16);
        }
        bar(Panel::bottom("strip"), bars::STRIP_HEIGHT, 6)
            .show(ui, |ui| bars::show_strip(ui, model, &mut self.focus, output));
    }

    /// Returns where the sketch takes the pointer.
    fn show_centre(&mut self, ui: &mut Ui, model: &Model, output: &mut Output) -> Option<Rect> {
        self.hover = None;
        let surface = self.focus.surface(model)?;
        if !self.is_visible {
            return viewer::show_plain(ui, surface).sketch_rect;
        }
        if self.shows_graph {
            output.queries.timings = true;
            self.shows_graph = !graph::show(ui, model, &mut self.focus);
            return None;
        }
        if let Some((layout, bytes)) = &surface.table {
            self.tables.show(ui, model, &surface.name, (layout, *bytes), output);
            return None;
        }
        output.queries.image = self.focus.image_query(surface);
        self.normalise_when_ready(model, surface, output);
        let with_loupe = self.layout.shows_inspector || self.layout.shows_source;
        let viewed = viewer::show(ui, model, &mut self.focus, &mut self.camera, surface, with_loupe, output);
        self.show_caption(ui, model, surface);
        self.hover = viewed.hover;
        viewed.sketch_rect
    }

    fn normalise_when_ready(&mut self, model: &Model, surface: &SurfaceInfo, output: &mut Output) {
        if self.focus.wants_normalising {
            let plane = self.focus.plane(surface);
            if let Some((_, stats)) = model
                .findings
                .stats
                .as_ref()
                .filter(|(read, _)| *read == plane && model.findings.probed == output.queries.image)
            {
                let look = self.focus.look(surface);
                (look.range, self.focus.wants_normalising) = (stats.range(look.channels), false);
            }
            output.queries.stats = Some(plane);
        }
    }

    /// Says what the view shows, whenever that is not simply the target.
    fn show_caption(&mut self, ui: &Ui, model: &Model, surface: &SurfaceInfo) {
        let (look, is_previous) = (*self.focus.look(surface), self.focus.plane(surface).previous);
        let subject = match self.focus.probed.as_ref().map(|probed| &probed.probe) {
            Some(_) if model.findings.probed.is_none() => "Compiling…".into(),
            Some(Probe::Variable(variable)) => format!("{} in {}", variable.name, surface.name),
            Some(_) => format!("Loop iterations in {}", surface.name),
            None if is_previous => format!("{}, previous frame", surface.name),
            None if look != Look::default() => surface.name.clone(),
            None => return,
        };
        let [low, high] = look.range.map(|point| widgets::number(point.into(), 7));
        let galley = ui.painter().layout_no_wrap(format!("{subject}    {low} to {high}"), theme::SMALL, theme::TEXT);
        let plate = Rect::from_min_size(ui.max_rect().min + vec2(10.0, 10.0), galley.size() + vec2(16.0, 10.0));
        ui.painter().rect_filled(plate, 4, theme::PANEL.gamma_multiply(0.92));
        ui.painter().galley(plate.min + vec2(8.0, 5.0), galley, theme::TEXT);
    }

    fn obey(&mut self, ui: &Ui, shortcut: Shortcut, model: &Model, output: &mut Output) {
        let was_fullscreen = self.is_fullscreen;
        match shortcut {
            Shortcut::Pause => output.commands.push(Command::TogglePause),
            Shortcut::StepBack => output.commands.push(Command::StepBack),
            Shortcut::StepForward => output.commands.push(Command::StepForward),
            Shortcut::Restart => output.commands.push(Command::Restart),
            Shortcut::Mute => output.commands.push(Command::ToggleMute),
            Shortcut::Screenshot => output.commands.push(Command::Screenshot),
            Shortcut::Record => output.commands.push(Command::ToggleRecording),
            Shortcut::Export => self.export.open(model),
            Shortcut::Save if model.documents.needs_folder() => self.gallery.start_copy(None, &model.title),
            Shortcut::Save => output.commands.push(Command::Edit(Edit::SaveAll)),
            Shortcut::Find => {
                (self.is_visible, self.layout.shows_source) = (true, true);
                self.source.find.open();
            }
            Shortcut::Fit => self.camera = Camera::default(),
            Shortcut::ActualSize => self.camera.wants_actual_size = true,
            Shortcut::Inspector => self.layout.shows_inspector ^= true,
            Shortcut::Source => self.layout.shows_source ^= true,
            Shortcut::Graph => self.shows_graph ^= true,
            Shortcut::Gallery => self.gallery.is_open ^= true,
            Shortcut::Panels => self.is_visible ^= true,
            Shortcut::Fullscreen => self.is_fullscreen ^= true,
            Shortcut::Help => self.shows_help ^= true,
            Shortcut::Normalise => self.focus.wants_normalising = true,
            Shortcut::Dismiss => {
                let was_open = ui.ctx().any_popup_open()
                    || std::mem::take(&mut self.shows_graph)
                    || self.focus.probed.take().is_some();
                self.is_fullscreen &= was_open || self.focus.pin.take().is_some();
            }
            _ => self.focus.surface(model).into_iter().for_each(|surface| self.adjust_view(shortcut, model, surface)),
        }
        if self.is_fullscreen != was_fullscreen {
            output.fullscreen = Some(self.is_fullscreen);
        }
    }

    fn adjust_view(&mut self, shortcut: Shortcut, model: &Model, surface: &SurfaceInfo) {
        let (size_px, index) = (
            surface.size_px(self.focus.plane(surface).level),
            model.surfaces.iter().position(|other| other.name == surface.name),
        );
        let select = |focus: &mut Focus, index: Option<usize>| {
            index
                .and_then(|index| model.surfaces.get(index))
                .into_iter()
                .for_each(|next| focus.select(model, &next.name))
        };
        match (shortcut, self.focus.pin) {
            (Shortcut::Select(index), _) => select(&mut self.focus, Some(index)),
            (Shortcut::Arrow([_, up]), None) => {
                select(&mut self.focus, index.and_then(|index| index.checked_add_signed(-isize::from(up))))
            }
            (Shortcut::Arrow(step), Some(pin)) => {
                let texel = texel_at(pin, size_px);
                self.focus.pin_texel([0, 1].map(|axis| texel[axis].saturating_add_signed(step[axis].into())), size_px);
            }
            (Shortcut::Brighter, _) => self.focus.look(surface).expose(0.5),
            (Shortcut::Darker, _) => self.focus.look(surface).expose(-0.5),
            (Shortcut::ResetLook, _) => self.focus.look(surface).reset(),
            (Shortcut::BadValues, _) => self.focus.look(surface).marks_bad_values ^= true,
            (Shortcut::HeatMap, _) if surface.pass().is_some() => self.focus.toggle_probe(Probe::Cost),
            _ => {}
        }
    }
}
