//! A window's surface, and painting egui and the sketch's pictures on it. The device belongs to the caller.

use std::sync::Arc;

use egui::epaint::{ClippedPrimitive, Primitive, ViewportInPixels};
use wgpu::{CurrentSurfaceTexture, TextureFormat};
use winit::window::Window;

use crate::base::diagnostic::Diagnostic;
use crate::runtime::inspect::{Picture, PlaneRef, Viewer};
use crate::runtime::render::{Blit, Cover, Gpu, Plane, begin_pass};
use crate::studio::ui::CANVAS;

/// With two frames in flight, the processor prepares one while the GPU draws the other.
const FRAMES_IN_FLIGHT: u32 = 2;

/// A window's surface before it has a device. It is needed first, to choose a device that can draw on it.
pub struct BareSurface {
    window: Arc<Window>,
    instance: wgpu::Instance,
    pub raw: wgpu::Surface<'static>,
}

impl BareSurface {
    pub fn new(instance: wgpu::Instance, window: Arc<Window>) -> Result<Self, Diagnostic> {
        let raw = instance
            .create_surface(window.clone())
            .map_err(|cause| Diagnostic::error(format!("cannot draw in a window: {cause}")).note(Gpu::ADVICE))?;
        Ok(Self { window, instance, raw })
    }
}

/// Paints one window.
pub struct Screen {
    surface: BareSurface,
    gpu: Gpu,
    config: wgpu::SurfaceConfiguration,
    is_configured: bool,
    egui: egui_wgpu::Renderer,
    /// egui has let go of these textures, but the frame that is being painted may still use them.
    unused_textures: Vec<egui::TextureId>,
    viewer: Viewer,
}

/// Draws one of the sketch's pictures in the midst of egui's pass.
struct PictureCallback(Option<Cover>);

impl egui_wgpu::CallbackTrait for PictureCallback {
    fn paint(
        &self,
        _: egui::PaintCallbackInfo,
        pass: &mut wgpu::RenderPass<'static>,
        _: &egui_wgpu::CallbackResources,
    ) {
        if let Some(cover) = &self.0 {
            cover.draw(pass, 0);
        }
    }
}

impl Screen {
    pub fn new(surface: BareSurface, gpu: Gpu) -> Result<Self, Diagnostic> {
        let Some(mut config) = surface.raw.get_default_config(&gpu.adapter, 1, 1) else {
            return Err(Diagnostic::error("the graphics adapter cannot draw in this window"));
        };
        // The format is not sRGB, so that a shader's numbers reach the screen as they are.
        let mut formats = surface.raw.get_capabilities(&gpu.adapter).formats.into_iter();
        if let Some(format) =
            formats.find(|format| matches!(format, TextureFormat::Bgra8Unorm | TextureFormat::Rgba8Unorm))
        {
            config.format = format;
        }
        // Every system has this mode, and unlike the one that `AutoVsync` prefers it never tears.
        config.present_mode = wgpu::PresentMode::Fifo;
        config.desired_maximum_frame_latency = FRAMES_IN_FLIGHT;
        Blit::Show.warm_up(&gpu, config.format);
        let options = egui_wgpu::RendererOptions { dithering: false, ..Default::default() };
        Ok(Self {
            egui: egui_wgpu::Renderer::new(&gpu.device, config.format, options),
            viewer: Viewer::new(config.format),
            surface,
            gpu,
            config,
            is_configured: false,
            unused_textures: Vec::new(),
        })
    }

    /// With two windows only the audience's waits for its display, so that the other can never hold it up.
    pub fn set_waits_for_display(&mut self, waits: bool) {
        let mode = if waits { wgpu::PresentMode::Fifo } else { wgpu::PresentMode::AutoNoVsync };
        self.is_configured &= self.config.present_mode == mode;
        self.config.present_mode = mode;
    }

    /// Returns a screen for another window, on the same device.
    pub fn for_another(&self, window: Arc<Window>) -> Result<Self, Diagnostic> {
        Self::new(BareSurface::new(self.surface.instance.clone(), window)?, self.gpu.clone())
    }

    /// Returns the next image to draw, or `None` if the window cannot show one just now.
    fn acquire(&mut self) -> Result<Option<wgpu::SurfaceTexture>, Diagnostic> {
        let limit = self.gpu.device.limits().max_texture_dimension_2d;
        let [width, height] = <[u32; 2]>::from(self.surface.window.inner_size()).map(|side| side.clamp(1, limit));
        if !self.is_configured || [width, height] != [self.config.width, self.config.height] {
            self.config.width = width;
            self.config.height = height;
            // This fails while another thread is submitting work, and is then tried again on the next frame.
            let configure = || self.gpu.unless_lost(|| self.surface.raw.configure(&self.gpu.device, &self.config));
            self.is_configured = self.gpu.checked("the window", configure).is_ok();
        }
        if !self.is_configured {
            return Ok(None);
        }
        match self.gpu.unless_lost(|| self.surface.raw.get_current_texture()) {
            Some(CurrentSurfaceTexture::Success(image)) => return Ok(Some(image)),
            Some(CurrentSurfaceTexture::Suboptimal(image)) => {
                self.is_configured = false;
                return Ok(Some(image));
            }
            Some(CurrentSurfaceTexture::Lost) => {
                self.is_configured = false;
                self.surface = BareSurface::new(self.surface.instance.clone(), self.surface.window.clone())?;
            }
            Some(CurrentSurfaceTexture::Outdated | CurrentSurfaceTexture::Validation) => self.is_configured = false,
            Some(CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded) | None => {}
        }
        Ok(None)
    }

    /// egui sends each change to its textures once, so this must be called whether or not that frame is painted.
    pub fn take_textures(&mut self, changes: &mut egui::TexturesDelta) {
        for id in self.unused_textures.drain(..) {
            self.egui.free_texture(&id);
        }
        for (id, deltas) in changes.set.drain() {
            for delta in &deltas {
                self.egui.update_texture(&self.gpu.device, &self.gpu.queue, id, delta);
            }
        }
        self.unused_textures.extend(changes.free.drain());
    }

    /// Returns whether the window took the frame. `find` says which texels each [`Picture`] stands for.
    pub fn paint(
        &mut self,
        mut primitives: Vec<ClippedPrimitive>,
        pixels_per_point: f32,
        find: impl Fn(&PlaneRef) -> Option<Plane>,
    ) -> Result<bool, Diagnostic> {
        let Some(image) = self.acquire()? else { return Ok(false) };
        let size_in_pixels = [self.config.width, self.config.height];
        self.viewer.begin_frame();
        for clipped in &mut primitives {
            if let Primitive::Callback(callback) = &mut clipped.primitive
                && let Some(picture) = callback.callback.downcast_ref::<Picture>()
            {
                let viewport = ViewportInPixels::from_points(&callback.rect, pixels_per_point, size_in_pixels);
                let size_px = [viewport.width_px as u32, viewport.height_px as u32];
                let cover = self.viewer.prepare(&self.gpu, picture, size_px, &find);
                *callback = egui_wgpu::Callback::new_paint_callback(callback.rect, PictureCallback(cover));
            }
        }

        let Gpu { device, queue, .. } = &self.gpu;
        let screen = egui_wgpu::ScreenDescriptor { size_in_pixels, pixels_per_point };
        // Clearing to the canvas's colour saves painting it under the picture.
        let clear = Some(CANVAS.to_normalized_gamma_f32().map(f64::from));
        let presented = self.gpu.unless_lost(|| {
            self.gpu.submit("window", |encoder| {
                self.egui.update_buffers(device, queue, encoder, &primitives, &screen);
                let view = image.texture.create_view(&Default::default());
                let pass = begin_pass(encoder, view.into(), clear, Default::default());
                self.egui.render(&mut pass.forget_lifetime(), &primitives, &screen);
            });
            self.surface.window.pre_present_notify();
            queue.present(image);
        });
        Ok(presented.is_some())
    }
}
