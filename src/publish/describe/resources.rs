//! Gives each target, store, asset and sound its entry in the manifest, the first time that it is asked for.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{Api, Scene, pictures, raster, sounds, words};
use crate::base::diagnostic::{Diagnostic, Faults};
use crate::media::sources::OpenTexture;
use crate::project::plan::{
    AssetId, AudioLayout, Background, Extent, OutputKind, PassId, PassKind, Read, SoundSource, Store, StoreId,
    StoreKind, TextureSource, Wire,
};
use crate::project::sketch::settings::{Blend, Format, Resize, TextLine};
use crate::publish::bundle::{Cargo, Feature};
use crate::publish::cannot_carry;
use crate::publish::manifest::{ExtentEntry, ResourceEntry, ResourceKind, SoundEntry, TargetEntry, TextLineEntry};
use crate::shader::Dimension;
use crate::shader::names::HostTexture;
use crate::shader::storage::BufferLayout;

/// A key says what a resource stands for.
#[derive(Clone, Copy, PartialEq)]
enum ResourceKey {
    /// This is a pass's own target, or one of its further ones.
    Target(PassId, Option<usize>),
    Asset(AssetId),
    Store(StoreId),
    Blank(Dimension),
}

pub struct ResourceList<'a, 'c> {
    pub scene: Scene<'a>,
    pub cargo: &'c mut Cargo,
    pub entries: Vec<ResourceEntry>,
    pub sounds: Vec<SoundEntry>,
    /// These follow `entries` and `sounds`.
    keys: Vec<ResourceKey>,
    sound_sources: Vec<SoundSource>,
    /// These assets have been asked for since the last cadence.
    followed: BTreeSet<usize>,
}

impl<'a, 'c> ResourceList<'a, 'c> {
    pub fn new(scene: Scene<'a>, cargo: &'c mut Cargo) -> Self {
        Self {
            scene,
            cargo,
            entries: Vec::new(),
            sounds: Vec::new(),
            keys: Vec::new(),
            sound_sources: Vec::new(),
            followed: BTreeSet::new(),
        }
    }

    pub fn take_followed(&mut self) -> Vec<usize> {
        std::mem::take(&mut self.followed).into_iter().collect()
    }

    pub fn target(&mut self, pass: PassId, output: Option<usize>) -> Result<usize, Faults> {
        self.index_of(ResourceKey::Target(pass, output))
    }

    pub fn store(&mut self, store: StoreId) -> Result<usize, Faults> {
        self.index_of(ResourceKey::Store(store))
    }

    pub fn blank(&mut self, dimension: Dimension) -> Result<usize, Faults> {
        self.index_of(ResourceKey::Blank(dimension))
    }

    /// Returns the resource that is the sketch's picture.
    pub fn picture(&mut self) -> Result<usize, Faults> {
        let program = self.scene.program;
        match program.plan.picture_of(program.shown) {
            Some(Wire::Pass(pass)) => self.target(pass, program.shown_output),
            Some(Wire::Store(store)) => self.store(store),
            _ => Err(cannot_carry(format!("`{}`, which is no flat picture,", program.plan.passes[program.shown].name))
                .into()),
        }
    }

    /// Returns what `read` gives, or `None` if it has no texture.
    pub fn wired(&mut self, read: Read) -> Result<Option<usize>, Faults> {
        match read.wire {
            Wire::Pass(pass) => self.target(pass, read.output).map(Some),
            Wire::Store(store) => self.store(store).map(Some),
            Wire::Asset(asset) if !matches!(self.scene.textures[asset], OpenTexture::Absent) => {
                let index = self.index_of(ResourceKey::Asset(asset))?;
                self.followed.insert(index);
                Ok(Some(index))
            }
            Wire::Asset(_) | Wire::Nothing => Ok(None),
        }
    }

    pub fn sound(&mut self, source: &SoundSource) -> Result<usize, Faults> {
        if let Some(index) = self.sound_sources.iter().position(|known| known == source) {
            return Ok(index);
        }
        self.sounds.push(sounds::describe(source, self.scene, self.cargo)?);
        self.sound_sources.push(source.clone());
        Ok(self.sounds.len() - 1)
    }

    /// A size that is a formula is worked out now, so it needs a picture of one size, and must not follow a control.
    pub fn extent_of(&self, id: PassId) -> Result<ExtentEntry, Diagnostic> {
        let pass = &self.scene.plan().passes[id];
        let Some(formula) = &pass.formula else { return Ok(words::extent(pass.extent)) };
        let fault = |why: &str| cannot_carry(format!("the size of `{}`, which {why},", pass.name));
        if formula.reads_parameters() {
            return Err(fault("follows a control"));
        }
        let picture_px = self.scene.size_px;
        let picture_px =
            picture_px.ok_or_else(|| fault("is a formula").note("give the picture one size, with `--size`"))?;
        Ok(ExtentEntry::Size(formula.size_px(picture_px, |_| None)))
    }

    fn index_of(&mut self, key: ResourceKey) -> Result<usize, Faults> {
        if let Some(index) = self.keys.iter().position(|known| *known == key) {
            return Ok(index);
        }
        let (kind, wire) = match key {
            ResourceKey::Target(pass, output) => (self.describe_target(pass, output)?, Wire::Pass(pass)),
            ResourceKey::Store(store) => (self.describe_store(store), Wire::Store(store)),
            ResourceKey::Asset(asset) => (self.describe_asset(asset)?, Wire::Asset(asset)),
            ResourceKey::Blank(dimension) => {
                (ResourceKind::Blank { dimension: words::dimension(dimension) }, Wire::Nothing)
            }
        };
        self.keys.push(key);
        self.entries.push(ResourceEntry { kind, mipmaps: self.scene.plan().needs_mipmaps(wire) });
        Ok(self.entries.len() - 1)
    }

    /// A plain last pass saves a texture and a copy by drawing on the canvas itself.
    fn draws_on_canvas(&self, id: PassId) -> bool {
        let Scene { program, api, is_shown, .. } = self.scene;
        let pass = &program.plan.passes[id];
        let covers =
            pass.draw().is_some_and(|draw| draw.blend == Blend::None && draw.background == Background::Untouched);
        let is_plain = covers && pass.shader.vertex.is_none() && pass.outputs.is_empty() && !pass.carries_state();
        let fits = pass.extent == Extent::Scaled(1.0) && pass.formula.is_none();
        is_shown
            && api == Api::WebGl
            && id == program.shown
            && is_plain
            && fits
            && !program.plan.is_read(Wire::Pass(id))
    }

    fn describe_target(&self, id: PassId, output: Option<usize>) -> Result<ResourceKind, Diagnostic> {
        let pass = &self.scene.plan().passes[id];
        let PassKind::Render { target, draw } = &pass.kind else {
            return Ok(ResourceKind::Blank { dimension: words::dimension(Dimension::Flat) });
        };
        if self.draws_on_canvas(id) {
            return Ok(ResourceKind::Canvas);
        }
        let (format, start) = match output.map(|index| pass.outputs[index].kind) {
            None => (target.format, target.start),
            Some(OutputKind::Color) => (target.format, [0.0; 4]),
            Some(OutputKind::Depth) => (Format::Rgba32f, [1.0, 0.0, 0.0, 1.0]),
        };
        Ok(ResourceKind::Target(TargetEntry {
            extent: self.extent_of(id)?,
            layers: if target.dimension == Dimension::Cube { 6 } else { 1 },
            dimension: words::dimension(target.dimension),
            format: words::format(format),
            blends: draw.blend != Blend::None,
            start,
            stretches: target.resize == Resize::Stretch,
            has_previous: pass.has_feedback,
            is_storage: false,
        }))
    }

    fn describe_store(&self, id: StoreId) -> ResourceKind {
        let plan = self.scene.plan();
        let store = &plan.stores[id];
        let extent = words::extent(store.extent);
        let StoreKind::Texture(format, dimension) = store.kind else {
            return ResourceKind::Buffer { extent, layers: store.layers, sizes: buffer_sizes(store) };
        };
        ResourceKind::Target(TargetEntry {
            extent,
            layers: store.layers,
            dimension: words::dimension(dimension),
            format: words::format(format),
            blends: false,
            start: [0.0; 4],
            stretches: false,
            has_previous: plan.passes.iter().any(|pass| pass.writes(id) && pass.has_wire(Wire::Store(id))),
            is_storage: true,
        })
    }

    fn describe_asset(&mut self, id: AssetId) -> Result<ResourceKind, Faults> {
        let plan = self.scene.plan();
        let asset = &plan.assets[id];
        let located = |fault: Diagnostic| fault.at(asset.span.clone());
        let (feature, kind) = match (&self.scene.textures[id], &asset.source) {
            (OpenTexture::Still(pixels), source) => {
                let picture = pictures::describe(pixels, Some(source), self.cargo).map_err(located)?;
                (Feature::Pictures, ResourceKind::Picture { pictures: vec![picture] })
            }
            (OpenTexture::Material(all), _) => {
                let pictures = Faults::gather(all.iter().map(|pixels| pictures::describe(pixels, None, self.cargo)))?;
                (Feature::Pictures, ResourceKind::Picture { pictures })
            }
            (OpenTexture::Text(text, extent), _) => {
                let lines = text.outlines().map(|(line, glyphs)| describe_line(line, glyphs)).collect();
                (Feature::Text, ResourceKind::Text { extent: words::extent(*extent), lines })
            }
            (OpenTexture::Video(video), TextureSource::Video { path, top_row_first, .. }) => {
                (Feature::Video, pictures::describe_video(&**video, path, *top_row_first, self.cargo).map_err(located)?)
            }
            (OpenTexture::Audio(source, layout), _) => {
                let sound = self.sound(source)?;
                (Feature::Analysis, ResourceKind::Audio { sound, floats: *layout == AudioLayout::Floats })
            }
            (_, TextureSource::PerFrame(HostTexture::Trail)) => {
                let part = plan.effects.position(|effect| effect.assets.contains(&id));
                (Feature::Trail, raster::describe_trail(plan.trail_of(part), self.scene.api)?)
            }
            (_, TextureSource::PerFrame(HostTexture::Keyboard)) => (Feature::Keyboard, ResourceKind::Keyboard),
            _ => return Err(located(cannot_carry(format!("the live texture `{}`", asset.name))).into()),
        };
        self.cargo.features.insert(feature);
        Ok(kind)
    }
}

fn describe_line(line: &TextLine, glyphs: Vec<String>) -> TextLineEntry {
    TextLineEntry { size: line.size.0, position: line.position.map(|axis| axis.0), color: line.color.0, glyphs }
}

/// Returns whether a buffer has an element for each pixel of a picture that can be resized.
pub fn grows_with_picture(store: &Store) -> bool {
    store.bytes([1 << 10; 2]) != store.bytes([1 << 11; 2])
}

/// Returns the bytes that each type of a buffer needs: a number of its own, and another for each texel.
fn buffer_sizes(store: &Store) -> Vec<[u64; 2]> {
    let StoreKind::Buffer { layouts, .. } = &store.kind else { return Vec::new() };
    if !grows_with_picture(store) {
        return vec![[store.bytes([1; 2]), 0]];
    }
    // With this many elements, a type's least size no longer matters.
    let many = 1 << 24;
    let size_of = |layout: &Arc<BufferLayout>| {
        let stride = layout.bytes(many + 1) - layout.bytes(many);
        [layout.bytes(many) - many * stride, stride]
    };
    layouts.iter().map(size_of).collect()
}
