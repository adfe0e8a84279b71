//! Every texture that one version of a sketch needs at one size.

use std::collections::HashMap;

use super::stamps::{fresh_stamp, stamp};
use super::stores::{self, Store};
use super::target::Target;
use super::texture::{Texture, TextureDesc};
use super::{Gpu, Version, trail};
use crate::base::diagnostic::Diagnostic;
use crate::media::pixels::Pixels;
use crate::project::plan::{Asset, Content, Pass, Read, Wire};
use crate::project::sketch::settings::{Blend, Format};
use crate::runtime::input::KEYBOARD_SIZE;
use crate::shader::Dimension;

const MAX_TARGET_BYTES: u64 = 8 << 30;
/// A typo in a texture's name disconnects a pass for a moment; this many keep their feedback meanwhile.
const MAX_RETIRED: usize = 8;

/// A texture, with the stamp of its contents once it has any.
type Stamped = (Texture, Option<u64>);

#[derive(Default)]
pub struct Resources {
    pub version: Version,
    pub picture_px: [u32; 2],
    /// For each pass: its resolution, which a tile or a compute pass's target does not show, and its workgroups.
    pub sizes: Vec<[u32; 2]>,
    pub groups: Vec<[u32; 3]>,
    pub targets: Vec<Target>,
    pub stores: Vec<Store>,
    pub assets: Vec<Texture>,
    /// For each asset that changes with time: the stamp of what it holds, and how many seconds in that is.
    pub fed: Vec<Option<(u64, f64)>>,
    pub trail: Option<Stamped>,
    pub keyboard: Option<Stamped>,
    blanks: HashMap<Dimension, Texture>,
    /// Newest first.
    pub retired: Vec<(String, Target)>,
    pub retired_stores: Vec<Store>,
}

impl Resources {
    /// Leaves `old` as it is, so that a failure changes nothing.
    pub fn new(
        gpu: &Gpu,
        version: Version,
        picture_px: [u32; 2],
        sizes: Vec<[u32; 2]>,
        tile: Option<(usize, [u32; 2])>,
        old: &Self,
    ) -> Result<Self, Diagnostic> {
        let plan = version.plan.clone();
        let descs = target_descs(gpu, &version, picture_px, &sizes, tile)?;
        let old_stores = [&old.stores[..], &old.retired_stores].concat();
        let store =
            |index| gpu.checked("the sketch's storage", || Store::new(gpu, &plan, index, picture_px, &old_stores))?;
        let stores: Vec<Store> = (0..plan.stores.len()).map(store).collect::<Result<_, _>>()?;
        let groups = plan.passes.iter().zip(&sizes).map(|(pass, size_px)| stores::groups(gpu, pass, *size_px, &stores));
        let groups = groups.collect::<Result<_, _>>()?;
        let is_retired = |old: &Store| stores.iter().all(|store| store.name != old.name);
        let retired_stores = old_stores.into_iter().filter(is_retired).take(MAX_RETIRED).collect();
        let assets = plan.assets.iter().enumerate().map(|(index, asset)| match &version.images[index] {
            Some(image) => Ok(image.clone()),
            None => old.sized_asset(gpu, asset, picture_px, plan.needs_mipmaps(Wire::Asset(index))),
        });
        let assets = assets.collect::<Result<_, _>>()?;
        let mut blanks = old.blanks.clone();
        for (_, dimension) in plan.passes.iter().flat_map(|pass| pass.shader.textures()) {
            if !blanks.contains_key(&dimension) && plan.is_read(Wire::Nothing) {
                let black =
                    Pixels::from_fn([1, 1, if dimension == Dimension::Cube { 6 } else { 1 }], dimension, |_| {
                        [0, 0, 0, 255]
                    });
                blanks.insert(dimension, Texture::upload(gpu, "unwired", &black, false)?);
            }
        }
        let old_names = old.version.plan.passes.iter().map(|pass| &pass.name);
        let old_targets: Vec<(&String, &Target)> =
            old_names.zip(&old.targets).chain(old.retired.iter().map(|(name, target)| (name, target))).collect();
        let by_name: HashMap<&String, &Target> = old_targets.iter().copied().collect();
        let retired = old_targets
            .iter()
            .filter(|(name, target)| target.previous.is_some() && plan.passes.iter().all(|pass| pass.name != **name));
        let retired = retired.take(MAX_RETIRED).map(|(name, target)| ((*name).clone(), (*target).clone())).collect();

        gpu.checked("the sketch's targets", || {
            let mut targets = Vec::new();
            gpu.submit("new targets", |encoder| {
                for ((pass, desc), feedback) in plan.passes.iter().zip(descs).zip(&plan.feedback) {
                    targets.push(Target::new(gpu, encoder, pass, desc, *feedback, by_name.get(&pass.name).copied()));
                }
            });
            let input = |wire, name, old: &Option<Stamped>, size, format| {
                let desc = TextureDesc { mipmapped: plan.needs_mipmaps(wire), ..TextureDesc::flat(size, format) };
                plan.is_read(wire).then(|| {
                    old.clone()
                        .filter(|(old, _)| old.desc == desc)
                        .unwrap_or_else(|| (Texture::new(gpu, name, desc), None))
                })
            };
            let trail = input(Wire::Trail, "iTrail", &old.trail, plan.trail_size_px(picture_px), trail::FORMAT);
            let keyboard = input(Wire::Keyboard, "iKeyboard", &old.keyboard, KEYBOARD_SIZE, Format::Rgba8);
            Self {
                version,
                picture_px,
                sizes,
                groups,
                stores,
                retired_stores,
                targets,
                assets,
                fed: vec![None; plan.assets.len()],
                trail,
                keyboard,
                blanks,
                retired,
            }
        })
    }

    /// The texture for an asset that is not a plain image: this one's own if it still fits.
    fn sized_asset(
        &self,
        gpu: &Gpu,
        asset: &Asset,
        picture_px: [u32; 2],
        mipmapped: bool,
    ) -> Result<Texture, Diagnostic> {
        let (size, format) = match &asset.content {
            Content::Text(_, extent) => (extent.size_px(picture_px), Format::Rgba8),
            Content::Video(video) => (video.size_px(), Format::Rgba8),
            Content::Audio(_, layout) => layout.shape(),
            Content::Pixels(_) => return Err(Diagnostic::error("an image was not uploaded")),
        };
        let desc = TextureDesc { mipmapped, ..TextureDesc::flat(size, gpu.usable_format(format, Blend::None)) };
        desc.check(gpu, &asset.name)?;
        let mut old = self.version.plan.assets.iter().zip(&self.assets);
        match (old.find(|(old, texture)| old.content == asset.content && texture.desc == desc), &asset.content) {
            (Some((_, texture)), _) => Ok(texture.clone()),
            (None, Content::Text(sheet, _)) => Texture::upload(gpu, &asset.name, &sheet.rasterise(size), mipmapped),
            (None, _) => gpu.checked(&format!("the texture `{}`", asset.name), || Texture::new(gpu, &asset.name, desc)),
        }
    }

    /// What pass `reader` gets from `read`; nothing if it is unwired.
    pub fn wired(&self, reader: usize, read: Read) -> Option<&Texture> {
        match read.wire {
            Wire::Store(store) if self.version.plan.passes[reader].writes(store) => self.stores[store].shadow.as_ref(),
            Wire::Store(store) => self.stores[store].memory.texture(),
            Wire::Pass(writer) if read.previous => self.targets[writer].previous.as_ref(),
            Wire::Pass(writer) => Some(&self.targets[writer].current),
            Wire::Asset(index) => Some(&self.assets[index]),
            Wire::Trail => self.trail.as_ref().map(|(texture, _)| texture),
            Wire::Keyboard => self.keyboard.as_ref().map(|(texture, _)| texture),
            Wire::Nothing => None,
        }
    }

    /// Stands for what `read` gives.
    pub fn stamp_of(&self, read: Read) -> Option<u64> {
        match read.wire {
            Wire::Store(store) => Some(self.stores[store].stamp),
            Wire::Pass(_) if read.previous => Some(fresh_stamp()),
            Wire::Pass(writer) => Some(self.targets[writer].stamp),
            Wire::Asset(index) => Some(stamp((self.assets[index].id, self.fed[index].map(|(held, _)| held)))),
            Wire::Trail => self.trail.as_ref().map(|(texture, drawn)| stamp((texture.id, drawn))),
            Wire::Keyboard => self.keyboard.as_ref()?.1,
            Wire::Nothing => None,
        }
    }

    /// For after the targets have been written by something other than their passes.
    pub fn restamp(&mut self) {
        self.targets.iter_mut().for_each(|target| target.stamp = fresh_stamp());
        self.stores.iter_mut().for_each(|store| store.stamp = fresh_stamp());
    }

    pub fn wired_or_blank(&self, reader: usize, read: Read, dimension: Dimension) -> &Texture {
        self.wired(reader, read).unwrap_or_else(|| &self.blanks[&dimension])
    }
}

fn target_descs(
    gpu: &Gpu,
    version: &Version,
    picture_px: [u32; 2],
    sizes: &[[u32; 2]],
    tile: Option<(usize, [u32; 2])>,
) -> Result<Vec<TextureDesc>, Diagnostic> {
    let plan = &version.plan;
    let describe = |(index, pass): (usize, &Pass)| {
        let tile_px = tile.filter(|(tiled, _)| *tiled == index).map(|(_, size_px)| size_px);
        let ([width, height], dimension) =
            (pass.dispatch.map(|_| [1; 2]).or(tile_px).unwrap_or(sizes[index]), pass.target.dimension);
        let size = [width, height, if dimension == Dimension::Cube { 6 } else { 1 }];
        let desc = TextureDesc {
            dimension,
            size,
            format: version.passes[index].pipeline.key.format,
            mipmapped: plan.needs_mipmaps(Wire::Pass(index)),
            is_storage: false,
        };
        desc.check(gpu, &pass.name).map(|()| desc)
    };
    let descs: Vec<TextureDesc> = plan.passes.iter().enumerate().map(describe).collect::<Result<_, _>>()?;
    let bytes: u64 = descs.iter().zip(&plan.feedback).map(|(desc, feedback)| desc.bytes() << u8::from(*feedback)).sum();
    let bytes = plan.stores.iter().fold(bytes, |sum, store| sum.saturating_add(store.bytes(picture_px)));
    if bytes > MAX_TARGET_BYTES {
        return Err(Diagnostic::error(format!(
            "the targets would take {} MiB, and the limit is {} MiB",
            bytes >> 20,
            MAX_TARGET_BYTES >> 20
        ))
        .note("use a smaller size, or a smaller `scale` or `format` in sketch.toml"));
    }
    Ok(descs)
}
