//! Shows a sketch inside a wgpu program of your own. Save one of the sketch's files, and the picture follows.
//!
//! `cargo run --example embed -- presets/bloom`

use std::sync::Arc;

use wetpaint::{Action, Live, Options};
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};

type Failure = Box<dyn std::error::Error>;

struct Scene {
    window: Arc<Window>,
    surface: wgpu::Surface<'static>,
    device: wgpu::Device,
    queue: wgpu::Queue,
    blitter: wgpu::util::TextureBlitter,
    sketch: Live,
    shown_diagnostics: Vec<wetpaint::Diagnostic>,
}

impl Scene {
    fn new(event_loop: &ActiveEventLoop) -> Result<Self, Failure> {
        let window = Arc::new(event_loop.create_window(Window::default_attributes().with_resizable(false))?);
        let size_px: [u32; 2] = window.inner_size().into();
        let instance = wgpu::Instance::default();
        let surface = instance.create_surface(window.clone())?;
        let wanted = wgpu::RequestAdapterOptions { compatible_surface: Some(&surface), ..Default::default() };
        let adapter = pollster::block_on(instance.request_adapter(&wanted))?;
        let descriptor =
            wgpu::DeviceDescriptor { required_features: adapter.features() & Options::FEATURES, ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))?;
        let mut config = surface.get_default_config(&adapter, size_px[0], size_px[1]).ok_or("no usable surface")?;
        config.format = config.format.remove_srgb_suffix();
        surface.configure(&device, &config);
        let blitter = wgpu::util::TextureBlitter::new(&device, config.format);

        // The sketch draws on this program's device, so its picture is an ordinary texture here.
        let path = std::env::args_os().nth(1).ok_or("usage: embed SKETCH")?;
        let sketch = Live::open(path, size_px, Options::default().device(&adapter, &device, &queue))?;
        Ok(Self { window, surface, device, queue, blitter, sketch, shown_diagnostics: Vec::new() })
    }

    fn draw(&mut self) {
        self.window.request_redraw();
        self.sketch.update();
        if self.sketch.diagnostics() != self.shown_diagnostics {
            self.shown_diagnostics = self.sketch.diagnostics();
            for diagnostic in &self.shown_diagnostics {
                eprintln!("{diagnostic}");
            }
        }
        // There is no picture until some version of the sketch has compiled.
        let Ok(picture) = self.sketch.player_mut().texture() else { return };
        let wgpu::CurrentSurfaceTexture::Success(frame) = self.surface.get_current_texture() else { return };
        let [from, to] = [picture, &frame.texture].map(|texture| texture.create_view(&Default::default()));
        let mut encoder = self.device.create_command_encoder(&Default::default());
        self.blitter.copy(&self.device, &mut encoder, &from, &to);
        self.queue.submit([encoder.finish()]);
        self.queue.present(frame);
    }
}

struct App(Option<Scene>);

impl winit::application::ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        self.0 = Some(Scene::new(event_loop).expect("cannot start"));
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(scene) = &mut self.0 else { return };
        match event {
            WindowEvent::RedrawRequested => scene.draw(),
            WindowEvent::CursorMoved { position, .. } => {
                let size = scene.window.inner_size().cast::<f64>();
                scene
                    .sketch
                    .player_mut()
                    .input(Action::Move([position.x / size.width, 1.0 - position.y / size.height]));
            }
            WindowEvent::CloseRequested => event_loop.exit(),
            _ => {}
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.0 = None;
    }
}

fn main() -> Result<(), Failure> {
    Ok(EventLoop::new()?.run_app(&mut App(None))?)
}
