//! The device, what it can do, and its errors as diagnostics.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use parking_lot::Mutex;

use super::blit::Blitter;
use super::driver_cache::DriverCache;
use crate::base::diagnostic::Diagnostic;
use crate::base::files::cache_folder;
use crate::project::plan::Sampling;
use crate::project::sketch::settings::{Blend, Filter, Format, Wrap};

/// Far longer than any frame that is worth waiting for.
const LONGEST_WAIT: Duration = Duration::from_secs(600);

/// Cheap to clone, and usable from any thread.
#[derive(Clone)]
pub struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub(super) blitter: Arc<Blitter>,
    driver_cache: Option<Arc<DriverCache>>,
    samplers: Arc<Mutex<HashMap<Sampling, wgpu::Sampler>>>,
    /// The first error that nothing was waiting for.
    fault: Arc<Mutex<Option<String>>>,
    /// Why the device was lost, once it is.
    loss: Arc<OnceLock<String>>,
}

/// wgpu compares devices by number, and a new instance numbers its own from the start again.
impl PartialEq for Gpu {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.loss, &other.loss)
    }
}

/// wgpu's own environment variables, such as `WGPU_BACKEND`, apply.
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

    pub fn headless() -> Result<Self, Diagnostic> {
        Self::new(&instance(), None, wgpu::Features::all())
    }

    /// Optional features are used if the adapter has them and `allowed` includes them.
    pub fn new(
        instance: &wgpu::Instance,
        surface: Option<&wgpu::Surface>,
        allowed: wgpu::Features,
    ) -> Result<Self, Diagnostic> {
        let power_preference = wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance);
        let options =
            wgpu::RequestAdapterOptions { power_preference, compatible_surface: surface, ..Default::default() };
        let adapter = pollster::block_on(instance.request_adapter(&options))
            .map_err(|_| Diagnostic::error("no graphics adapter was found").note(Self::ADVICE))?;
        let wanted = wgpu::Features::FLOAT32_FILTERABLE
            | wgpu::Features::FLOAT32_BLENDABLE
            | wgpu::Features::PIPELINE_CACHE
            | wgpu::Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES
            | wgpu::Features::SHADER_F16
            | wgpu::Features::SUBGROUP
            | wgpu::Features::TIMESTAMP_QUERY
            | wgpu::Features::VERTEX_WRITABLE_STORAGE;
        let descriptor = wgpu::DeviceDescriptor {
            label: Some("wetpaint"),
            required_features: adapter.features() & wanted & allowed,
            required_limits: adapter.limits(),
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))
            .map_err(|cause| Diagnostic::error(format!("cannot open the graphics device: {cause}")))?;
        let fault = Arc::new(Mutex::new(None));
        let sink = Arc::clone(&fault);
        device.on_uncaptured_error(Arc::new(move |error| {
            sink.lock().get_or_insert_with(|| describe(&error));
        }));
        let loss = Arc::new(OnceLock::new());
        let sink = Arc::clone(&loss);
        device.set_device_lost_callback(move |_, cause| _ = sink.set(cause));
        Ok(Self {
            blitter: Arc::new(Blitter::new(&device)),
            adapter,
            device,
            queue,
            driver_cache: None,
            samplers: Arc::default(),
            fault,
            loss,
        })
    }

    /// From now on pipelines are looked for in the user's cache folder, where [`Self::save_pipelines`] puts them.
    pub fn with_saved_pipelines(self) -> Self {
        let open = |folder: PathBuf| DriverCache::open(&self.adapter, &self.device, &folder);
        Self { driver_cache: cache_folder("pipelines").and_then(open).map(Arc::new), ..self }
    }

    pub fn save_pipelines(&self) {
        self.driver_cache.iter().for_each(|cache| cache.save());
    }

    pub fn pipeline_cache(&self) -> Option<&wgpu::PipelineCache> {
        self.driver_cache.as_ref().map(|cache| &cache.raw)
    }

    pub fn is_software(&self) -> bool {
        self.adapter.get_info().device_type == wgpu::DeviceType::Cpu
    }

    /// `wanted`, or 16-bit floats where the device cannot filter or blend 32-bit ones.
    pub fn usable_format(&self, wanted: Format, blend: Blend) -> Format {
        let mut needed = wgpu::Features::FLOAT32_FILTERABLE;
        needed.set(wgpu::Features::FLOAT32_BLENDABLE, blend != Blend::None);
        if wanted == Format::Rgba32f && !self.device.features().contains(needed) { Format::Rgba16f } else { wanted }
    }

    pub fn sampler(&self, sampling: Sampling) -> wgpu::Sampler {
        let create = || {
            let address_mode = match sampling.wrap {
                Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
                Wrap::Repeat => wgpu::AddressMode::Repeat,
                Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
            };
            let filter =
                if sampling.filter == Filter::Nearest { wgpu::FilterMode::Nearest } else { wgpu::FilterMode::Linear };
            let mipmapped = sampling.filter == Filter::Mipmap;
            self.device.create_sampler(&wgpu::SamplerDescriptor {
                label: Some("input"),
                address_mode_u: address_mode,
                address_mode_v: address_mode,
                address_mode_w: address_mode,
                mag_filter: filter,
                min_filter: filter,
                mipmap_filter: if mipmapped { wgpu::MipmapFilterMode::Linear } else { wgpu::MipmapFilterMode::Nearest },
                lod_max_clamp: if mipmapped { 32.0 } else { 0.0 },
                ..Default::default()
            })
        };
        self.samplers.lock().entry(sampling).or_insert_with(create).clone()
    }

    /// Runs `build`, and fails if the device refused anything that it asked for on this thread.
    pub fn checked<T>(&self, what: &str, build: impl FnOnce() -> T) -> Result<T, Diagnostic> {
        let filters = [wgpu::ErrorFilter::Validation, wgpu::ErrorFilter::OutOfMemory, wgpu::ErrorFilter::Internal];
        let scopes = filters.map(|filter| self.device.push_error_scope(filter));
        let built = build();
        let errors: Vec<wgpu::Error> =
            scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop())).collect();
        match errors.first() {
            Some(error) => Err(Diagnostic::error(format!("the graphics device refused {what}")).note(describe(error))),
            None => self.loss().map_or(Ok(built), Err),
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
        let waited =
            self.device.poll(wgpu::PollType::Wait { submission_index: submission, timeout: Some(LONGEST_WAIT) });
        let unfinished =
            waited.err().map(|cause| Diagnostic::error(format!("the graphics device did not finish: {cause}")));
        self.take_fault().or(unfinished).map_or(Ok(()), Err)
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
        let usage = usage | wgpu::BufferUsages::COPY_DST;
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size: size as u64,
            usage,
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
}

/// wgpu's text ends with the cause; what comes before only names the call.
fn describe(error: &wgpu::Error) -> String {
    let text = error.to_string();
    let lines: Vec<&str> = text.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    lines[lines.len().saturating_sub(2)..].join(": ")
}
