//! The export dialog.

use std::path::Path;

use egui::{DragValue, Ui};

use super::model::{Command, ExportProgress, Model, PanelOutput};
use super::{theme, widgets};
use crate::base::files::{name_for, unused_path};
use crate::export::{DEFAULT_QUALITY, Destination, ExportJob, FileType};

const SIZES: [(&str, [u32; 2]); 4] =
    [("720p", [1280, 720]), ("1080p", [1920, 1080]), ("4K", [3840, 2160]), ("Square", [1080, 1080])];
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
        if !stays_open {
            self.stage = DialogStage::Closed;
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
    size_px: [u32; 2],
    fps: f64,
    /// This is a clip's length, or a still's moment.
    secs: f64,
    supersample: u32,
    motion_blur: u32,
    quality: u8,
    is_16_bit: bool,
    has_alpha: bool,
    plays_performance: bool,
}

impl Default for ExportForm {
    fn default() -> Self {
        Self {
            path: String::new(),
            size_px: [1280, 720],
            fps: 60.0,
            secs: 5.0,
            supersample: 1,
            motion_blur: 1,
            quality: DEFAULT_QUALITY,
            is_16_bit: false,
            has_alpha: false,
            plays_performance: false,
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
    /// Names the file after the sketch, and takes the length of its last performance.
    fn suggest_for(&mut self, model: &Model) {
        let last = Path::new(&self.path);
        let extension = last.extension().unwrap_or("mp4".as_ref());
        self.suggest_path(&last.with_file_name(name_for(&model.title)).with_added_extension(extension));
        if let Some(performance) = model.activity.performance {
            self.plays_performance = true;
            self.secs = (performance.length_secs * 100.0).round() / 100.0;
        }
    }

    fn suggest_path(&mut self, path: &Path) {
        let path = unused_path(path);
        self.path = std::path::absolute(&path).unwrap_or(path).display().to_string();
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

    fn job(&self) -> Result<ExportJob, String> {
        let mut job = ExportJob::new(Destination::parse(self.path.trim())?, self.size_px);
        let file_type = job.destination.file_type;
        job.script.fps = self.fps;
        job.frames.end = if job.destination.takes_every_frame() {
            job.script.frames_in(self.secs)
        } else {
            (self.secs * self.fps).round() as u32 + 1
        };
        job.supersample = self.supersample;
        job.motion_blur = self.motion_blur;
        job.quality = self.quality;
        job.is_16_bit = self.is_16_bit && file_type == FileType::Png;
        job.has_alpha = self.has_alpha && file_type.holds_alpha();
        job.check().map_err(|conflict| conflict.message)?;
        Ok(job)
    }

    fn show(&mut self, ui: &mut Ui, model: &Model, output: &mut PanelOutput) {
        egui::Grid::new("export").min_col_width(90.0).spacing([8.0, 8.0]).show(ui, |ui| self.show_fields(ui, model));
        ui.add_space(6.0);
        let job = self.job();
        let is_there =
            |job: &ExportJob| [0, job.frames.end - 1].iter().any(|frame| job.destination.path(*frame).exists());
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
                Ok(_) if has_devices => {
                    ui.colored_label(theme::WARNING, "The microphone and the camera are not exported.")
                }
                Ok(_) => ui.weak("It is drawn afresh from time 0."),
            };
            if start.clicked()
                && let Ok(job) = job
            {
                let performance = if self.plays_performance { model.activity.performance } else { None };
                let performance = performance.map(|performance| performance.path.clone());
                output.ask(Command::Export { job: Box::new(job), performance });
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
                }
            }
        });
        row(ui, "File", |ui| {
            ui.add(egui::TextEdit::singleline(&mut self.path).desired_width(410.0).margin(4));
        });
        row(ui, if is_still { "At" } else { "Length" }, |ui| {
            ui.add(DragValue::new(&mut self.secs).range(0.0..=86_400.0).speed(0.05).suffix(" s"));
            ui.add(DragValue::new(&mut self.fps).range(1.0..=240.0).speed(0.2).max_decimals(3).suffix(" fps"));
            if is_picture && ui.checkbox(&mut is_sequence, "Every frame").changed() {
                self.set_sequence(is_sequence);
            }
        });
        row(ui, "Performance", |ui| {
            let Some(performance) = model.activity.performance else {
                ui.weak("F9 records the pointer, the keys and the controls.");
                return;
            };
            let label = format!("Play {} ({:.1} s)", performance.path.display(), performance.length_secs);
            ui.checkbox(&mut self.plays_performance, label);
        });
        if file_type != Some(FileType::Wav) {
            row(ui, "Size", |ui| self.choose_size(ui, model));
            row(ui, "Supersample", |ui| choose_count(ui, &mut self.supersample, [1, 2, 3, 4], "×"));
            row(ui, "Motion blur", |ui| choose_count(ui, &mut self.motion_blur, [1, 4, 16, 64], " samples"));
            row(ui, "Encoding", |ui| self.choose_encoding(ui, file_type));
        }
    }

    fn choose_size(&mut self, ui: &mut Ui, model: &Model) {
        for side in &mut self.size_px {
            ui.add(DragValue::new(side).range(1..=65_535));
        }
        for (name, size_px) in SIZES {
            ui.selectable_value(&mut self.size_px, size_px, name);
        }
        // Video needs even sides.
        let window_px = model.playback.size_px.map(|side| side.next_multiple_of(2));
        ui.selectable_value(&mut self.size_px, window_px, "Window");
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
