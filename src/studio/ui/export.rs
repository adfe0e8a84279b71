//! The export dialog.

use std::path::Path;

use egui::{DragValue, Ui};

use super::model::{Command, ExportProgress, Model, Output};
use super::{theme, widgets};
use crate::base::files::{name_for, unused_path};
use crate::export::{DEFAULT_QUALITY, Destination, FileType, Job};

const SIZES: [(&str, [u32; 2]); 4] =
    [("720p", [1280, 720]), ("1080p", [1920, 1080]), ("4K", [3840, 2160]), ("Square", [1080, 1080])];

pub struct ExportDialog {
    pub is_open: bool,
    path: String,
    size_px: [u32; 2],
    fps: f64,
    /// A clip's length, or a still's moment.
    secs: f64,
    supersample: u32,
    motion_blur: u32,
    quality: u8,
    is_16_bit: bool,
    has_alpha: bool,
    plays_performance: bool,
    is_running: bool,
}

impl Default for ExportDialog {
    fn default() -> Self {
        Self {
            is_open: false,
            path: String::new(),
            size_px: SIZES[0].1,
            fps: 60.0,
            secs: 5.0,
            supersample: 1,
            motion_blur: 1,
            quality: DEFAULT_QUALITY,
            is_16_bit: false,
            has_alpha: false,
            plays_performance: false,
            is_running: false,
        }
    }
}

fn row(ui: &mut Ui, label: &str, contents: impl FnOnce(&mut Ui)) {
    ui.weak(label);
    ui.horizontal(contents);
    ui.end_row();
}

impl ExportDialog {
    pub fn open(&mut self, model: &Model) {
        self.is_open = true;
        let extension = Path::new(&self.path).extension().unwrap_or("mp4".as_ref()).display().to_string();
        self.suggest(&Path::new(&self.path).with_file_name(format!("{}.{extension}", name_for(&model.title))));
        if let Some((_, secs)) = model.activity.performance {
            (self.plays_performance, self.secs) = (true, (secs * 100.0).round() / 100.0);
        }
    }

    fn suggest(&mut self, path: &Path) {
        let path = unused_path(path);
        self.path = std::path::absolute(&path).unwrap_or(path).display().to_string();
    }

    pub fn show(&mut self, ui: &Ui, model: &Model, output: &mut Output) {
        let was_running = std::mem::replace(&mut self.is_running, model.activity.export.is_some());
        self.is_open = self.is_running || self.is_open && !was_running;
        if self.is_open {
            self.is_open = widgets::dialog(ui, "Export", 520.0, |ui| match model.activity.export {
                Some(progress) => show_progress(ui, progress, output),
                None => self.show_form(ui, model, output),
            });
        }
    }

    fn job(&self) -> Result<Job, String> {
        let mut job = Job::new(Destination::parse(self.path.trim())?, self.size_px);
        let file_type = job.destination.file_type;
        job.script.fps = self.fps;
        job.frames.end = if job.destination.takes_every_frame() {
            job.script.frames_in(self.secs)
        } else {
            (self.secs * self.fps).round() as u32 + 1
        };
        (job.supersample, job.motion_blur, job.quality) = (self.supersample, self.motion_blur, self.quality);
        job.is_16_bit = self.is_16_bit && file_type == FileType::Png;
        job.has_alpha = self.has_alpha && file_type.holds_alpha();
        job.check().map(|()| job).map_err(|conflict| conflict.message)
    }

    fn show_form(&mut self, ui: &mut Ui, model: &Model, output: &mut Output) {
        egui::Grid::new("export").min_col_width(90.0).spacing([8.0, 8.0]).show(ui, |ui| self.show_fields(ui, model));
        ui.add_space(6.0);
        let job = self.job();
        let is_there = |job: &Job| [0, job.frames.end - 1].iter().any(|frame| job.destination.path(*frame).exists());
        let replaces = job.as_ref().is_ok_and(is_there);
        ui.horizontal_wrapped(|ui| {
            let start = ui.add_enabled(job.is_ok(), widgets::main_button(if replaces { "Replace" } else { "Start" }));
            if ui.button("Close").clicked() {
                ui.close();
            }
            match job {
                Err(conflict) => drop(ui.colored_label(theme::WARNING, conflict)),
                Ok(job) if start.clicked() => {
                    let performance =
                        model.activity.performance.filter(|_| self.plays_performance).map(|(path, _)| path.into());
                    output.commands.push(Command::Export { job: Box::new(job), performance });
                }
                Ok(_) if replaces => drop(ui.colored_label(theme::WARNING, "That file is there already.")),
                Ok(_) if model.request.microphone || model.request.camera.is_some() => {
                    ui.colored_label(theme::WARNING, "The microphone and the camera are not exported.");
                }
                Ok(_) => drop(ui.weak("It is drawn afresh from time 0.")),
            }
        });
    }

    fn show_fields(&mut self, ui: &mut Ui, model: &Model) {
        let destination = Destination::parse(self.path.trim()).ok();
        let (file_type, is_clip) = destination.map(|it| (it.file_type, it.takes_every_frame())).unzip();
        row(ui, "Format", |ui| {
            for (choice, extension, name) in FileType::ALL {
                if widgets::toggle(ui, file_type == Some(choice), name).clicked() {
                    let is_sequence = is_clip == Some(true) && file_type.is_some_and(FileType::is_picture);
                    self.path = Path::new(&self.path).with_extension(extension).display().to_string();
                    self.set_sequence(is_sequence && choice.is_picture());
                }
            }
        });
        row(ui, "File", |ui| drop(ui.add(egui::TextEdit::singleline(&mut self.path).desired_width(410.0).margin(4))));
        row(ui, if is_clip == Some(false) { "At" } else { "Length" }, |ui| {
            ui.add(DragValue::new(&mut self.secs).range(0.0..=86_400.0).speed(0.05).suffix(" s"));
            ui.add(DragValue::new(&mut self.fps).range(1.0..=240.0).speed(0.2).max_decimals(3).suffix(" fps"));
            let mut is_sequence = is_clip == Some(true);
            if file_type.is_some_and(FileType::is_picture) && ui.checkbox(&mut is_sequence, "Every frame").changed() {
                self.set_sequence(is_sequence);
            }
        });
        row(ui, "Performance", |ui| match model.activity.performance {
            Some((path, secs)) => {
                drop(ui.checkbox(&mut self.plays_performance, format!("Play {} ({secs:.1} s)", path.display())))
            }
            None => drop(ui.weak("F9 records the pointer, the keys and the controls.")),
        });
        if file_type == Some(FileType::Wav) {
            return;
        }
        row(ui, "Size", |ui| {
            self.size_px.iter_mut().for_each(|side| drop(ui.add(DragValue::new(side).range(1..=65_535))));
            for (name, size_px) in
                SIZES.into_iter().chain([("Window", model.playback.size_px.map(|side| side.next_multiple_of(2)))])
            {
                ui.selectable_value(&mut self.size_px, size_px, name);
            }
        });
        let choice = |ui: &mut Ui, value: &mut u32, choices: [u32; 4], unit: &str| {
            for choice in choices {
                ui.selectable_value(value, choice, if choice == 1 { "Off".into() } else { format!("{choice}{unit}") });
            }
        };
        row(ui, "Supersample", |ui| choice(ui, &mut self.supersample, [1, 2, 3, 4], "×"));
        row(ui, "Motion blur", |ui| choice(ui, &mut self.motion_blur, [1, 4, 16, 64], " samples"));
        row(ui, "Encoding", |ui| {
            match file_type {
                Some(FileType::Png) => drop(ui.checkbox(&mut self.is_16_bit, "16 bits")),
                Some(FileType::Exr) => drop(ui.weak("The stored floats, with alpha.")),
                Some(FileType::Gif) => drop(ui.weak("256 colours a frame, at 50 fps at most.")),
                _ => drop(ui.add(egui::Slider::new(&mut self.quality, 1..=100).text("Quality"))),
            }
            if matches!(file_type, Some(FileType::Png | FileType::Webm)) {
                ui.checkbox(&mut self.has_alpha, "Alpha");
            }
        });
    }

    /// `a.png` becomes `a/%05d.png`, or the other way round.
    fn set_sequence(&mut self, is_sequence: bool) {
        const NUMBER: &str = "%05d";
        let path = Path::new(&self.path);
        let extension = path.extension().unwrap_or_default().to_owned();
        let base = if path.file_stem() == Some(NUMBER.as_ref()) {
            path.parent().unwrap_or(path).into()
        } else {
            path.with_extension("")
        };
        self.suggest(&if is_sequence { unused_path(&base).join(NUMBER) } else { base }.with_added_extension(extension));
    }
}

fn show_progress(ui: &mut Ui, ExportProgress { done, spent }: ExportProgress, output: &mut Output) {
    let secs_left = (spent.as_secs_f64() * (1.0 - done) / done).ceil() as u64;
    let left = if done > 0.0 && spent.as_secs() > 0 {
        format!(", {}:{:02} left", secs_left / 60, secs_left % 60)
    } else {
        String::new()
    };
    ui.add(egui::ProgressBar::new(done as f32).desired_height(8.0).fill(theme::ACCENT));
    ui.horizontal(|ui| {
        output.commands.extend(ui.button("Cancel").clicked().then_some(Command::CancelExport));
        ui.weak(format!("{:.0}%{left}", 100.0 * done));
    });
}
