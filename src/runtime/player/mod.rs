//! One running sketch, as a public type. The window, the commands and other programs all draw through it.

mod held;
mod options;
mod playback;
#[cfg(test)]
mod tests;
mod values;

use std::ops::RangeInclusive;
use std::path::Path;

pub use options::Options;
pub use playback::{Playback, Recovery, Setback};
pub use values::{Error, Parameter, Picture};

use crate::base::diagnostic::Diagnostic;
use crate::base::files::Files;
use crate::project::load::Request;
use crate::project::sketch::settings::Format;
use crate::runtime::build::{BuiltSketch, SketchBuilder, SketchOpener};
use crate::runtime::engine::InputState;
use crate::runtime::input::clock::Script;
use crate::runtime::input::{Action, FrameInput, recording};
use crate::runtime::render::{Blit, Gpu, Readback, Subframe, Texture, TextureDesc};

/// This is what a player needs to read its sketch again.
struct Source {
    request: Request,
    opener: SketchOpener,
    builder: SketchBuilder,
}

/// A player draws a sketch frame by frame, with no window. It gives the same values as `wetpaint render`.
///
/// Its clock only moves when it is stepped. A [`Live`](crate::Live) follows the wall clock and reloads on every save.
pub struct Player {
    pub(crate) playback: Playback,
    /// The script gives each step its time and its recorded input.
    pub(crate) script: Script,
    /// These have come since the last frame.
    actions: Vec<Action>,
    /// A player that is handed its versions by something else has no source.
    source: Option<Source>,
    /// This is the picture as [`Self::texture`] last gave it.
    upright: Option<Texture>,
}

pub(crate) fn check_size(size_px: [u32; 2]) -> Result<(), Diagnostic> {
    match size_px {
        [0, _] | [_, 0] => Err(Diagnostic::error(format!("a picture of {}x{} has no pixels", size_px[0], size_px[1]))),
        _ => Ok(()),
    }
}

impl Player {
    /// Compiles a sketch folder, a shader file or another host's `.json`, and opens a graphics device for it.
    pub fn open(path: impl AsRef<Path>, size_px: [u32; 2]) -> Result<Self, Error> {
        Self::open_with(path, size_px, Options::default())
    }

    /// Opens a sketch as [`Self::open`] does, with some choices made.
    pub fn open_with(path: impl AsRef<Path>, size_px: [u32; 2], options: Options) -> Result<Self, Error> {
        let mut player = Self::from_request(options.request(path.as_ref(), size_px), options.gpu)?;
        player.playback.timeline.keep_history(options.history_bytes);
        player.playback.set_outside_textures(options.outside_textures);
        Ok(player)
    }

    /// With no device, one is opened while the sketch compiles.
    pub(crate) fn from_request(request: Request, gpu: Option<Gpu>) -> Result<Self, Error> {
        check_size(request.picture_px)?;
        let mut opener = SketchOpener::default();
        let (builder, sketch) = match gpu {
            Some(gpu) => {
                let builder = SketchBuilder::new(gpu);
                let sketch = builder.build_exactly(opener.open(&request)?)?;
                (builder, sketch)
            }
            None => opener.open_headless(&request)?,
        };
        let mut player = Self::playing(Playback::new(builder.gpu.clone(), request.picture_px, None), sketch)?;
        player.set_look(request.look.as_deref())?;
        player.source = Some(Source { request, opener, builder });
        Ok(player)
    }

    /// Returns a player of a sketch that has been built already.
    pub(crate) fn playing(playback: Playback, sketch: BuiltSketch) -> Result<Self, Diagnostic> {
        let mut player = Self::around(playback);
        player.playback.load(sketch)?;
        Ok(player)
    }

    pub(crate) fn around(playback: Playback) -> Self {
        Self { playback, script: Script::default(), actions: Vec::new(), source: None, upright: None }
    }

    /// Reads the sketch's files again, keeping time, feedback and parameters. A failure changes nothing.
    ///
    /// Returns whether the picture or the sound can differ. The change shows after a step or a redraw.
    pub fn reload(&mut self) -> Result<bool, Error> {
        let Some(source) = &mut self.source else { return Ok(false) };
        source.request.picture_px = self.playback.wanted_px();
        let sketch = source.builder.build_exactly(source.opener.open(&source.request)?)?;
        Ok(self.playback.load(sketch)?)
    }

    /// Starts again from the first frame, at `start_secs` and `fps` frames a second. A new player has 0 and 60.
    pub fn restart(&mut self, start_secs: f64, fps: f64) -> Result<(), Error> {
        if !(start_secs.is_finite() && Script::FPS_RANGE.contains(&fps)) {
            return Err(Diagnostic::error(format!("cannot start at {start_secs} s with {fps} frames a second")).into());
        }
        self.script.start_secs = start_secs;
        self.script.fps = fps;
        self.actions.clear();
        self.playback.restart_from(InputState::default());
        Ok(())
    }

    /// Takes the pointer, the keys and the parameters from a recorded performance, as `--input` does.
    pub fn play_recording(&mut self, path: impl AsRef<Path>) -> Result<(), Error> {
        self.script.recording = recording::parse(&Files::default().text(path.as_ref())?)?;
        Ok(())
    }

    /// Gives the sketch a move of the pointer, a button or a key. It is seen in the next frame.
    pub fn input(&mut self, action: Action) {
        self.actions.push(action);
    }

    pub(crate) fn take_actions(&mut self) -> Vec<Action> {
        std::mem::take(&mut self.actions)
    }

    pub(crate) fn has_actions(&self) -> bool {
        !self.actions.is_empty()
    }

    /// Gives a parameter a value, written as for `--set`: `"2"`, `"true"` or `"1,0.5,0"`. It wins over a recording's.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), Error> {
        self.playback.params.set_from_text(name, value)?;
        self.script.recording.settings.retain(|setting| setting.name != name);
        self.playback.timeline.engine.input.schedule.forget_recorded(name);
        Ok(())
    }

    /// Lists the names of the sketch's looks.
    pub fn looks(&self) -> Vec<String> {
        self.playback.program().sketch.settings.looks.keys().cloned().collect()
    }

    /// Chooses one of [`Self::looks`], or none. Keys, and values that have been set, win over it.
    pub fn set_look(&mut self, name: Option<&str>) -> Result<(), Error> {
        let program = self.playback.program().clone();
        Ok(self.playback.params.choose_look(name, &program.sketch.settings)?)
    }

    /// Returns the size that the sketch was made for, if it has a `canvas`. Give it to [`Self::resize`] to use it.
    pub fn canvas_px(&self) -> Option<[u32; 2]> {
        self.playback.program().sketch.settings.canvas_px()
    }

    /// Returns the time at which `iTime` wraps, if the sketch has a `duration`.
    pub fn duration_secs(&self) -> Option<f64> {
        self.playback.plan().duration_secs
    }

    /// Returns `iTime` of the last frame.
    pub fn time_secs(&self) -> f64 {
        self.playback.time_secs()
    }

    /// Replaces a texture that was given by [`Options::texture`]. The new one can have another size.
    pub fn set_texture(&mut self, name: &str, texture: &wgpu::Texture) -> Result<(), Error> {
        let mut textures = self.playback.engine().feeds.outside.clone();
        if textures.insert(name.into(), texture.clone()).is_none() {
            let fault = Diagnostic::error(format!("`{name}` is not an outside texture"));
            return Err(fault.note("give it with `Options::texture` when the sketch is opened").into());
        }
        self.playback.set_outside_textures(textures);
        Ok(())
    }

    /// Changes the picture's size from the next step on. Feedback keeps its place from the bottom left, and what a
    /// smaller size crops comes back with a larger one.
    pub fn resize(&mut self, size_px: [u32; 2]) -> Result<(), Error> {
        check_size(size_px)?;
        Ok(self.playback.resize(size_px)?)
    }

    /// Draws the next frame. If new code fails, the error is returned and the last good code draws the frame.
    pub fn step(&mut self) -> Result<(), Error> {
        if self.playback.program().compiled_for_px.is_some_and(|size_px| size_px != self.playback.wanted_px()) {
            self.reload()?;
        }
        Ok(self.step_subframe(Subframe::default())?)
    }

    /// Draws one sample of the next frame.
    pub(crate) fn step_subframe(&mut self, subframe: Subframe) -> Result<(), Diagnostic> {
        self.playback.timeline.engine.renderer.subframe = subframe;
        let input = self.next_input();
        let resized = self.playback.queue_frame(&input);
        self.finish().and(resized)
    }

    /// Steps past a frame that will not be looked at. It is only drawn if a later frame could tell.
    pub(crate) fn step_unseen(&mut self) -> Result<(), Diagnostic> {
        let input = self.next_input();
        self.playback.queue_unseen_frame(&input)?;
        self.finish()
    }

    fn next_input(&mut self) -> FrameInput {
        let mut input = self.script.frame(self.frame().map_or(0, |frame| frame + 1));
        input.add_actions(&self.take_actions());
        input
    }

    /// Draws the last frame again, with the code, the parameters and the input as they are now. Time does not advance.
    pub fn redraw(&mut self) -> Result<(), Error> {
        let actions = self.take_actions();
        self.playback.queue_redraw(&actions);
        Ok(self.finish()?)
    }

    /// Draws another sample of the last frame.
    pub(crate) fn draw_subframe(&mut self, subframe: Subframe) -> Result<(), Diagnostic> {
        self.playback.queue_subframe(subframe);
        self.finish()
    }

    fn finish(&mut self) -> Result<(), Diagnostic> {
        let Err(setback) = self.playback.work(None) else { return Ok(()) };
        if setback.recovery == Recovery::FellBack {
            // The first failure is the one to report.
            _ = self.playback.work(None);
        }
        Err(setback.fault)
    }

    /// Returns the frames that can be gone back to. See [`Options::history_bytes`].
    pub fn past(&self) -> Option<RangeInclusive<u32>> {
        self.playback.timeline.history()?.frames()
    }

    /// Goes to one of the frames of [`Self::past`]. Its state is restored exactly, and is shown with the newest code.
    pub fn seek(&mut self, frame: u32) -> Result<(), Error> {
        if self.past().is_none_or(|past| !past.contains(&frame)) {
            return Err(Diagnostic::error(format!("frame {frame} is not in the history")).into());
        }
        self.playback.seek(frame, None)?;
        Ok(self.finish()?)
    }

    /// Returns the number of the last frame, counted from 0.
    pub fn frame(&self) -> Option<u32> {
        Some(self.playback.moment()?.frame)
    }

    /// Lists the sketch's parameters, in the order that they are declared.
    pub fn parameters(&self) -> Vec<Parameter> {
        let params = &self.playback.params;
        let mut parameters = Vec::new();
        for param in params.list() {
            parameters.push(Parameter {
                name: param.name.clone(),
                value: params.value_at(param, self.time_secs()).into_owned(),
                default: param.default.clone(),
                range: param.span(),
                style: param.style.clone(),
                help: param.help.clone(),
            });
        }
        parameters
    }

    /// Lists the warnings and the notes about the version that is running.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let mut diagnostics = self.playback.warnings();
        diagnostics.extend(self.script.recording.misfits(&self.playback.params));
        diagnostics
    }

    /// Lists the names that [`Self::target`] takes: the inputs, the storage textures, and the passes in running order.
    pub fn target_names(&self) -> Vec<String> {
        let resources = self.playback.resources().into_iter();
        resources.filter(|resource| resource.texture().is_some()).map(|resource| resource.name).collect()
    }

    /// Reads the sketch's picture, as of the last step.
    pub fn picture(&self) -> Result<Picture, Error> {
        self.read(None)
    }

    /// Reads any pass or input that the picture depends on, as of the last step.
    pub fn target(&self, name: &str) -> Result<Picture, Error> {
        self.read(Some(name))
    }

    fn read(&self, name: Option<&str>) -> Result<Picture, Error> {
        let gpu = self.playback.gpu();
        let texels = Readback::whole(gpu, &self.stored_texture(name)?.plane(0, 0)).wait(gpu)?;
        Ok(Picture { size_px: texels.size, values: texels.values().collect() })
    }

    /// Returns the picture on the GPU, as the window shows it: opaque `Rgba8Unorm`, with its top row first.
    ///
    /// Call this after each step. The same texture is filled and returned until the picture's size changes.
    pub fn texture(&mut self) -> Result<&wgpu::Texture, Error> {
        let gpu = self.playback.gpu().clone();
        let picture = self.stored_texture(None)?.plane(0, 0).flattened(&gpu);
        let desc = TextureDesc::flat(picture.size_px(), Format::Rgba8);
        self.upright.take_if(|upright| upright.desc != desc);
        let upright = self.upright.get_or_insert_with(|| Texture::new(&gpu, "picture", desc));
        gpu.submit("picture", |encoder| Blit::Show.draw(&gpu, encoder, &picture.view(), &upright.plane(0, 0)));
        Ok(&upright.raw)
    }

    /// Returns the texture of the pass or the input called `name`, or with no name that of the picture.
    pub(crate) fn stored_texture(&self, name: Option<&str>) -> Result<Texture, Diagnostic> {
        let program = self.playback.program();
        let shown_pass = program.plan.passes.get(program.shown).map(|pass| pass.name.as_str());
        let shown = self.playback.shown();
        let shown_name = shown.as_ref().map(|shown| shown.name.as_str()).or(shown_pass);
        let name = name.or(shown_name).ok_or_else(|| Diagnostic::error("no version of the sketch has compiled yet"))?;
        let resource = self.playback.resources().into_iter().find(|resource| resource.name == name);
        match resource.as_ref().and_then(|resource| resource.texture()) {
            Some(texture) => Ok(texture.clone()),
            None if resource.is_some() || program.plan.pass_named(name).is_some() => {
                Err(Diagnostic::error(format!("`{name}` writes only buffers, so it has no picture")))
            }
            None => Err(Diagnostic::error(format!("no pass reads `{name}`, so it is not drawn"))),
        }
    }
}
