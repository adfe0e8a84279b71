//! `publish`, which writes a sketch as a web page, an ES module or a Shadertoy.

use std::path::PathBuf;

use super::shared::SketchOptions;
use super::{CommandFailure, parsers, print};
use crate::base::diagnostic::{Diagnostic, report};
use crate::project::load::Request;
use crate::project::sketch::Place;
use crate::publish::{self, Outlet, PublishJob, Subject};
use crate::runtime::build::SketchOpener;

#[derive(clap::Args)]
pub struct PublishCommand {
    /// A sketch folder, a shader file or another host's .json
    path: PathBuf,
    /// a.html is one page, a.js one ES module, and a.json a Shadertoy
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// The picture's size in pixels [default: the sketch's canvas, or whatever room the page gives it]
    #[arg(long, value_name = "WxH", value_parser = parsers::size)]
    size: Option<[u32; 2]>,
    /// Show the sketch's controls beside the picture
    #[arg(long)]
    controls: bool,
    /// Let files in this folder go along, although they are outside the sketch's own
    #[arg(long, value_name = "DIR")]
    embed_from: Vec<PathBuf>,
    /// Generate a texture for any stock media that is missing
    #[arg(long)]
    stand_ins: bool,
    #[command(flatten)]
    sketch: SketchOptions,
}

impl PublishCommand {
    pub fn run(&self) -> Result<(), CommandFailure> {
        let job = self.job().map_err(CommandFailure::CommandLine)?;
        // A Shadertoy names its stock media, so none has to be at hand.
        let stand_ins = self.stand_ins || job.outlet == Outlet::Shadertoy;
        let mut request =
            Request { stand_ins, with_sound: true, ..self.sketch.request(Place::Path(self.path.clone())) };
        request.picture_px =
            self.size.or(self.sketch.settings_at(&self.path).canvas_px()).unwrap_or(request.picture_px);
        let opened = SketchOpener::default().open(&request)?;
        let mut warnings: Vec<Diagnostic> = opened.warnings().cloned().collect();
        let params = self.sketch.params(&opened.program, &mut warnings)?;
        report(&warnings);

        let publication = publish::run(Subject { request: &request, opened: &opened, params: &params }, &job)?;
        for path in &publication.embedded {
            print(format!("embedded {}", path.display()))?;
        }
        for path in &publication.written {
            print(format!("wrote {}", path.display()))?;
        }
        Ok(())
    }

    fn job(&self) -> Result<PublishJob, Diagnostic> {
        let unknown = || Diagnostic::cannot("publish", &self.output, "its name must end in .html, .js or .json");
        Ok(PublishJob {
            path: self.output.clone(),
            outlet: Outlet::of(&self.output).ok_or_else(unknown)?,
            size_px: self.size,
            has_controls: self.controls,
            allowed_folders: self.embed_from.clone(),
        })
    }
}
