//! Draws a target on the screen with the viewer's settings, which never reach the target itself.

use super::PlaneRef;
use crate::runtime::render::{Blit, Cover, Gpu, Plane};

/// A look says how values become colours.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Look {
    pub channels: [bool; 4],
    /// These values show as black and as white.
    pub range: [f32; 2],
    /// The picture is grey, with NaN in red, infinity in green and negative values in blue.
    pub marks_bad_values: bool,
    pub is_heat_map: bool,
}

impl Default for Look {
    fn default() -> Self {
        Self { channels: [true, true, true, false], range: [0.0, 1.0], marks_bad_values: false, is_heat_map: false }
    }
}

impl Look {
    /// Brightens by `stops`.
    pub fn expose(&mut self, stops: f32) {
        self.range = self.range.map(|point| point / stops.exp2());
    }

    pub fn reset(&mut self) {
        *self = Self { is_heat_map: self.is_heat_map, ..Self::default() };
    }
}

/// A comparison is a way of showing two pictures in one place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Comparison {
    /// The other picture shows to the right of this u.
    Wipe(f32),
    Difference,
}

/// This says what one rectangle of the screen shows.
#[derive(Clone, Debug, PartialEq)]
pub struct Picture {
    pub plane: PlaneRef,
    /// These are the uv at the rectangle's top left and at its bottom right.
    pub window: [[f32; 2]; 2],
    pub look: Look,
    pub compared: Option<(PlaneRef, Comparison)>,
    /// Texels may blur together, as in a thumbnail.
    pub smooth: bool,
}

impl Picture {
    const WHOLE: [[f32; 2]; 2] = [[0.0, 1.0], [1.0, 0.0]];

    pub fn whole(plane: PlaneRef) -> Self {
        Self { plane, window: Self::WHOLE, look: Look::default(), compared: None, smooth: true }
    }
}

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Uniforms {
    window: [f32; 4],
    channels: [f32; 4],
    range: [f32; 2],
    comparison: u32,
    wipe: f32,
    flags: [u32; 4],
}

/// A viewer draws pictures on a screen of one format.
pub struct Viewer {
    format: wgpu::TextureFormat,
    pipeline: std::cell::OnceCell<wgpu::RenderPipeline>,
    recent: Vec<Prepared>,
}

/// This is a picture that was drawn lately, and whose bind group can be used again.
struct Prepared {
    picture: Picture,
    size_px: [u32; 2],
    textures: [Option<u64>; 2],
    cover: Cover,
    unused_frames: u32,
}

impl Viewer {
    pub fn new(format: wgpu::TextureFormat) -> Self {
        Self { format, pipeline: Default::default(), recent: Vec::new() }
    }

    /// Forgets what is no longer drawn. A feedback target's two textures take turns, so both are kept.
    pub fn begin_frame(&mut self) {
        for prepared in &mut self.recent {
            prepared.unused_frames += 1;
        }
        self.recent.retain(|prepared| prepared.unused_frames <= 2);
    }

    /// Readies `picture` for a viewport of `size_px`. `find` says which texels a name stands for.
    pub fn prepare(
        &mut self,
        gpu: &Gpu,
        picture: &Picture,
        size_px: [u32; 2],
        find: impl Fn(&PlaneRef) -> Option<Plane>,
    ) -> Option<Cover> {
        let plane = find(&picture.plane)?;
        let other = picture.compared.as_ref().and_then(|(other, _)| find(other));
        let textures = [Some(&plane), other.as_ref()].map(|plane| Some(plane?.texture.id));
        // A volume's slice is a copy, which would go out of date.
        let is_copied =
            plane.texture.desc.is_storage && plane.texture.desc.dimension == crate::shader::Dimension::Volume;
        let is_same =
            |old: &&mut Prepared| old.textures == textures && old.size_px == size_px && old.picture == *picture;
        if !is_copied && let Some(prepared) = self.recent.iter_mut().find(is_same) {
            prepared.unused_frames = 0;
            return Some(prepared.cover.clone());
        }
        let cover = self.cover(gpu, picture, size_px, plane.flattened(gpu), other.map(|other| other.flattened(gpu)));
        self.recent.push(Prepared {
            picture: picture.clone(),
            size_px,
            textures,
            cover: cover.clone(),
            unused_frames: 0,
        });
        Some(cover)
    }

    fn cover(&self, gpu: &Gpu, picture: &Picture, size_px: [u32; 2], plane: Plane, other: Option<Plane>) -> Cover {
        if *picture == Picture::whole(picture.plane.clone()) {
            return Blit::to_show(plane.size_px(), size_px).prepare(gpu, &plane.view(), self.format);
        }
        let compared = other.zip(picture.compared.as_ref().map(|(_, comparison)| *comparison));
        let (comparison, wipe) = match compared {
            None => (0, 0.0),
            Some((_, Comparison::Wipe(at))) => (1, at),
            Some((_, Comparison::Difference)) => (2, 0.0),
        };
        let [[left, top], [right, bottom]] = picture.window;
        let look = picture.look;
        let uniforms = Uniforms {
            window: [left, top, right - left, bottom - top],
            channels: look.channels.map(f32::from),
            range: look.range,
            comparison,
            wipe,
            flags: [look.marks_bad_values.into(), look.is_heat_map.into(), 0, 0],
        };
        let buffer = gpu.filled_buffer("view", bytemuck::bytes_of(&uniforms), wgpu::BufferUsages::STORAGE);
        let pipeline = self.pipeline.get_or_init(|| {
            let module = gpu.device.create_shader_module(wgpu::include_wgsl!("view.wgsl"));
            gpu.simple_pipeline(gpu.covering_vertices(), &module, "inspect", self.format.into())
        });
        let views = [&plane, compared.as_ref().map_or(&plane, |(other, _)| other)].map(Plane::view);
        let resources =
            std::iter::once(buffer.as_entire_binding()).chain(views.iter().map(wgpu::BindingResource::TextureView));
        Cover { pipeline: pipeline.clone(), inputs: gpu.bind(&pipeline.get_bind_group_layout(0), resources) }
    }
}
