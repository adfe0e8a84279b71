//! The section that sets the viewed pass's format and scale, and what each of its textures reads and how.

use std::path::Path;

use egui::{ComboBox, DragValue, RichText, Ui};

use super::model::{Command, Model, PanelOutput, ResourceInfo};
use super::picker::{PathKind, PathPicker};
use super::projects::ProjectCommand;
use super::shortcuts::{Shortcut, hint};
use super::{theme, widgets};
use crate::base::files::{Files, usual_folder};
use crate::base::medium::Medium;
use crate::project::plan::{Extent, Pass, Read, Sampling, Wire};
use crate::project::sketch::settings::{Filter, Format, Wrap};
use crate::shader::Dimension;
use crate::shader::names::{self, SAME_TEXTURE_PREFIX};
use crate::studio::unsaved::MEDIA_FOLDER;
use crate::studio::unsaved::passes::{InputChange, PassChange, spelled};

const FORMATS: [(Format, &str); 3] = [
    (Format::Rgba8, "Values from 0 to 1 in 256 steps. It is the quickest"),
    (Format::Rgba16f, "Half floats, which suit light and glow"),
    (Format::Rgba32f, "Whole floats, which suit simulations"),
];
const SCALES: [(f64, &str); 4] = [(0.25, "¼"), (0.5, "½"), (1.0, "1"), (2.0, "2")];
const LABEL_WIDTH: f32 = 48.0;

/// One texture or sampler of one pass.
#[derive(Clone)]
struct InputName {
    pass: String,
    input: String,
}

impl InputName {
    fn set(&self, change: InputChange, output: &mut PanelOutput) {
        let Self { pass, input } = self.clone();
        output.ask(Command::Project(ProjectCommand::SetInput { pass, input, change }));
    }
}

/// A pass that is being set while something else is in view.
struct ChosenPass {
    name: String,
    while_viewing: String,
}

/// The section.
#[derive(Default)]
pub struct WiringPanel {
    chosen: Option<ChosenPass>,
    picker: Option<PathPicker<InputName>>,
    /// The scale is being dragged to this. It is set once that ends, since each new size makes new targets.
    dragged_scale: Option<f64>,
}

impl WiringPanel {
    /// Takes the file dialog's answer, whether or not the section is still shown.
    pub fn take_chosen_file(&mut self, ui: &Ui, output: &mut PanelOutput) {
        if let Some((InputName { pass, input }, path)) = PathPicker::poll(&mut self.picker, ui) {
            output.ask(Command::Project(ProjectCommand::UseFile { pass, input, path }));
        }
    }

    pub fn show(&mut self, ui: &mut Ui, model: &Model, viewed: &ResourceInfo, output: &mut PanelOutput) {
        ui.spacing_mut().item_spacing = egui::vec2(4.0, 4.0);
        ui.spacing_mut().button_padding.x = 6.0;
        self.chosen.take_if(|chosen| chosen.while_viewing != viewed.name);
        let passes = &model.program.plan.passes;
        let chosen = self.chosen.as_ref().and_then(|chosen| own_passes(model).find(|pass| pass.name == chosen.name));
        match chosen.or(viewed.pass().map(|pass| &passes[pass])) {
            Some(pass) => {
                self.choose_pass(ui, model, pass, viewed);
                if pass.cadence.effect().is_some() {
                    ui.weak("This pass is an effect's, and is set in the effect's own sketch.");
                } else {
                    self.show_pass(ui, model, pass, output);
                }
                // A texture that nothing feeds is the next thing to set, whichever pass it is in.
                self.show_readers(ui, model, Wire::Nothing, Some(pass), output);
            }
            None => self.show_readers(ui, model, viewed.wire, None, output),
        }
        if model.work.has_unsaved_settings_text() {
            let save = ui.add(egui::Button::new("Save to sketch.toml"));
            if save.on_hover_text(hint(ui, Shortcut::Save)).clicked() {
                output.run(Shortcut::Save);
            }
        }
    }

    /// Another pass can be set while the finished picture stays in view.
    fn choose_pass(&mut self, ui: &mut Ui, model: &Model, pass: &Pass, viewed: &ResourceInfo) {
        ui.horizontal(|ui| {
            let menu = ComboBox::from_id_salt("pass to set").width(140.0).height(400.0).truncate();
            let menu = menu.selected_text(&pass.name).show_ui(ui, |ui| {
                for other in own_passes(model) {
                    let item = ui.selectable_label(other.name == pass.name, &other.name);
                    if item.accessible_name(format!("Set up {}", other.name)).clicked() {
                        self.chosen = Some(ChosenPass { name: other.name.clone(), while_viewing: viewed.name.clone() });
                    }
                }
            });
            menu.response.accessible_name("Pass to set up");
            if pass.formula.is_none() && pass.target().is_some() {
                let [width, height] = pass.extent.size_px(model.playback.size_px);
                ui.weak(format!("{width}×{height}"));
            }
        });
    }

    /// Shows each texture that reads `wire`, in every pass but the one that is `listed` already.
    fn show_readers(
        &mut self,
        ui: &mut Ui,
        model: &Model,
        wire: Wire,
        listed: Option<&Pass>,
        output: &mut PanelOutput,
    ) {
        for pass in own_passes(model).filter(|pass| listed.is_none_or(|listed| listed.name != pass.name)) {
            for (name, read) in
                pass.reads.iter().filter(|(name, read)| read.wire == wire && is_the_author_s(pass, name))
            {
                widgets::heading(ui, &format!("In {}", pass.name));
                self.show_texture(ui, model, pass, name, read, output);
            }
        }
    }

    fn show_pass(&mut self, ui: &mut Ui, model: &Model, pass: &Pass, output: &mut PanelOutput) {
        if let Some(target) = pass.target() {
            let mut change = None;
            row(ui, "Format", |ui| {
                for (format, help) in FORMATS {
                    if widgets::toggle(ui, format == target.format, format.to_string()).on_hover_text(help).clicked() {
                        change = Some(PassChange::Format(format));
                    }
                }
            });
            if target.dimension == Dimension::Flat {
                row(ui, "Scale", |ui| change = self.choose_scale(ui, pass).map(PassChange::Scale).or(change));
            }
            if let Some(change) = change {
                output.ask(Command::Project(ProjectCommand::SetPass { pass: pass.name.clone(), change }));
            }
        }
        for (name, read) in pass.reads.iter().filter(|(name, _)| is_the_author_s(pass, name)) {
            ui.separator();
            self.show_texture(ui, model, pass, name, read, output);
        }
        let follows_texture =
            |name: &str| name.strip_suffix("Sampler").is_some_and(|name| pass.reads.contains_key(name));
        for (name, sampling) in &pass.samplers {
            if !follows_texture(name) && !name.starts_with(names::RESERVED_PREFIX) {
                ui.label(RichText::new(name).monospace());
                show_sampling(ui, &InputName { pass: pass.name.clone(), input: name.clone() }, *sampling, output);
            }
        }
        if pass.reads.is_empty() {
            ui.label(RichText::new("Sample iChannel0 in the code, and choose its picture here.").small().weak());
        }
    }

    fn choose_scale(&mut self, ui: &mut Ui, pass: &Pass) -> Option<f64> {
        let stated = match pass.extent {
            Extent::Scaled(scale) if pass.formula.is_none() => Some(scale),
            _ => None,
        };
        let mut chosen = None;
        for (scale, label) in SCALES {
            let button = widgets::toggle(ui, stated == Some(scale), label);
            if button.accessible_name(format!("Scale {scale}")).clicked() {
                chosen = Some(scale);
            }
        }
        let mut scale = self.dragged_scale.or(stated).unwrap_or(1.0);
        let field = DragValue::new(&mut scale).range(0.01..=16.0).speed(0.01).max_decimals(3);
        let field = ui.add(field.clamp_existing_to_range(false).update_while_editing(false));
        let field = field.accessible_name("Scale of the pass");
        if field.changed() {
            self.dragged_scale = Some((scale * 1e3).round() / 1e3);
        }
        if field.dragged() { chosen } else { self.dragged_scale.take().or(chosen) }
    }

    fn show_texture(
        &mut self,
        ui: &mut Ui,
        model: &Model,
        pass: &Pass,
        name: &str,
        read: &Read,
        output: &mut PanelOutput,
    ) {
        let input = name.strip_prefix(SAME_TEXTURE_PREFIX).unwrap_or(name);
        let name = InputName { pass: pass.name.clone(), input: input.into() };
        ui.horizontal(|ui| {
            ui.label(RichText::new(input).monospace());
            let color = if read.wire == Wire::Nothing { theme::WARNING } else { theme::TEXT };
            let current = RichText::new(source_of(model, read)).color(color);
            let menu = ComboBox::from_id_salt((&pass.name, input)).width(ui.available_width()).height(400.0);
            let menu =
                menu.truncate().selected_text(current).show_ui(ui, |ui| self.list_sources(ui, model, &name, output));
            menu.response.accessible_name(format!("Source of {input}"));
        });
        if model.request.textures.contains_key(input) {
            ui.label(RichText::new("Keep this file in the sketch to set its wrap and filter.").small().weak());
        } else if read.wire != Wire::Nothing {
            show_sampling(ui, &name, read.sampling, output);
        }
    }

    fn list_sources(&mut self, ui: &mut Ui, model: &Model, name: &InputName, output: &mut PanelOutput) {
        if ui.button("Choose a file…").clicked() && self.picker.is_none() {
            let folder = dirs::picture_dir().unwrap_or_else(usual_folder);
            self.picker = Some(PathPicker::start(name.clone(), "Choose a picture or a video", PathKind::File, &folder));
        }
        let sketch = &model.program.sketch;
        let groups = [
            ("Files", media_files(model)),
            ("Passes", sketch.shaders.keys().filter(|name| !is_library(model, name)).cloned().collect()),
            ("Texts", sketch.settings.text.keys().cloned().collect()),
            ("Built in", built_in_textures()),
        ];
        for (title, sources) in groups {
            if !sources.is_empty() {
                widgets::heading(ui, title);
            }
            for source in sources {
                if ui.selectable_label(false, &source).accessible_name(format!("Read {source}")).clicked() {
                    name.set(InputChange::Source(source), output);
                }
            }
        }
    }
}

/// Lists the passes that are not an effect's.
fn own_passes<'a>(model: &'a Model) -> impl Iterator<Item = &'a Pass> {
    model.program.plan.passes.iter().filter(|pass| pass.cadence.effect().is_none())
}

/// A host's prelude may read a texture a second time under a reserved name.
fn is_the_author_s(pass: &Pass, name: &str) -> bool {
    match name.strip_prefix(SAME_TEXTURE_PREFIX) {
        Some(own_name) => !pass.reads.contains_key(own_name),
        None => !name.starts_with(names::RESERVED_PREFIX),
    }
}

/// Says whether the shader called `name` is only included by running passes.
pub fn is_library(model: &Model, name: &str) -> bool {
    let is_running = model.resource(name).is_some_and(|resource| resource.pass().is_some());
    let programs = std::iter::once(model.program).chain(model.program.synth.as_deref());
    let mut files = programs.flat_map(|program| &program.plan.passes).flat_map(|pass| pass.code.source.files());
    !is_running && files.any(|file| model.program.sketch.shaders[name].contains(&file.path))
}

fn built_in_textures() -> Vec<String> {
    names::undeclared_textures().filter(|name| !names::CHANNELS.contains(name)).map(String::from).collect()
}

/// Lists the media in the sketch's folder and in the one that kept files go to, as `sketch.toml` would name them.
fn media_files(model: &Model) -> Vec<String> {
    let beside = model.program.sketch.media.values().flatten().filter_map(|path| path.file_name());
    let mut files: Vec<String> = beside.map(|name| name.to_string_lossy().into_owned()).collect();
    if let Some(folder) = model.work.home().folder() {
        let kept = Files::default().list(&folder.join(MEDIA_FOLDER)).unwrap_or_default();
        let media = kept.into_iter().filter(|name| Medium::of(Path::new(name)).is_some());
        files.extend(media.map(|name| format!("{MEDIA_FOLDER}/{name}")));
    }
    files
}

fn source_of(model: &Model, read: &Read) -> String {
    let plan = &model.program.plan;
    match read.wire {
        Wire::Nothing => "Nothing yet".into(),
        Wire::Asset(asset) => plan.assets[asset].name.clone(),
        Wire::Store(store) => plan.stores[store].name.clone(),
        Wire::Pass(pass) => {
            let pass = &plan.passes[pass];
            let name = read.output.map_or(&pass.name, |output| &pass.outputs[output].name);
            if read.previous { format!("{name}, a frame ago") } else { name.clone() }
        }
    }
}

fn row(ui: &mut Ui, label: &str, contents: impl FnOnce(&mut Ui)) {
    ui.horizontal(|ui| {
        let (_, room) = ui.allocate_space(egui::vec2(LABEL_WIDTH, ui.spacing().interact_size.y));
        ui.painter().text(room.left_center(), egui::Align2::LEFT_CENTER, label, theme::BODY, theme::MUTED);
        contents(ui);
    });
}

fn show_sampling(ui: &mut Ui, name: &InputName, sampling: Sampling, output: &mut PanelOutput) {
    let mut offer = |ui: &mut Ui, is_chosen: bool, word: String, change: InputChange| {
        let button = widgets::toggle(ui, is_chosen, &word).accessible_name(format!("{word} for {}", name.input));
        if button.clicked() {
            name.set(change, output);
        }
    };
    row(ui, "Wrap", |ui| {
        for wrap in [Wrap::Clamp, Wrap::Repeat, Wrap::Mirror] {
            offer(ui, wrap == sampling.wrap, spelled(wrap), InputChange::Wrap(wrap));
        }
    });
    row(ui, "Filter", |ui| {
        for filter in [Filter::Nearest, Filter::Linear, Filter::Mipmap] {
            offer(ui, filter == sampling.filter, spelled(filter), InputChange::Filter(filter));
        }
    });
}
