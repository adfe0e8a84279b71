//! Buffers and textures as one kind of thing, for the code that copies, keeps and restores them.

use super::texture::extent;
use super::{Blit, Gpu, Texture, TextureDesc};
use crate::shader::Dimension;

/// Memory is something on the GPU that a pass writes.
#[derive(Clone, Debug, PartialEq)]
pub enum Memory {
    Buffer(wgpu::Buffer, BufferDesc),
    Texture(Texture),
}

/// This says everything about a piece of [`Memory`] but its contents.
#[derive(Clone, Debug, PartialEq)]
pub enum MemoryDesc {
    Buffer(BufferDesc),
    Texture(TextureDesc),
}

/// This describes a storage buffer.
#[derive(Clone, Debug, PartialEq)]
pub struct BufferDesc {
    pub bytes: u64,
    /// Each of its arrays has a stride. Contents that were written with other strides would be misread.
    pub strides: Vec<u32>,
    pub grid: Option<Grid>,
}

/// A grid is an array that has an element for each pixel, row after row.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grid {
    pub size_px: [u32; 2],
    pub offset: u64,
    pub stride: u64,
}

impl Grid {
    fn row_start(&self, row: u32) -> u64 {
        self.offset + u64::from(row) * u64::from(self.size_px[0]) * self.stride
    }
}

impl MemoryDesc {
    /// Returns whether contents keep their meaning when they are copied from one to the other.
    pub fn is_compatible(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Buffer(ours), Self::Buffer(theirs)) => match (ours.grid, theirs.grid) {
                (Some(our_grid), Some(their_grid)) => {
                    ours.strides == theirs.strides && our_grid.offset == their_grid.offset
                }
                _ => ours == theirs,
            },
            (Self::Texture(ours), Self::Texture(theirs)) => {
                // A format is converted by drawing, which reads only flat images.
                let can_convert = ours.dimension != Dimension::Volume;
                ours.dimension == theirs.dimension && (ours.format == theirs.format || can_convert)
            }
            _ => false,
        }
    }

    fn size(&self) -> [u32; 3] {
        match self {
            Self::Buffer(BufferDesc { grid: Some(grid), .. }) => [grid.size_px[0], grid.size_px[1], 1],
            Self::Buffer(_) => [1; 3],
            Self::Texture(desc) => desc.size,
        }
    }

    /// Returns whether this has room for all of `other`, which is compatible.
    pub fn covers(&self, other: &Self) -> bool {
        self.size().into_iter().zip(other.size()).all(|(ours, theirs)| ours >= theirs)
    }

    /// Returns this, enlarged to cover `other`, which is compatible.
    pub fn enlarged_to_cover(&self, other: &Self) -> Self {
        let size = [0, 1, 2].map(|axis| self.size()[axis].max(other.size()[axis]));
        let mut enlarged = self.clone();
        match &mut enlarged {
            Self::Buffer(BufferDesc { grid: Some(grid), bytes, .. }) => {
                grid.size_px = [size[0], size[1]];
                *bytes = grid.row_start(size[1]);
            }
            Self::Buffer(_) => {}
            Self::Texture(desc) => desc.size = size,
        }
        enlarged
    }
}

impl Memory {
    /// New memory holds zeros.
    pub fn new(gpu: &Gpu, label: &str, desc: &MemoryDesc) -> Self {
        match desc {
            MemoryDesc::Buffer(desc) => {
                let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC;
                Self::Buffer(gpu.buffer(label, desc.bytes as usize, usage), desc.clone())
            }
            MemoryDesc::Texture(desc) => Self::Texture(Texture::new(gpu, label, *desc)),
        }
    }

    pub fn desc(&self) -> MemoryDesc {
        match self {
            Self::Buffer(_, desc) => MemoryDesc::Buffer(desc.clone()),
            Self::Texture(texture) => MemoryDesc::Texture(texture.desc),
        }
    }

    pub fn bytes(&self) -> u64 {
        match self {
            Self::Buffer(_, desc) => desc.bytes,
            Self::Texture(texture) => texture.desc.bytes(),
        }
    }

    pub fn texture(&self) -> Option<&Texture> {
        match self {
            Self::Buffer(..) => None,
            Self::Texture(texture) => Some(texture),
        }
    }

    pub fn duplicate(&self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder) -> Self {
        let copy = Self::new(gpu, "copy", &self.desc());
        self.copy_to(encoder, &copy);
        copy
    }

    /// The two must have the same description.
    pub fn copy_to(&self, encoder: &mut wgpu::CommandEncoder, other: &Self) {
        match (self, other) {
            (Self::Buffer(from, _), Self::Buffer(to, _)) => encoder.copy_buffer_to_buffer(from, 0, to, 0, None),
            (Self::Texture(from), Self::Texture(to)) => from.copy_to(encoder, to),
            _ => {}
        }
    }

    /// Copies as much as fits into `other`, which is compatible. Each texel keeps its place from the bottom left.
    pub fn copy_overlap_to(&self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder, other: &Self) {
        let overlap = [0, 1, 2].map(|axis| self.desc().size()[axis].min(other.desc().size()[axis]));
        match (self, other) {
            (Self::Buffer(from, from_desc), Self::Buffer(to, to_desc)) => {
                let Some((from_grid, to_grid)) = from_desc.grid.zip(to_desc.grid) else {
                    return self.copy_to(encoder, other);
                };
                if from_grid.offset > 0 {
                    encoder.copy_buffer_to_buffer(from, 0, to, 0, from_grid.offset);
                }
                let row_bytes = u64::from(overlap[0]) * from_grid.stride;
                for row in 0..overlap[1] {
                    encoder.copy_buffer_to_buffer(
                        from,
                        from_grid.row_start(row),
                        to,
                        to_grid.row_start(row),
                        row_bytes,
                    );
                }
            }
            (Self::Texture(from), Self::Texture(to)) if from.desc.format == to.desc.format => {
                encoder.copy_texture_to_texture(from.raw.as_image_copy(), to.raw.as_image_copy(), extent(overlap));
            }
            (Self::Texture(from), Self::Texture(to)) => from.blit_to(gpu, encoder, Blit::Copy, to),
            _ => {}
        }
    }

    /// A buffer is always cleared to zeros.
    pub fn clear(&self, encoder: &mut wgpu::CommandEncoder, color: [f64; 4]) {
        match self {
            Self::Buffer(buffer, _) => encoder.clear_buffer(buffer, 0, None),
            Self::Texture(texture) => texture.clear(encoder, color),
        }
    }

    pub fn generate_mipmaps(&self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder) {
        if let Self::Texture(texture) = self {
            texture.generate_mipmaps(gpu, encoder);
        }
    }
}
