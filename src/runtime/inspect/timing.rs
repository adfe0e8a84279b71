//! Each pass's time on the GPU, where the device has timestamps.

use crate::runtime::render::{Download, Gpu};

pub struct Stopwatch {
    pub timestamps: wgpu::QuerySet,
    resolved: wgpu::Buffer,
}

impl Stopwatch {
    pub fn new(gpu: &Gpu, passes: usize) -> Option<Self> {
        let count = (2 * passes as u32).min(wgpu::QUERY_SET_MAX_QUERIES);
        (count > 0 && gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY)).then(|| Self {
            timestamps: gpu.device.create_query_set(&wgpu::QuerySetDescriptor {
                label: Some("passes"),
                ty: wgpu::QueryType::Timestamp,
                count,
            }),
            resolved: gpu.buffer(
                "timestamps",
                8 * count as usize,
                wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC,
            ),
        })
    }

    /// Every pass must have been drawn since the engine was given the timestamps.
    pub fn start_reading(&self, gpu: &Gpu) -> Download {
        Download::start(gpu, self.resolved.size() as usize, |encoder, buffer| {
            encoder.resolve_query_set(&self.timestamps, 0..self.timestamps.count(), &self.resolved, 0);
            encoder.copy_buffer_to_buffer(&self.resolved, 0, buffer, 0, None);
        })
    }
}

/// Milliseconds for each pass.
pub fn poll(gpu: &Gpu, download: &Download) -> Option<Vec<f64>> {
    let millis_per_tick = f64::from(gpu.queue.get_timestamp_period()) / 1e6;
    let millis = |bytes: &[u8]| {
        let [start, end]: [u64; 2] = bytemuck::pod_read_unaligned(bytes);
        end.saturating_sub(start) as f64 * millis_per_tick
    };
    download.poll(gpu, |bytes| bytes.chunks_exact(16).map(millis).collect())
}
