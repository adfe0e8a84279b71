//! The library's public face: a sketch that is drawn frame by frame, with no window.

use std::path::Path;

use crate::base::diagnostic::{Diagnostic, Faults};
use crate::project::load::Request;
use crate::runtime::engine::Engine;
use crate::runtime::input::clock::Script;
use crate::runtime::render::{Readback, Surface};

/// Why a sketch could not be opened or drawn. It prints as the commands print it, with file, line and cause.
pub struct Error(Faults);

impl std::fmt::Display for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

/// The same text, since this is what `main` and `unwrap` print.
impl std::fmt::Debug for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{self}")
    }
}

impl std::error::Error for Error {}

fn error(fault: Diagnostic) -> Error {
    Error(fault.into())
}

/// The values that a target holds, unclamped and unconverted.
#[derive(Clone, Debug, PartialEq)]
pub struct Picture {
    /// Width and height.
    pub size_px: [u32; 2],
    /// Red, green, blue and alpha, row by row from the bottom left.
    pub values: Vec<[f32; 4]>,
}

/// A sketch that is drawn with no window, with the same values as `wetpaint render` gives.
pub struct Player {
    engine: Engine,
    script: Script,
}

impl Player {
    /// Compiles a sketch folder, a shader file or another host's `.json`, and opens a graphics device for it.
    pub fn open(path: impl AsRef<Path>, size_px: [u32; 2]) -> Result<Self, Error> {
        if let [0, _] | [_, 0] = size_px {
            return Err(error(Diagnostic::error(format!("a picture of {}x{} has no pixels", size_px[0], size_px[1]))));
        }
        let engine = Engine::open(&Request::path(path.as_ref()), size_px).map_err(Error)?;
        Ok(Self { engine, script: Script::default() })
    }

    /// Starts again from the first frame, at `start_secs` and `fps` frames a second. A new player has 0 and 60.
    pub fn restart(&mut self, start_secs: f64, fps: f64) -> Result<(), Error> {
        if !(start_secs.is_finite() && Script::FPS_RANGE.contains(&fps)) {
            return Err(error(Diagnostic::error(format!("cannot start at {start_secs} s with {fps} frames a second"))));
        }
        self.script = Script { start_secs, fps, ..Script::default() };
        self.engine.start_afresh();
        Ok(())
    }

    /// Gives a parameter a value, written as for `--set`: `"2"`, `"true"` or `"1,0.5,0"`.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), Error> {
        self.engine.params_mut().set_from_text(name, value).map_err(error)
    }

    /// Draws the next frame.
    pub fn step(&mut self) -> Result<(), Error> {
        let frame = self.engine.moment().map_or(0, |moment| moment.frame + 1);
        self.engine.step(&self.script.frame(frame)).map_err(error)
    }

    /// The sketch's picture, as of the last step.
    pub fn picture(&self) -> Result<Picture, Error> {
        self.read(self.engine.named_or_shown(None))
    }

    /// Any pass or input that the picture depends on, as of the last step.
    pub fn target(&self, name: &str) -> Result<Picture, Error> {
        self.read(self.engine.named_or_shown(Some(name)))
    }

    fn read(&self, surface: Result<Surface, Diagnostic>) -> Result<Picture, Error> {
        let (gpu, plane) = (self.engine.gpu(), surface.map_err(error)?.texture.plane(0, 0));
        let texels = Readback::whole(gpu, &plane).wait(gpu).map_err(error)?;
        Ok(Picture { size_px: texels.size, values: texels.values().collect() })
    }
}
