//! Textures, and the single 2D images inside them.

use super::Gpu;
use super::blit::Blit;
use crate::base::diagnostic::Diagnostic;
use crate::media::pixels::{Band, Pixels};
use crate::project::sketch::settings::{Blend, Format};
use crate::shader::Dimension;

/// An upload waits for the device after this many bytes, so that a large picture is not held twice on its way.
const MOST_STAGED_BYTES: usize = 32 << 20;

pub fn wgpu_format(format: Format) -> wgpu::TextureFormat {
    match format {
        Format::Rgba8 => wgpu::TextureFormat::Rgba8Unorm,
        Format::Rgba16 => wgpu::TextureFormat::Rgba16Unorm,
        Format::Rgba16f => wgpu::TextureFormat::Rgba16Float,
        Format::Rgba32f => wgpu::TextureFormat::Rgba32Float,
        Format::R32f => wgpu::TextureFormat::R32Float,
    }
}

pub fn view_dimension(dimension: Dimension) -> wgpu::TextureViewDimension {
    match dimension {
        Dimension::Flat => wgpu::TextureViewDimension::D2,
        Dimension::Cube => wgpu::TextureViewDimension::Cube,
        Dimension::Volume => wgpu::TextureViewDimension::D3,
        Dimension::Layers => wgpu::TextureViewDimension::D2Array,
    }
}

/// This says everything about a texture but its contents.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TextureDesc {
    pub dimension: Dimension,
    /// These are the width, the height, and the faces or slices.
    pub size: [u32; 3],
    pub format: Format,
    pub mipmapped: bool,
    pub is_storage: bool,
}

impl TextureDesc {
    pub fn flat([width, height]: [u32; 2], format: Format) -> Self {
        Self { dimension: Dimension::Flat, size: [width, height, 1], format, mipmapped: false, is_storage: false }
    }

    pub fn levels(&self) -> u32 {
        let sides = if self.dimension == Dimension::Volume { &self.size[..] } else { &self.size[..2] };
        match sides.iter().max() {
            Some(longest) if self.mipmapped => longest.ilog2() + 1,
            _ => 1,
        }
    }

    pub fn size_at(&self, level: u32) -> [u32; 3] {
        let [width, height, depth] = self.size.map(|side| (side >> level).max(1));
        [width, height, if self.dimension == Dimension::Volume { depth } else { self.size[2] }]
    }

    pub fn bytes(&self) -> u64 {
        let texels = |level| self.size_at(level).map(u64::from).iter().product::<u64>();
        (0..self.levels()).map(texels).sum::<u64>() * u64::from(self.format.texel_bytes())
    }

    /// Refuses a size that the device would.
    pub fn check(&self, gpu: &Gpu, name: &str) -> Result<(), Diagnostic> {
        let limits = gpu.device.limits();
        let limit = if self.dimension == Dimension::Volume {
            limits.max_texture_dimension_3d
        } else {
            limits.max_texture_dimension_2d
        };
        let [width, height, _] = self.size;
        if self.size.iter().any(|side| *side > limit) {
            return Err(Diagnostic::error(format!(
                "`{name}` would be {width}x{height}, but this device's limit is {limit} a side"
            )));
        }
        Ok(())
    }
}

/// This is a texture with its description. Row 0 is the bottom of the picture.
#[derive(Clone, Debug, PartialEq)]
pub struct Texture {
    pub id: u64,
    pub desc: TextureDesc,
    pub raw: wgpu::Texture,
    /// This shows the whole texture, as a shader reads it.
    pub view: wgpu::TextureView,
}

/// A plane is one level of one face or slice.
#[derive(Clone, Debug, PartialEq)]
pub struct Plane {
    pub texture: Texture,
    pub level: u32,
    pub layer: u32,
}

pub fn extent([width, height, depth_or_array_layers]: [u32; 3]) -> wgpu::Extent3d {
    wgpu::Extent3d { width, height, depth_or_array_layers }
}

impl Texture {
    /// A new texture holds zeros.
    pub fn new(gpu: &Gpu, label: &str, desc: TextureDesc) -> Self {
        use wgpu::TextureUsages as Usage;
        let mut usage = Usage::TEXTURE_BINDING | Usage::RENDER_ATTACHMENT | Usage::COPY_SRC | Usage::COPY_DST;
        usage.set(Usage::STORAGE_BINDING, desc.is_storage);
        let raw = gpu.device.create_texture(&wgpu::TextureDescriptor {
            label: Some(label),
            size: extent(desc.size),
            mip_level_count: desc.levels(),
            sample_count: 1,
            dimension: view_dimension(desc.dimension).compatible_texture_dimension(),
            format: wgpu_format(desc.format),
            usage,
            view_formats: &[],
        });
        let view = raw.create_view(&wgpu::TextureViewDescriptor {
            dimension: Some(view_dimension(desc.dimension)),
            ..Default::default()
        });
        Self { id: super::stamps::fresh_stamp(), desc, raw, view }
    }

    pub fn upload(gpu: &Gpu, label: &str, pixels: &Pixels, mipmapped: bool) -> Result<Self, Diagnostic> {
        let format = gpu.usable_format(pixels.format(), Blend::None);
        let desc = TextureDesc { dimension: pixels.dimension, size: pixels.size, format, mipmapped, is_storage: false };
        desc.check(gpu, label)?;
        gpu.checked(&format!("the texture `{label}`"), || {
            let texture = Self::new(gpu, label, desc);
            let mut staged_bytes = 0;
            for band in pixels.bands(format) {
                if staged_bytes >= MOST_STAGED_BYTES {
                    gpu.wait(Some(gpu.submit("upload", |_| ())))?;
                    staged_bytes = 0;
                }
                texture.write(gpu, &band);
                staged_bytes += band.bytes.len();
            }
            texture.refresh_mipmaps(gpu);
            Ok(texture)
        })?
    }

    /// Replaces every level, without waiting for the device. `pixels` have the texture's size.
    pub fn fill(&self, gpu: &Gpu, pixels: &Pixels) {
        for band in pixels.bands(self.desc.format) {
            self.write(gpu, &band);
        }
        self.refresh_mipmaps(gpu);
    }

    /// Replaces some rows of level 0.
    fn write(&self, gpu: &Gpu, band: &Band) {
        let [width, ..] = self.desc.size;
        let bytes_per_row = Some(width * self.desc.format.texel_bytes());
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row, rows_per_image: None };
        let size = extent([width, band.rows.len() as u32, 1]);
        gpu.queue.write_texture(self.plane(0, band.layer).copy_info([0, band.rows.start]), &band.bytes, layout, size);
    }

    fn refresh_mipmaps(&self, gpu: &Gpu) {
        if self.desc.mipmapped {
            gpu.submit("mipmaps", |encoder| self.generate_mipmaps(gpu, encoder));
        }
    }

    /// Returns level 0, as a shader writes it.
    pub fn storage_view(&self) -> wgpu::TextureView {
        let dimension = Some(view_dimension(self.desc.dimension));
        self.raw.create_view(&wgpu::TextureViewDescriptor { dimension, mip_level_count: Some(1), ..Default::default() })
    }

    pub fn plane(&self, level: u32, layer: u32) -> Plane {
        let level = level.min(self.desc.levels() - 1);
        Plane { texture: self.clone(), level, layer: layer.min(self.desc.size_at(level)[2] - 1) }
    }

    pub fn planes(&self, level: u32) -> impl Iterator<Item = Plane> {
        (0..self.desc.size_at(level)[2]).map(move |layer| self.plane(level, layer))
    }

    pub fn generate_mipmaps(&self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder) {
        let blit = if self.desc.dimension == Dimension::Volume { Blit::ResampleVolume } else { Blit::Resample };
        for plane in (1..self.desc.levels()).flat_map(|level| self.planes(level)) {
            blit.draw(gpu, encoder, &self.plane(plane.level - 1, plane.layer).view(), &plane);
        }
    }

    pub fn clear(&self, encoder: &mut wgpu::CommandEncoder, color: [f64; 4]) {
        for plane in (0..self.desc.levels()).flat_map(|level| self.planes(level)) {
            plane.begin_pass(encoder, Some(color), Default::default());
        }
    }

    /// Draws level 0 of each face over that of `other`.
    pub fn blit_to(&self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder, blit: Blit, other: &Self) {
        for (from, to) in self.planes(0).zip(other.planes(0)) {
            blit.draw(gpu, encoder, &from.view(), &to);
        }
    }

    /// The two must have the same description.
    pub fn copy_to(&self, encoder: &mut wgpu::CommandEncoder, other: &Self) {
        for level in 0..self.desc.levels() {
            encoder.copy_texture_to_texture(
                self.plane(level, 0).copy_info([0; 2]),
                other.plane(level, 0).copy_info([0; 2]),
                extent(self.desc.size_at(level)),
            );
        }
    }
}

impl Plane {
    pub fn size_px(&self) -> [u32; 2] {
        let [width, height, _] = self.texture.desc.size_at(self.level);
        [width, height]
    }

    /// Returns a view of this level and face. A volume's view has the whole level.
    pub fn view(&self) -> wgpu::TextureView {
        let desc = self.texture.desc;
        if desc.dimension == Dimension::Flat && !desc.mipmapped {
            return self.texture.view.clone();
        }
        let is_volume = desc.dimension == Dimension::Volume;
        self.texture.raw.create_view(&wgpu::TextureViewDescriptor {
            dimension: Some(view_dimension(if is_volume { Dimension::Volume } else { Dimension::Flat })),
            base_mip_level: self.level,
            mip_level_count: Some(1),
            base_array_layer: if is_volume { 0 } else { self.layer },
            array_layer_count: Some(1),
            ..Default::default()
        })
    }

    /// Returns the same texels where a 2D sampler can read them. A volume's slice is copied out.
    pub fn flattened(&self, gpu: &Gpu) -> Self {
        if self.texture.desc.dimension != Dimension::Volume {
            return self.clone();
        }
        let flat = Texture::new(gpu, "slice", TextureDesc::flat(self.size_px(), self.texture.desc.format));
        gpu.submit("slice", |encoder| {
            encoder.copy_texture_to_texture(self.copy_info([0; 2]), flat.raw.as_image_copy(), extent(flat.desc.size))
        });
        flat.plane(0, 0)
    }

    pub fn copy_info(&self, [x, y]: [u32; 2]) -> wgpu::TexelCopyTextureInfo<'_> {
        wgpu::TexelCopyTextureInfo {
            mip_level: self.level,
            origin: wgpu::Origin3d { x, y, z: self.layer },
            ..self.texture.raw.as_image_copy()
        }
    }

    /// Starts drawing here, over `clear` or else over what is there. `rest` gives any depth buffer and timestamps.
    pub fn begin_pass<'e>(
        &self,
        encoder: &'e mut wgpu::CommandEncoder,
        clear: Option<[f64; 4]>,
        rest: wgpu::RenderPassDescriptor,
    ) -> wgpu::RenderPass<'e> {
        let slice = (self.texture.desc.dimension == Dimension::Volume).then_some(self.layer);
        begin_pass(encoder, Canvas { slice, ..self.view().into() }, clear, rest)
    }
}

/// A canvas is what a render pass draws on.
pub struct Canvas {
    pub view: wgpu::TextureView,
    pub slice: Option<u32>,
    /// A multisampled view's averages go here.
    pub resolved: Option<wgpu::TextureView>,
}

impl Canvas {
    /// Describes drawing here, over `clear` or else over what is there.
    pub fn attachment(&self, clear: Option<[f64; 4]>) -> wgpu::RenderPassColorAttachment<'_> {
        let load = clear.map_or(wgpu::LoadOp::Load, |[r, g, b, a]| wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a }));
        wgpu::RenderPassColorAttachment {
            view: &self.view,
            depth_slice: self.slice,
            resolve_target: self.resolved.as_ref(),
            ops: wgpu::Operations { load, store: wgpu::StoreOp::Store },
        }
    }
}

impl From<wgpu::TextureView> for Canvas {
    fn from(view: wgpu::TextureView) -> Self {
        Self { view, slice: None, resolved: None }
    }
}

/// Starts drawing on `canvas`, in the way that [`Plane::begin_pass`] does on a plane.
pub fn begin_pass<'e>(
    encoder: &'e mut wgpu::CommandEncoder,
    canvas: Canvas,
    clear: Option<[f64; 4]>,
    rest: wgpu::RenderPassDescriptor,
) -> wgpu::RenderPass<'e> {
    encoder
        .begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments: &[Some(canvas.attachment(clear))], ..rest })
}

/// Makes a texture that is only drawn on. A depth buffer can also be read, so that it can be copied to a target.
pub fn attachment(
    gpu: &Gpu,
    label: &str,
    [width, height]: [u32; 2],
    format: wgpu::TextureFormat,
    samples: u32,
) -> wgpu::TextureView {
    let mut usage = wgpu::TextureUsages::RENDER_ATTACHMENT;
    usage.set(wgpu::TextureUsages::TEXTURE_BINDING, format.has_depth_aspect());
    let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
        label: Some(label),
        size: extent([width, height, 1]),
        mip_level_count: 1,
        sample_count: samples,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    });
    texture.create_view(&Default::default())
}
