//! The driver's compiled pipelines, kept from one run to the next where it can hand them over.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::base::files::write_atomically;

/// A driver never drops anything, so a larger cache is started again.
const MOST_BYTES: usize = 32 << 20;

/// This is the driver's cache, with the file that it is kept in.
pub struct DriverCache {
    pub raw: wgpu::PipelineCache,
    path: PathBuf,
    saved_bytes: AtomicUsize,
}

impl DriverCache {
    #[allow(unsafe_code, reason = "the driver trusts the bytes of its cache")]
    pub fn open(adapter: &wgpu::Adapter, device: &wgpu::Device, folder: &Path) -> Option<Self> {
        if !device.features().contains(wgpu::Features::PIPELINE_CACHE) {
            return None;
        }
        let path = folder.join(wgpu::util::pipeline_cache_key(&adapter.get_info())?);
        let data = std::fs::read(&path).ok().filter(|data| data.len() <= MOST_BYTES);
        let descriptor = wgpu::PipelineCacheDescriptor { label: Some("kept"), data: data.as_deref(), fallback: true };
        // SAFETY: only `save` writes this file, whole, and wgpu refuses one from another driver or version.
        let raw = unsafe { device.create_pipeline_cache(&descriptor) };
        Some(Self { raw, path, saved_bytes: data.map_or(0, |data| data.len()).into() })
    }

    /// A cache that cannot be written costs only time.
    pub fn save(&self) {
        let Some(data) = self.raw.get_data() else { return };
        let has_grown = self.saved_bytes.swap(data.len(), Ordering::Relaxed) != data.len();
        if has_grown {
            _ = std::fs::create_dir_all(self.path.with_file_name(""));
            _ = write_atomically(&self.path, &data);
        }
    }
}
