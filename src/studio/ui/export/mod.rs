//! The export dialog.

mod publishing;
mod stretch;

use std::path::Path;

use egui::{DragValue, Ui};

pub use stretch::ExportSource;

use super::model::{Command, ExportProgress, Model, PanelOutput};
use super::picker::{PathKind, PathPicker};
use super::{theme, widgets};
use crate::base::files::{name_for, unused_path, usual_folder};
use crate::export::{DEFAULT_QUALITY, Destination, ExportJob, FileType};
use crate::publish::Outlet;
use publishing::{PublishForm, outlet_name};
use stretch::Stretch;

/// Each of these is the picture's shape with a shorter side of this length.
const SIZES: [(&str, u32); 3] = [("720p", 720), ("1080p", 1080), ("4K", 2160)];
/// This is the name of each picture of a sequence.
const FRAME_NUMBER: &str = "%05d";

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum DialogStage {
    #[default]
    Closed,
    Filling,
    Exporting,
}

/// The dialog, which remembers its form from one export to the next.
#[derive(Default)]
pub struct ExportDialog {
    stage: DialogStage,
    form: ExportForm,
}

impl ExportDialog {
    pub fn is_open(&self) -> bool {
        self.stage != DialogStage::Closed
    }

    pub fn open(&mut self, model: &Model) {
        self.stage = DialogStage::Filling;
        self.form.suggest_for(model);
    }

    pub fn show(&mut self, ui: &Ui, model: &Model, output: &mut PanelOutput) {
        const TITLE: &str = "Export";
        const WIDTH: f32 = 520.0;

        if let Some(progress) = model.activity.export {
            self.stage = DialogStage::Exporting;
            widgets::dialog(ui, TITLE, WIDTH, |ui| show_progress(ui, progress, output));
            return;
        }
        let is_filling = self.stage == DialogStage::Filling;
        let stays_open = is_filling && widgets::dialog(ui, TITLE, WIDTH, |ui| self.form.show(ui, model, output));
        if let Some(((), folder)) = PathPicker::poll(&mut self.form.picker, ui) {
            self.form.move_to(&folder);
        }
        if !stays_open {
            self.stage = DialogStage::Closed;
        } else if output.commands.iter().any(|command| matches!(command, Command::Export { .. } | Command::Publish(_)))
        {
            // A quick export can be over before its progress has been shown.
            self.stage = DialogStage::Exporting;
        }
    }
}

fn show_progress(ui: &mut Ui, ExportProgress { done_share, spent }: ExportProgress, output: &mut PanelOutput) {
    let mut text = format!("{:.0}%", 100.0 * done_share);
    if done_share > 0.0 && spent.as_secs() > 0 {
        let secs_left = (spent.as_secs_f64() * (1.0 - done_share) / done_share).ceil() as u64;
        text += &format!(", {}:{:02} left", secs_left / 60, secs_left % 60);
    }
    ui.add(egui::ProgressBar::new(done_share as f32).desired_height(8.0).fill(theme::ACCENT));
    ui.horizontal(|ui| {
        if ui.button("Cancel").clicked() {
            output.ask(Command::CancelExport);
        }
        ui.weak(text);
    });
}

/// What the user has filled in.
struct ExportForm {
    path: String,
    picker: Option<PathPicker<()>>,
    /// Until the user has chosen a format, it follows whether the sketch is paused.
    has_chosen_format: bool,
    /// With none, the size is that of the canvas, or else of the picture on screen.
    size_px: Option<[u32; 2]>,
    stretch: Stretch,
    supersample: u32,
    motion_blur: u32,
    quality: u8,
    is_16_bit: bool,
    has_alpha: bool,
    publishing: PublishForm,
}

impl Default for ExportForm {
    fn default() -> Self {
        Self {
            path: usual_folder().join("clip").display().to_string(),
            picker: None,
            has_chosen_format: false,
            size_px: None,
            stretch: Stretch::default(),
            supersample: 1,
            motion_blur: 1,
            quality: DEFAULT_QUALITY,
            is_16_bit: false,
            has_alpha: false,
            publishing: PublishForm::default(),
        }
    }
}

fn row(ui: &mut Ui, label: &str, contents: impl FnOnce(&mut Ui)) {
    ui.weak(label);
    ui.horizontal(contents);
    ui.end_row();
}

/// Offers some counts, of which 1 is off.
fn choose_count(ui: &mut Ui, count: &mut u32, choices: [u32; 4], unit: &str) {
    for choice in choices {
        let label = if choice == 1 { "Off".into() } else { format!("{choice}{unit}") };
        ui.selectable_value(count, choice, label);
    }
}

impl ExportForm {
    /// Names the file after the sketch, and goes back to the picture on screen.
    fn suggest_for(&mut self, model: &Model) {
        let last = Path::new(&self.path);
        let usual = if model.playback.is_paused || model.playback.is_still { "png" } else { "mp4" };
        let extension = last.extension().filter(|_| self.has_chosen_format).unwrap_or(usual.as_ref());
        self.suggest_path(&last.with_file_name(name_for(&model.title)).with_added_extension(extension));
        self.size_px = None;
        self.stretch.forget_place();
    }

    fn suggest_path(&mut self, path: &Path) {
        let path = unused_path(path);
        self.path = std::path::absolute(&path).unwrap_or(path).display().to_string();
    }

    /// Keeps the file's name, or that of a sequence's folder, and puts it in `folder`.
    fn move_to(&mut self, folder: &Path) {
        let is_sequence = Path::new(&self.path).file_stem() == Some(FRAME_NUMBER.as_ref());
        self.set_sequence(false);
        self.path = folder.join(Path::new(&self.path).file_name().unwrap_or_default()).display().to_string();
        self.set_sequence(is_sequence);
    }

    /// Turns `a.png` into `a/%05d.png`, or the other way round.
    fn set_sequence(&mut self, is_sequence: bool) {
        let path = Path::new(&self.path);
        let extension = path.extension().unwrap_or_default().to_owned();
        let mut base = match path.parent() {
            Some(folder) if path.file_stem() == Some(FRAME_NUMBER.as_ref()) => folder.to_owned(),
            _ => path.with_extension(""),
        };
        if is_sequence {
            base = unused_path(&base).join(FRAME_NUMBER);
        }
        self.suggest_path(&base.with_added_extension(extension));
    }

    fn size_px(&self, model: &Model) -> [u32; 2] {
        let usual_px = model.program.sketch.settings.canvas_px().unwrap_or(model.playback.size_px);
        self.size_px.unwrap_or(self.suited(usual_px))
    }

    /// An MP4 needs even sides.
    fn suited(&self, size_px: [u32; 2]) -> [u32; 2] {
        let is_mp4 = FileType::of(self.path.trim()) == Some(FileType::Mp4);
        if is_mp4 { size_px.map(|side| side.next_multiple_of(2)) } else { size_px }
    }

    fn job(&self, model: &Model) -> Result<(ExportJob, ExportSource), String> {
        let mut job = ExportJob::new(Destination::parse(self.path.trim())?, self.size_px(model));
        let file_type = job.destination.file_type;
        job.supersample = self.supersample;
        job.motion_blur = self.motion_blur;
        job.quality = self.quality;
        job.is_16_bit = self.is_16_bit && file_type == FileType::Png;
        job.has_alpha = self.has_alpha && file_type.holds_alpha();
        let source = self.stretch.apply(&mut job, model)?;
        job.check().map_err(|conflict| conflict.message)?;
        Ok((job, source))
    }

    fn show(&mut self, ui: &mut Ui, model: &Model, output: &mut PanelOutput) {
        // This is asked first, since a field lets go of the keyboard on the Enter that ends it.
        let is_confirmed = widgets::is_confirmed(ui) && self.picker.is_none();
        let grid = egui::Grid::new("export").min_col_width(90.0).spacing([8.0, 8.0]);
        // A dialog only offers the room that it last had, which may have been that of the progress bar.
        let most_height = ui.ctx().content_rect().height() - 150.0;
        let fields = egui::ScrollArea::vertical().max_height(most_height).min_scrolled_height(most_height);
        fields.show(ui, |ui| grid.show(ui, |ui| self.show_fields(ui, model)));
        ui.add_space(6.0);
        let path = Path::new(self.path.trim());
        if let Some(outlet) = Outlet::of(path) {
            ui.horizontal_wrapped(|ui| self.publishing.show_buttons(ui, path, outlet, output));
            return;
        }
        let job = self.job(model);
        let is_there = |(job, _): &(ExportJob, _)| {
            [0, job.frames.end - 1].iter().any(|frame| job.destination.path(*frame).exists())
        };
        let replaces = job.as_ref().is_ok_and(is_there);
        let has_devices = model.request.microphone || model.request.camera.is_some();
        ui.horizontal_wrapped(|ui| {
            let start = ui.add_enabled(job.is_ok(), widgets::main_button(if replaces { "Replace" } else { "Start" }));
            if ui.button("Close").clicked() {
                ui.close();
            }
            match &job {
                Err(conflict) => ui.colored_label(theme::WARNING, conflict),
                Ok(_) if replaces => ui.colored_label(theme::WARNING, "That file is there already."),
                Ok((_, ExportSource::Screen)) => ui.weak("It is the picture on screen."),
                Ok(_) if has_devices => {
                    ui.colored_label(theme::WARNING, "The microphone and the camera are not exported.")
                }
                Ok((_, ExportSource::Replay { .. })) => {
                    ui.weak("What you did is replayed, with the code as it is now.")
                }
                Ok(_) => ui.weak("It is drawn afresh."),
            };
            // Replacing a file takes a click.
            if (start.clicked() || !replaces && is_confirmed)
                && let Ok((job, source)) = job
            {
                output.ask(Command::Export { job: Box::new(job), source });
            }
        });
    }

    fn show_fields(&mut self, ui: &mut Ui, model: &Model) {
        let destination = Destination::parse(self.path.trim()).ok();
        let file_type = destination.as_ref().map(|destination| destination.file_type);
        let is_still = destination.is_some_and(|destination| !destination.takes_every_frame());
        let is_picture = file_type.is_some_and(FileType::is_picture);
        let mut is_sequence = is_picture && !is_still;

        row(ui, "Format", |ui| {
            for choice in FileType::ALL {
                if widgets::toggle(ui, file_type == Some(choice), choice.name()).clicked() {
                    self.path = Path::new(&self.path).with_extension(choice.extension()).display().to_string();
                    self.set_sequence(is_sequence && choice.is_picture());
                    self.has_chosen_format = true;
                }
            }
        });
        let outlet = Outlet::of(Path::new(self.path.trim()));
        row(ui, "Publish as", |ui| {
            for choice in Outlet::ALL {
                if widgets::toggle(ui, outlet == Some(choice), outlet_name(choice)).clicked() {
                    self.path = Path::new(&self.path).with_extension(choice.extension()).display().to_string();
                    self.set_sequence(false);
                    self.has_chosen_format = true;
                }
            }
        });
        row(ui, "File", |ui| {
            let width = if is_picture { 225.0 } else { 335.0 };
            ui.add(egui::TextEdit::singleline(&mut self.path).desired_width(width).margin(4)).accessible_name("Path");
            if ui.button("Folder…").clicked() && self.picker.is_none() {
                let folder = Path::new(&self.path).with_file_name("");
                self.picker = Some(PathPicker::start((), "Where the export goes", PathKind::Folder, &folder));
            }
            if is_picture && ui.checkbox(&mut is_sequence, "Every frame").changed() {
                self.set_sequence(is_sequence);
            }
        });
        if let Some(outlet) = outlet {
            return self.publishing.show_fields(ui, outlet);
        }
        self.stretch.show(ui, model, is_still);
        if file_type != Some(FileType::Wav) {
            row(ui, "Size", |ui| self.choose_size(ui, model));
            row(ui, "Supersample", |ui| choose_count(ui, &mut self.supersample, [1, 2, 3, 4], "×"));
            row(ui, "Motion blur", |ui| choose_count(ui, &mut self.motion_blur, [1, 4, 16, 64], " samples"));
            row(ui, "Encoding", |ui| self.choose_encoding(ui, file_type));
        }
    }

    fn choose_size(&mut self, ui: &mut Ui, model: &Model) {
        let shown_px = self.size_px(model);
        let mut size_px = shown_px;
        for (side, name) in size_px.iter_mut().zip(["Width", "Height"]) {
            ui.add(DragValue::new(side).range(1..=65_535)).accessible_name(name);
        }
        let canvas_px = model.program.sketch.settings.canvas_px();
        let shape = canvas_px.unwrap_or(model.playback.size_px).map(f64::from);
        if let Some(canvas_px) = canvas_px {
            ui.selectable_value(&mut size_px, self.suited(canvas_px), "Canvas");
        }
        if canvas_px != Some(model.playback.size_px) {
            ui.selectable_value(&mut size_px, self.suited(model.playback.size_px), "Screen");
        }
        for (name, shorter_px) in SIZES {
            let scale = f64::from(shorter_px) / shape[0].min(shape[1]);
            ui.selectable_value(&mut size_px, shape.map(|side| 2 * (side * scale / 2.0).round() as u32), name);
        }
        if size_px != shown_px {
            self.size_px = Some(size_px);
        }
    }

    fn choose_encoding(&mut self, ui: &mut Ui, file_type: Option<FileType>) {
        match file_type {
            Some(FileType::Png) => ui.checkbox(&mut self.is_16_bit, "16 bits"),
            Some(FileType::Exr) => ui.weak("The stored floats, with alpha."),
            Some(FileType::Gif) => ui.weak("256 colours a frame, at 50 fps at most."),
            _ => ui.add(egui::Slider::new(&mut self.quality, 1..=100).text("Quality")),
        };
        if matches!(file_type, Some(FileType::Png | FileType::Webm)) {
            ui.checkbox(&mut self.has_alpha, "Alpha");
        }
    }
}
