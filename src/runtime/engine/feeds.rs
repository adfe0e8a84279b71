//! Brings the textures of sounds, videos and other programs up to the moment that is drawn.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::Synth;
use crate::base::diagnostic::Diagnostic;
use crate::media::sources::OpenTexture;
use crate::media::{Sound, analysis};
use crate::project::plan::{Asset, AssetId, Cadence, Plan, SoundSource, TextureSource, TiVec};
use crate::runtime::render::{DrawInputs, ParamValues, Renderer, stamp};

/// A mix is the sounds that a sketch plays together.
#[derive(Clone, Default)]
pub struct Mix {
    pub sounds: Vec<Arc<dyn Sound>>,
    /// This changes whenever the sounds do.
    pub version: u64,
}

/// These are the open sources of the newest version of a sketch.
///
/// A draw from the past is fed by them too, so that the history holds no decoder and keeps no device on.
#[derive(Clone, Debug, Default)]
pub struct MediaFeeds {
    pub plan: Arc<Plan>,
    pub textures: TiVec<AssetId, OpenTexture>,
    pub sounds: HashMap<SoundSource, Arc<dyn Sound>>,
    pub synth: Option<Arc<Synth>>,
    /// The program that embeds the sketch gives these, by name.
    pub outside: BTreeMap<String, wgpu::Texture>,
}

/// A source is only opened again when it changes, so its address tells its versions apart.
fn address<T: ?Sized>(source: &Arc<T>) -> usize {
    Arc::as_ptr(source).cast::<()>().addr()
}

impl MediaFeeds {
    /// Returns whether the two have the very same sources open.
    pub fn plays_the_same_as(&self, other: &Self) -> bool {
        let addresses = |feeds: &Self| {
            let mut addresses: Vec<usize> = feeds.sounds.values().map(address).collect();
            addresses.extend(feeds.synth.as_ref().map(address));
            for texture in &feeds.textures {
                if let OpenTexture::Video(video) = texture {
                    addresses.push(address(video));
                }
            }
            addresses.sort_unstable();
            addresses
        };
        addresses(self) == addresses(other)
    }

    /// Returns the sounds of `sources`. The sound pass takes its parameters from `values`.
    pub fn mix<'a>(&self, sources: impl Iterator<Item = &'a SoundSource>, values: &ParamValues) -> Mix {
        let mut mix = Mix::default();
        for source in sources {
            if let Some(sound) = self.sounds.get(source) {
                mix.version = stamp((mix.version, address(sound)));
                mix.sounds.push(sound.clone());
            } else if let (SoundSource::Pass, Some(synth)) = (source, &self.synth) {
                mix.version = stamp((mix.version, synth.tune(values)));
                mix.sounds.push(synth.clone());
            }
        }
        mix
    }

    /// Fills the textures that the passes of `cadence` read, for the time of `inputs`.
    pub fn feed(&self, renderer: &mut Renderer, cadence: Cadence, inputs: DrawInputs) -> Result<(), Diagnostic> {
        let drawn_plan = renderer.plan().clone();
        for id in renderer.assets_of(cadence) {
            let asset = &drawn_plan.assets[id];
            if asset.source.changes_with_time() {
                self.feed_asset(renderer, id, asset, inputs)?;
            }
        }
        Ok(())
    }

    fn feed_asset(
        &self,
        renderer: &mut Renderer,
        id: AssetId,
        asset: &Asset,
        inputs: DrawInputs,
    ) -> Result<(), Diagnostic> {
        // A version from the past may read something that is no longer open, which then stays as it is.
        let Some(open) = self.plan.assets.position(|newest| newest == asset) else { return Ok(()) };
        let duration_secs = renderer.plan().duration_secs;
        let time_secs = inputs.signals.moment.sketch_secs(duration_secs);
        renderer.change_asset(id, |gpu, held| match &self.textures[open] {
            OpenTexture::Video(video) if video.size_px() == held.texture.plane(0, 0).size_px() => {
                let frame = video.frame(time_secs)?;
                held.position_secs = video.position_secs(time_secs);
                held.fill(gpu, stamp((address(video), frame.id)), || Ok(frame.pixels))
            }
            OpenTexture::Audio(source, layout) => {
                let mix = self.mix(std::iter::once(source), inputs.values);
                let Some(sound) = mix.sounds.first() else { return Ok(()) };
                let time_secs = inputs.signals.moment.sound_secs(duration_secs);
                held.position_secs = sound.position_secs(time_secs);
                let analyse = || analysis::analyse(&**sound, time_secs, *layout).map(Arc::new);
                held.fill(gpu, stamp((mix.version, time_secs.to_bits())), analyse)
            }
            _ => match self.outside.get(&asset.name) {
                Some(texture) if asset.source == TextureSource::Outside => held.copy_from_outside(gpu, texture),
                _ => Ok(()),
            },
        })
    }
}
