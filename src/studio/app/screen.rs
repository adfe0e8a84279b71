//! The window's surface, and painting egui and the sketch's pictures on it.

use std::sync::Arc;

use egui::epaint::Primitive;
use winit::window::Window;

use crate::base::diagnostic::Diagnostic;
use crate::runtime::inspect::{Picture, PlaneRef, Viewer};
use crate::runtime::render::{Blit, Cover, Gpu, Plane, begin_pass};

pub struct Screen {
    pub window: Arc<Window>,
    pub gpu: Gpu,
    instance: wgpu::Instance,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    is_configured: bool,
    egui: egui_wgpu::Renderer,
    unused_textures: Vec<egui::TextureId>,
    viewer: Viewer,
}

struct PictureCallback(Option<Cover>);

impl egui_wgpu::CallbackTrait for PictureCallback {
    fn paint(
        &self,
        _: egui::PaintCallbackInfo,
        pass: &mut wgpu::RenderPass<'static>,
        _: &egui_wgpu::CallbackResources,
    ) {
        self.0.iter().for_each(|cover| cover.draw(pass, 0));
    }
}

fn create_surface(instance: &wgpu::Instance, window: &Arc<Window>) -> Result<wgpu::Surface<'static>, Diagnostic> {
    instance
        .create_surface(window.clone())
        .map_err(|cause| Diagnostic::error(format!("cannot draw in a window: {cause}")).note(Gpu::ADVICE))
}

impl Screen {
    pub fn new(instance: wgpu::Instance, window: Arc<Window>) -> Result<Self, Diagnostic> {
        let surface = create_surface(&instance, &window)?;
        let gpu = Gpu::open(&instance, Some(&surface))?.with_saved_pipelines();
        let unusable = || Diagnostic::error("the graphics adapter cannot draw in this window");
        let usual = surface.get_default_config(&gpu.adapter, 1, 1).ok_or_else(unusable)?;
        // Not sRGB: a shader's numbers reach the screen as they are.
        let formats = surface.get_capabilities(&gpu.adapter).formats;
        let format = formats
            .into_iter()
            .find(|format| matches!(format, wgpu::TextureFormat::Bgra8Unorm | wgpu::TextureFormat::Rgba8Unorm));
        let config = wgpu::SurfaceConfiguration {
            format: format.unwrap_or(usual.format),
            present_mode: wgpu::PresentMode::AutoVsync,
            desired_maximum_frame_latency: 1,
            ..usual
        };
        Blit::Show.warm_up(&gpu, config.format);
        let egui = egui_wgpu::Renderer::new(
            &gpu.device,
            config.format,
            egui_wgpu::RendererOptions { dithering: false, ..Default::default() },
        );
        Ok(Self {
            viewer: Viewer::new(config.format),
            window,
            gpu,
            instance,
            surface,
            config,
            is_configured: false,
            unused_textures: Vec::new(),
            egui,
        })
    }

    /// As it was last drawn.
    pub fn size_px(&self) -> [u32; 2] {
        [self.config.width, self.config.height]
    }

    /// The next image to draw, unless the window cannot show one just now.
    fn acquire(&mut self) -> Result<Option<wgpu::SurfaceTexture>, Diagnostic> {
        let limit = self.gpu.device.limits().max_texture_dimension_2d;
        let [width, height] = <[u32; 2]>::from(self.window.inner_size()).map(|side| side.min(limit));
        if !self.is_configured || [width, height] != [self.config.width, self.config.height] {
            (self.config.width, self.config.height) = (width, height);
            // This fails while another thread is submitting work, and is then tried again.
            self.is_configured =
                self.gpu.checked("the window", || self.surface.configure(&self.gpu.device, &self.config)).is_ok();
        }
        if !self.is_configured {
            return Ok(None);
        }
        use wgpu::CurrentSurfaceTexture::{Lost, Occluded, Outdated, Suboptimal, Success, Timeout, Validation};
        let Some(next) = self.gpu.unless_lost(|| self.surface.get_current_texture()) else { return Ok(None) };
        self.is_configured = matches!(next, Success(_) | Timeout | Occluded);
        match next {
            Success(image) | Suboptimal(image) => return Ok(Some(image)),
            Lost => self.surface = create_surface(&self.instance, &self.window)?,
            Timeout | Occluded | Outdated | Validation => {}
        }
        Ok(None)
    }

    /// egui sends each change to its textures once, whether or not that frame is painted.
    pub fn take_textures(&mut self, changes: &mut egui::TexturesDelta) {
        std::mem::take(&mut self.unused_textures).iter().for_each(|id| self.egui.free_texture(id));
        for (id, deltas) in changes.set.drain() {
            deltas.iter().for_each(|delta| self.egui.update_texture(&self.gpu.device, &self.gpu.queue, id, delta));
        }
        self.unused_textures.extend(changes.free.drain());
    }

    /// `find` says which texels each [`Picture`] among the shapes stands for. Returns whether the window took the frame.
    pub fn paint(
        &mut self,
        context: &egui::Context,
        output: egui::FullOutput,
        find: impl Fn(&PlaneRef) -> Option<Plane>,
    ) -> Result<bool, Diagnostic> {
        let Some(image) = self.acquire()? else { return Ok(false) };
        let Gpu { device, queue, .. } = &self.gpu;
        let screen = egui_wgpu::ScreenDescriptor {
            size_in_pixels: [self.config.width, self.config.height],
            pixels_per_point: output.pixels_per_point,
        };
        let mut primitives = context.tessellate(output.shapes, screen.pixels_per_point);
        self.viewer.begin_frame();
        for clipped in &mut primitives {
            if let Primitive::Callback(callback) = &mut clipped.primitive
                && let Some(picture) = callback.callback.downcast_ref::<Picture>()
            {
                let viewport = egui::epaint::ViewportInPixels::from_points(
                    &callback.rect,
                    screen.pixels_per_point,
                    screen.size_in_pixels,
                );
                let cover = self.viewer.prepare(
                    &self.gpu,
                    picture,
                    [viewport.width_px as u32, viewport.height_px as u32],
                    &find,
                );
                *callback = egui_wgpu::Callback::new_paint_callback(callback.rect, PictureCallback(cover));
            }
        }
        // Clearing to the canvas's colour saves painting it under the picture.
        let clear = Some(crate::studio::ui::CANVAS.to_normalized_gamma_f32().map(f64::from));
        self.gpu.submit("window", |encoder| {
            self.egui.update_buffers(device, queue, encoder, &primitives, &screen);
            let pass =
                begin_pass(encoder, image.texture.create_view(&Default::default()).into(), clear, Default::default());
            self.egui.render(&mut pass.forget_lifetime(), &primitives, &screen);
        });
        self.window.pre_present_notify();
        queue.present(image);
        Ok(true)
    }
}
