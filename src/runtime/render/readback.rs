//! Brings buffers and texels back from the GPU, with or without waiting.

use std::sync::{Arc, OnceLock};

use super::Gpu;
use super::texture::{Plane, extent};
use crate::base::diagnostic::Diagnostic;
use crate::project::sketch::settings::Format;

/// A download is bytes on their way from the GPU.
pub struct Download {
    buffer: wgpu::Buffer,
    submission: wgpu::SubmissionIndex,
    mapped: Arc<OnceLock<()>>,
}

impl Download {
    /// `fill` records whatever writes `size` bytes to the buffer that it is given.
    pub fn start(gpu: &Gpu, size: usize, fill: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer)) -> Self {
        let buffer = gpu.buffer("download", size, wgpu::BufferUsages::MAP_READ);
        let submission = gpu.submit("download", |encoder| fill(encoder, &buffer));
        let mapped = Arc::new(OnceLock::new());
        let signal = Arc::clone(&mapped);
        buffer.map_async(wgpu::MapMode::Read, .., move |_| _ = signal.set(()));
        Self { buffer, submission, mapped }
    }

    /// Hands the bytes to `read` if they have arrived. Never waits.
    pub fn poll<T>(&self, gpu: &Gpu, read: impl FnOnce(&[u8]) -> T) -> Option<T> {
        gpu.poll();
        self.mapped.get()?;
        self.read(read).ok()
    }

    pub fn wait<T>(&self, gpu: &Gpu, read: impl FnOnce(&[u8]) -> T) -> Result<T, Diagnostic> {
        gpu.wait(Some(self.submission.clone()))?;
        // Another thread's poll may be the one that runs the callback.
        self.mapped.wait();
        self.read(read)
    }

    /// Hands over bytes that are known to have arrived.
    pub fn read<T>(&self, read: impl FnOnce(&[u8]) -> T) -> Result<T, Diagnostic> {
        let bytes = self
            .buffer
            .get_mapped_range(..)
            .map_err(|cause| Diagnostic::error(format!("cannot read from the graphics device: {cause}")))?;
        Ok(read(&bytes))
    }
}

/// This is a rectangle of texels as they are stored, first row first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Texels {
    pub origin: [u32; 2],
    pub size: [u32; 2],
    pub format: Format,
    pub bytes: Vec<u8>,
}

impl Texels {
    fn decode(&self, texel: &[u8]) -> [f32; 4] {
        match self.format {
            Format::Rgba8 => std::array::from_fn(|channel| f32::from(texel[channel]) / 255.0),
            Format::Rgba16 => bytemuck::pod_read_unaligned::<[u16; 4]>(texel).map(|word| f32::from(word) / 65_535.0),
            Format::Rgba16f => bytemuck::pod_read_unaligned::<[half::f16; 4]>(texel).map(f32::from),
            Format::Rgba32f => bytemuck::pod_read_unaligned(texel),
            Format::R32f => [bytemuck::pod_read_unaligned(texel), 0.0, 0.0, 1.0],
        }
    }

    pub fn values(&self) -> impl Iterator<Item = [f32; 4]> {
        self.bytes.chunks_exact(self.format.texel_bytes() as usize).map(|texel| self.decode(texel))
    }

    /// Returns the value at a position in the plane that these came from, if they include it.
    pub fn get(&self, position: [u32; 2]) -> Option<[f32; 4]> {
        let [x, y] =
            [0, 1].map(|axis| position[axis].checked_sub(self.origin[axis]).filter(|inside| *inside < self.size[axis]));
        let index = y? as usize * self.size[0] as usize + x? as usize;
        let length = self.format.texel_bytes() as usize;
        Some(self.decode(&self.bytes[index * length..][..length]))
    }
}

/// A readback is texels on their way from the GPU.
pub struct Readback {
    download: Download,
    shape: Texels,
}

impl Readback {
    pub fn whole(gpu: &Gpu, plane: &Plane) -> Self {
        Self::start(gpu, plane, [0; 2], plane.size_px())
    }

    /// The rectangle is moved and cut to fit the plane.
    pub fn start(gpu: &Gpu, plane: &Plane, origin: [u32; 2], size: [u32; 2]) -> Self {
        let limit = plane.size_px();
        let size = [0, 1].map(|axis| size[axis].clamp(1, limit[axis]));
        let origin = [0, 1].map(|axis| origin[axis].min(limit[axis] - size[axis]));
        let format = plane.texture.desc.format;
        let stride = (size[0] * format.texel_bytes()).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let download = Download::start(gpu, stride as usize * size[1] as usize, |encoder, buffer| {
            let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(stride), rows_per_image: None };
            encoder.copy_texture_to_buffer(
                plane.copy_info(origin),
                wgpu::TexelCopyBufferInfo { buffer, layout },
                extent([size[0], size[1], 1]),
            );
        });
        Self { download, shape: Texels { origin, size, format, bytes: Vec::new() } }
    }

    fn unpad(&self, padded: &[u8]) -> Texels {
        let Texels { size: [width, height], format, .. } = self.shape;
        let rows: Vec<&[u8]> = padded
            .chunks(padded.len() / height as usize)
            .map(|row| &row[..(width * format.texel_bytes()) as usize])
            .collect();
        Texels { bytes: rows.concat(), ..self.shape }
    }

    pub fn poll(&self, gpu: &Gpu) -> Option<Texels> {
        self.download.poll(gpu, |bytes| self.unpad(bytes))
    }

    pub fn wait(&self, gpu: &Gpu) -> Result<Texels, Diagnostic> {
        self.download.wait(gpu, |bytes| self.unpad(bytes))
    }
}
