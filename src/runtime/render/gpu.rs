//! The device, what it can do, and its errors as diagnostics.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use parking_lot::Mutex;

use super::blit::Blitter;
use super::driver_cache::DriverCache;
use crate::base::diagnostic::Diagnostic;
use crate::base::files::cache_folder;
use crate::base::panics;
use crate::project::plan::Sampling;
use crate::project::sketch::settings::{Blend, Filter, Format, Wrap};

/// This is far longer than any frame that is worth waiting for.
const LONGEST_WAIT: Duration = Duration::from_secs(600);

/// A graphics device with what every sketch on it shares. It is cheap to clone, and any thread can use it.
#[derive(Clone)]
pub struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub(super) blitter: Arc<Blitter>,
    is_software: bool,
    driver_cache: Option<Arc<DriverCache>>,
    samplers: Arc<Mutex<HashMap<Sampling, wgpu::Sampler>>>,
    /// This holds the first error that nothing was waiting for.
    fault: Arc<Mutex<Option<String>>>,
    /// This says why the device was lost, once it is.
    loss: Arc<OnceLock<String>>,
}

/// wgpu compares devices by number, and a new instance numbers its own from the start again.
impl PartialEq for Gpu {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.loss, &other.loss)
    }
}

/// wgpu's own environment variables, such as `WGPU_BACKEND`, apply to the instance.
pub fn instance() -> wgpu::Instance {
    let descriptor = wgpu::InstanceDescriptor {
        flags: wgpu::InstanceFlags::empty(),
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    };
    wgpu::Instance::new(descriptor.with_env())
}

impl Gpu {
    pub const ADVICE: &str = "wetpaint needs Vulkan, Metal or Direct3D 12; on Debian or Ubuntu, \
        install mesa-vulkan-drivers and libvulkan1, which also work with no GPU";

    /// These features are used where a device has them. A sketch runs with none of them.
    pub const OPTIONAL_FEATURES: wgpu::Features = wgpu::Features::FLOAT32_FILTERABLE
        .union(wgpu::Features::FLOAT32_BLENDABLE)
        .union(wgpu::Features::PIPELINE_CACHE)
        .union(wgpu::Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES)
        .union(wgpu::Features::TEXTURE_FORMAT_16BIT_NORM)
        .union(wgpu::Features::SHADER_F16)
        .union(wgpu::Features::SUBGROUP)
        .union(wgpu::Features::PRIMITIVE_INDEX)
        .union(wgpu::Features::CLIP_DISTANCES)
        .union(wgpu::Features::TIMESTAMP_QUERY)
        .union(wgpu::Features::VERTEX_WRITABLE_STORAGE);

    /// Opens a device that need not be able to draw in a window.
    pub fn headless() -> Result<Self, Diagnostic> {
        Self::open(&instance(), None)
    }

    /// Opens the fastest device that can draw on `surface`.
    pub fn open(instance: &wgpu::Instance, surface: Option<&wgpu::Surface>) -> Result<Self, Diagnostic> {
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance),
            compatible_surface: surface,
            ..Default::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&options))
            .map_err(|_| Diagnostic::error("no graphics adapter was found").note(Self::ADVICE))?;
        let descriptor = wgpu::DeviceDescriptor {
            label: Some("wetpaint"),
            required_features: adapter.features() & Self::OPTIONAL_FEATURES,
            required_limits: adapter.limits(),
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))
            .map_err(|cause| Diagnostic::error(format!("cannot open the graphics device: {cause}")))?;

        let gpu = Self::adopt(adapter, device, queue);
        let fault = Arc::clone(&gpu.fault);
        gpu.device.on_uncaptured_error(Arc::new(move |error| {
            fault.lock().get_or_insert_with(|| describe(&error.to_string()));
        }));
        let loss = Arc::clone(&gpu.loss);
        gpu.device.set_device_lost_callback(move |_, cause| _ = loss.set(cause));
        Ok(gpu)
    }

    /// Uses another program's device. That program's handlers for errors and for a lost device stay in place.
    pub fn adopt(adapter: wgpu::Adapter, device: wgpu::Device, queue: wgpu::Queue) -> Self {
        Self {
            blitter: Arc::new(Blitter::new(&device)),
            is_software: adapter.get_info().device_type == wgpu::DeviceType::Cpu,
            adapter,
            device,
            queue,
            driver_cache: None,
            samplers: Arc::default(),
            fault: Arc::default(),
            loss: Arc::default(),
        }
    }

    /// From now on pipelines are looked for in the user's cache folder, where [`Self::save_pipelines`] puts them.
    pub fn with_saved_pipelines(self) -> Self {
        let cache =
            cache_folder("pipelines").and_then(|folder| DriverCache::open(&self.adapter, &self.device, &folder));
        Self { driver_cache: cache.map(Arc::new), ..self }
    }

    pub fn save_pipelines(&self) {
        if let Some(cache) = &self.driver_cache {
            cache.save();
        }
    }

    pub fn pipeline_cache(&self) -> Option<&wgpu::PipelineCache> {
        self.driver_cache.as_ref().map(|cache| &cache.raw)
    }

    pub fn is_software(&self) -> bool {
        self.is_software
    }

    /// Says whether shaders go through Direct3D's old compiler. wgpu does not say, but offers subgroups only with DXC.
    pub fn compiles_with_fxc(&self) -> bool {
        self.adapter.get_info().backend == wgpu::Backend::Dx12
            && !self.adapter.features().contains(wgpu::Features::SUBGROUP)
    }

    /// Returns `wanted`, or else the nearest format that the device can filter and blend.
    pub fn usable_format(&self, wanted: Format, blend: Blend) -> Format {
        if wanted == Format::Rgba16 && !self.has_rgba16() {
            return self.usable_format(Format::Rgba32f, blend);
        }
        let mut needed = wgpu::Features::FLOAT32_FILTERABLE;
        needed.set(wgpu::Features::FLOAT32_BLENDABLE, blend != Blend::None);
        if wanted == Format::Rgba32f && !self.device.features().contains(needed) { Format::Rgba16f } else { wanted }
    }

    /// Returns whether 16-bit pictures can be filtered, and drawn on for their mipmaps, without becoming floats.
    fn has_rgba16(&self) -> bool {
        let needed =
            wgpu::Features::TEXTURE_FORMAT_16BIT_NORM | wgpu::Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES;
        let offered = self.adapter.get_texture_format_features(wgpu::TextureFormat::Rgba16Unorm);
        self.device.features().contains(needed)
            && offered.allowed_usages.contains(wgpu::TextureUsages::RENDER_ATTACHMENT)
            && offered.flags.contains(wgpu::TextureFormatFeatureFlags::FILTERABLE)
    }

    pub fn sampler(&self, sampling: Sampling) -> wgpu::Sampler {
        self.samplers.lock().entry(sampling).or_insert_with(|| create_sampler(&self.device, sampling)).clone()
    }

    /// Runs `build`, and fails if the device refused anything that it asked for on this thread.
    pub fn checked<T>(&self, what: &str, build: impl FnOnce() -> T) -> Result<T, Diagnostic> {
        let filters = [wgpu::ErrorFilter::Validation, wgpu::ErrorFilter::OutOfMemory, wgpu::ErrorFilter::Internal];
        let scopes = filters.map(|filter| self.device.push_error_scope(filter));
        let built = build();
        // Every scope must be popped, and the innermost comes first.
        let errors: Vec<wgpu::Error> =
            scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop())).collect();
        if let Some(loss) = self.loss() {
            return Err(loss);
        }
        match errors.first() {
            Some(error) => {
                Err(Diagnostic::error(format!("the graphics device refused {what}")).note(describe(&error.to_string())))
            }
            None => Ok(built),
        }
    }

    pub fn encoder(&self, label: &str) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some(label) })
    }

    /// Records and submits one batch of work.
    pub fn submit(&self, label: &str, record: impl FnOnce(&mut wgpu::CommandEncoder)) -> wgpu::SubmissionIndex {
        let mut encoder = self.encoder(label);
        record(&mut encoder);
        self.queue.submit([encoder.finish()])
    }

    /// Waits for `submission`, or else for everything, and reports any error since the last call.
    pub fn wait(&self, submission: Option<wgpu::SubmissionIndex>) -> Result<(), Diagnostic> {
        let wait = wgpu::PollType::Wait { submission_index: submission, timeout: Some(LONGEST_WAIT) };
        let waited = self.unless_lost(|| self.device.poll(wait));
        if let Some(fault) = self.take_fault() {
            return Err(fault);
        }
        match waited {
            Some(Err(cause)) => Err(Diagnostic::error(format!("the graphics device did not finish: {cause}"))),
            _ => Ok(()),
        }
    }

    /// Runs the callbacks of whatever has finished, without waiting.
    pub fn poll(&self) {
        self.unless_lost(|| self.device.poll(wgpu::PollType::Poll));
    }

    /// Makes a call that wgpu answers with a panic if it finds the device lost. The loss is then noted.
    pub fn unless_lost<T>(&self, call: impl FnOnce() -> T) -> Option<T> {
        match panics::contain(call) {
            Ok(answer) => Some(answer),
            Err(message) => {
                _ = self.loss.set(describe(&message));
                None
            }
        }
    }

    pub fn take_fault(&self) -> Option<Diagnostic> {
        let fault = self.fault.lock().take();
        self.loss().or(fault.map(|cause| Diagnostic::error("the graphics device reported an error").note(cause)))
    }

    /// A lost device does nothing more, and reports no other error.
    pub fn loss(&self) -> Option<Diagnostic> {
        self.loss.get().map(|cause| Diagnostic::error("the graphics device was lost").note(cause))
    }

    pub fn buffer(&self, label: &str, size: usize, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size: size as u64,
            usage: usage | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        })
    }

    pub fn filled_buffer(&self, label: &str, bytes: &[u8], usage: wgpu::BufferUsages) -> wgpu::Buffer {
        let buffer = self.buffer(label, bytes.len(), usage);
        self.queue.write_buffer(&buffer, 0, bytes);
        buffer
    }

    /// Binds `resources` to 0, 1, 2 and so on.
    pub fn bind<'a>(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
    ) -> wgpu::BindGroup {
        let entries: Vec<_> =
            (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: Some("inputs"), layout, entries: &entries })
    }

    /// Returns the vertex stage of a triangle that covers the viewport, with uv at location 0.
    pub fn covering_vertices(&self) -> wgpu::VertexState<'_> {
        wgpu::VertexState {
            module: &self.blitter.module,
            entry_point: Some("cover"),
            compilation_options: Default::default(),
            buffers: &[],
        }
    }

    /// Makes a pipeline with no depth buffer, whose layout follows from its shaders.
    pub fn simple_pipeline(
        &self,
        vertex: wgpu::VertexState,
        module: &wgpu::ShaderModule,
        entry: &str,
        target: wgpu::ColorTargetState,
    ) -> wgpu::RenderPipeline {
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(entry),
            layout: None,
            vertex,
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(entry),
                compilation_options: Default::default(),
                targets: &[Some(target)],
            }),
            multiview_mask: None,
            cache: self.pipeline_cache(),
        })
    }
}

fn create_sampler(device: &wgpu::Device, sampling: Sampling) -> wgpu::Sampler {
    let address_mode = match sampling.wrap {
        Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
        Wrap::Repeat => wgpu::AddressMode::Repeat,
        Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
    };
    let filter = if sampling.filter == Filter::Nearest { wgpu::FilterMode::Nearest } else { wgpu::FilterMode::Linear };
    let is_mipmapped = sampling.filter == Filter::Mipmap;
    device.create_sampler(&wgpu::SamplerDescriptor {
        label: Some("input"),
        address_mode_u: address_mode,
        address_mode_v: address_mode,
        address_mode_w: address_mode,
        mag_filter: filter,
        min_filter: filter,
        mipmap_filter: if is_mipmapped { wgpu::MipmapFilterMode::Linear } else { wgpu::MipmapFilterMode::Nearest },
        lod_max_clamp: if is_mipmapped { 32.0 } else { 0.0 },
        ..Default::default()
    })
}

/// Returns the causes in one of wgpu's errors, whole. The lines before them only name the call.
fn describe(error: &str) -> String {
    let causes = error.split_once("Caused by:").map_or(error, |(_, causes)| causes);
    let lines = causes.lines().map(str::trim).filter(|line| !line.is_empty());
    let lines: Vec<&str> = lines.skip_while(|line| line.starts_with("In ")).collect();
    lines.join("\n")
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_drivers_message_arrives_whole() {
        let error = "Validation Error\n\nCaused by:\n  In Device::create_render_pipeline, label = 'a'\n    \
            Internal error: Metal: program_source:3:5: error: no such name\n  float x = y;\n  ^\n1 error generated.\n";
        let expected =
            "Internal error: Metal: program_source:3:5: error: no such name\nfloat x = y;\n^\n1 error generated.";
        assert_eq!(super::describe(error), expected);
    }
}
