//! Keeps each sketch's last whole picture, and blends those into the output.

use crate::project::sketch::settings::Format;
use crate::runtime::live::Live;
use crate::runtime::render::{Blit, Cover, Gpu, Texture, TextureDesc, wgpu_format};

/// A screen shows no more than this, and values outside 0 to 1 must not leak through a fade.
const FORMAT: Format = Format::Rgba8;

/// Returns the texture in `slot`, which is made anew unless it has this size.
fn sized<'a>(slot: &'a mut Option<Texture>, gpu: &Gpu, label: &str, size_px: [u32; 2]) -> &'a Texture {
    let desc = TextureDesc::flat(size_px, FORMAT);
    slot.take_if(|texture| texture.desc != desc);
    slot.get_or_insert_with(|| Texture::new(gpu, label, desc))
}

/// A copy of a sketch's last whole picture. It outlasts a restart, a failed draw and the opening of another sketch.
#[derive(Default)]
pub struct LastPicture {
    texture: Option<Texture>,
    /// This is the texture that was copied, and the engine's revision at the time.
    source: Option<(u64, u64)>,
}

impl LastPicture {
    pub fn texture(&self) -> Option<&Texture> {
        self.texture.as_ref()
    }

    /// Copies the sketch's picture if that is whole and new, and returns whether it was.
    pub fn update(&mut self, live: &Live) -> bool {
        let Some(picture) = live.playback().whole_picture() else { return false };
        let source = Some((picture.id, live.playback().engine().revision()));
        if self.source == source {
            return false;
        }
        self.source = source;
        let gpu = live.playback().gpu();
        let picture = picture.plane(0, 0).flattened(gpu);
        let copy = sized(&mut self.texture, gpu, "last picture", picture.size_px()).plane(0, 0);
        gpu.submit("last picture", |encoder| Blit::Copy.draw(gpu, encoder, &picture.view(), &copy));
        true
    }
}

/// Draws what the audience sees.
#[derive(Default)]
pub struct Mixer {
    pipeline: Option<wgpu::RenderPipeline>,
    /// A software driver compiles at the first draw, so the blend is drawn once before any fade needs it.
    is_warm: bool,
    blend: Option<Texture>,
    output: Option<Texture>,
}

impl Mixer {
    pub fn output(&self) -> Option<&Texture> {
        self.output.as_ref()
    }

    /// Adds up `layers`, each fitted to `size_px` and at its level, over black.
    pub fn mix(&mut self, gpu: &Gpu, layers: &[(&Texture, f32)], size_px: [u32; 2]) {
        if let [(only, level)] = layers
            && *level == 1.0
            && only.plane(0, 0).size_px() == size_px
            && self.is_warm
        {
            self.output = Some((*only).clone());
            return;
        }
        self.is_warm |= !layers.is_empty();
        let pipeline = self.pipeline.get_or_insert_with(|| create_pipeline(gpu));
        let blend = sized(&mut self.blend, gpu, "output", size_px);
        let sampler = gpu.sampler(Default::default());
        gpu.submit("output", |encoder| {
            let mut pass = blend.plane(0, 0).begin_pass(encoder, Some([0.0; 4]), Default::default());
            for (picture, level) in layers {
                let resources =
                    [wgpu::BindingResource::TextureView(&picture.view), wgpu::BindingResource::Sampler(&sampler)];
                let inputs = gpu.bind(&pipeline.get_bind_group_layout(0), resources);
                let [left, bottom, width, height] = fit(picture.plane(0, 0).size_px(), size_px).map(|px| px as f32);
                pass.set_viewport(left, bottom, width, height, 0.0, 1.0);
                let level = f64::from(*level);
                pass.set_blend_constant(wgpu::Color { r: level, g: level, b: level, a: level });
                Cover { pipeline: pipeline.clone(), inputs }.draw(&mut pass, 0);
            }
        });
        self.output = Some(blend.clone());
    }
}

fn create_pipeline(gpu: &Gpu) -> wgpu::RenderPipeline {
    let adding = wgpu::BlendComponent {
        src_factor: wgpu::BlendFactor::Constant,
        dst_factor: wgpu::BlendFactor::One,
        operation: wgpu::BlendOperation::Add,
    };
    let target = wgpu::ColorTargetState {
        blend: Some(wgpu::BlendState { color: adding, alpha: adding }),
        ..wgpu_format(FORMAT).into()
    };
    let module = gpu.device.create_shader_module(wgpu::include_wgsl!("mix.wgsl"));
    gpu.simple_pipeline(gpu.covering_vertices(), &module, "layer", target)
}

/// Returns the corner and the size of the largest rectangle of a picture's shape in the middle of `room_px`.
pub fn fit(picture_px: [u32; 2], room_px: [u32; 2]) -> [u32; 4] {
    let scales = [0, 1].map(|axis| f64::from(room_px[axis]) / f64::from(picture_px[axis]));
    let scale = scales[0].min(scales[1]);
    let [width, height] = [0, 1].map(|axis| {
        let side = f64::from(picture_px[axis]);
        // A picture that is a share of the room has been rounded, and must not get a bar for that.
        let fills = (scales[axis] - scale) * side <= scale;
        if fills { room_px[axis] } else { ((side * scale).round() as u32).max(1) }
    });
    [(room_px[0] - width) / 2, (room_px[1] - height) / 2, width, height]
}

#[cfg(test)]
mod tests {
    use super::fit;

    #[test]
    fn another_shape_gets_bars_and_a_rounded_share_gets_none() {
        assert_eq!(fit([1080, 1920], [1920, 1080]), [656, 0, 608, 1080]);
        assert_eq!(fit([346, 194], [1920, 1080]), [0, 0, 1920, 1080]);
    }
}
