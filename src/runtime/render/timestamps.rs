//! Each pass's time on the GPU, where the device has timestamps.

use super::{Download, Gpu};
use crate::project::plan::{PassId, TiVec};

const TIMESTAMP_BYTES: usize = size_of::<u64>();

/// These are two timestamps for each pass, for its start and its end, as far as a query set has room.
pub struct PassTimestamps {
    set: wgpu::QuerySet,
    resolved: wgpu::Buffer,
    /// Resolving a timestamp that has not been written would never finish.
    is_written: TiVec<PassId, bool>,
}

/// This says which of its pass's timestamps a part of the pass writes.
#[derive(Clone, Copy)]
pub struct PartEnds {
    pub is_first: bool,
    pub is_last: bool,
}

impl PassTimestamps {
    pub fn new(gpu: &Gpu, passes: usize) -> Option<Self> {
        let passes = passes.min(wgpu::QUERY_SET_MAX_QUERIES as usize / 2);
        if passes == 0 || !gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY) {
            return None;
        }
        let descriptor = wgpu::QuerySetDescriptor {
            label: Some("passes"),
            ty: wgpu::QueryType::Timestamp,
            count: 2 * passes as u32,
        };
        let usage = wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC;
        Some(Self {
            set: gpu.device.create_query_set(&descriptor),
            resolved: gpu.buffer("timestamps", 2 * passes * TIMESTAMP_BYTES, usage),
            is_written: vec![false; passes].into(),
        })
    }

    pub(super) fn for_compute(&mut self, pass: PassId, ends: PartEnds) -> Option<wgpu::ComputePassTimestampWrites<'_>> {
        *self.is_written.get_mut(pass)? |= ends.is_last;
        let start = 2 * usize::from(pass) as u32;
        (ends.is_first || ends.is_last).then(|| wgpu::ComputePassTimestampWrites {
            query_set: &self.set,
            beginning_of_pass_write_index: ends.is_first.then_some(start),
            end_of_pass_write_index: ends.is_last.then_some(start + 1),
        })
    }

    pub(super) fn for_render(&mut self, pass: PassId, ends: PartEnds) -> Option<wgpu::RenderPassTimestampWrites<'_>> {
        let writes = self.for_compute(pass, ends)?;
        Some(wgpu::RenderPassTimestampWrites {
            query_set: writes.query_set,
            beginning_of_pass_write_index: writes.beginning_of_pass_write_index,
            end_of_pass_write_index: writes.end_of_pass_write_index,
        })
    }

    /// Starts reading the timestamps, once every pass has written its own.
    pub fn start_reading(&self, gpu: &Gpu) -> Option<Download> {
        if self.is_written.contains(&false) {
            return None;
        }
        Some(Download::start(gpu, self.resolved.size() as usize, |encoder, buffer| {
            encoder.resolve_query_set(&self.set, 0..self.set.count(), &self.resolved, 0);
            encoder.copy_buffer_to_buffer(&self.resolved, 0, buffer, 0, None);
        }))
    }

    /// Returns each pass's milliseconds, if what [`Self::start_reading`] asked for has arrived.
    pub fn poll(gpu: &Gpu, download: &Download) -> Option<TiVec<PassId, f64>> {
        let millis_per_tick = f64::from(gpu.queue.get_timestamp_period()) / 1e6;
        let millis = |bytes: &[u8]| {
            let [start, end]: [u64; 2] = bytemuck::pod_read_unaligned(bytes);
            end.saturating_sub(start) as f64 * millis_per_tick
        };
        download.poll(gpu, |bytes| bytes.chunks_exact(2 * TIMESTAMP_BYTES).map(millis).collect())
    }
}
