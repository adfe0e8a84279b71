//! Turns compiled passes, with their textures' names, into the plan's passes with their wires.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::Round;
use super::passes::Found;
use super::wiring::{Origin, Wiring};
use crate::base::diagnostic::{Diagnostic, Faults};
use crate::project::plan::{Cadence, Pass, PassId, PassKind, Read, Sampling, Store, StoreId, StoreKind, TiVec, Wire};
use crate::project::sketch::settings::Fallback;
use crate::shader::{Binding, Dimension, Provider, Shader, Uniform, names};

/// What the names of passes and of stores stand for, with the shape of each. A buffer has none.
#[derive(Default)]
struct Sources<'a> {
    passes: HashMap<&'a str, (Wire, Option<Dimension>)>,
    stores: HashMap<&'a str, (Wire, Option<Dimension>)>,
}

type Described = (TiVec<PassId, Pass>, TiVec<StoreId, Store>);

impl Round<'_> {
    pub(super) fn describe(&mut self, found: &[Found], shaders: Vec<Arc<Shader>>) -> Result<Described, Faults> {
        let (stores, uses) = self.stores(found, &shaders)?;
        let unwired = found.iter().zip(shaders).zip(uses).map(|((pass, shader), uses)| {
            let (dispatch, covered) = pass.dispatch(&shader, &uses, &stores).unzip();
            let (target, extent) = pass.target(covered.flatten());
            let kind = match dispatch {
                Some(dispatch) => PassKind::Compute(dispatch),
                None => PassKind::Render { target, draw: pass.draw(&shader)? },
            };
            Ok::<_, Diagnostic>(Pass {
                name: pass.name().clone(),
                code: pass.code(),
                kind,
                extent,
                has_feedback: false,
                cadence: Cadence::EveryFrame,
                formula: pass.scanned.settings.formula.clone(),
                reads: BTreeMap::new(),
                samplers: BTreeMap::new(),
                stores: uses,
                shader,
            })
        });
        let (mut passes, mut sources) = (Faults::gather(unwired)?, Sources::default());
        let of_store = |index: StoreId| {
            (Wire::Store(index), if let StoreKind::Texture(_, shape) = stores[index].kind { Some(shape) } else { None })
        };
        sources.stores.extend(stores.iter_enumerated().map(|(index, store)| (store.name.as_str(), of_store(index))));
        for (index, (pass, found)) in passes.iter().zip(found).enumerate() {
            let source = match pass.kind {
                PassKind::Compute(dispatch) => dispatch.shown.map_or((Wire::Nothing, None), of_store),
                PassKind::Render { target, .. } => (Wire::Pass(index.into()), Some(target.dimension)),
            };
            sources.passes.insert(found.name(), source);
        }
        Faults::gather(passes.iter_mut().zip(found).map(|(pass, found)| self.connect(pass, found, &sources)))?;
        Ok((passes.into(), stores))
    }

    fn connect(&mut self, pass: &mut Pass, found: &Found, sources: &Sources) -> Result<(), Diagnostic> {
        let is_sizes = |uniform: &Uniform| uniform.provider == Provider::Host(names::Feed::ChannelResolution);
        let asks_sizes = pass.shader.stages().flat_map(|stage| &stage.uniforms).any(is_sizes);
        let measured = names::CHANNELS.into_iter().filter(|channel| asks_sizes && found.wirings.contains_key(*channel));
        let sampled = pass.shader.textures().map(|(name, dimension)| (name, Some(dimension)));
        for (texture, declared) in measured.map(|name| (name, None)).chain(sampled) {
            let wiring =
                found.wirings.get(texture).cloned().map_or_else(|| self.wire(&found.scanned, texture, None), Ok)?;
            let (wire, shape) = match &wiring.origin {
                Origin::Unwired | Origin::StandIn(_)
                    if declared.is_some_and(|declared| declared != Dimension::Flat)
                        || wiring.origin == Origin::Unwired =>
                {
                    if wiring.fallback != Fallback::Black && declared.is_some() {
                        self.warn(self.unwired(&pass.name, texture, wiring.span.clone()));
                    }
                    (Wire::Nothing, declared)
                }
                Origin::Pass(name) => sources.passes.get(name.as_str()).copied().unwrap_or((Wire::Nothing, declared)),
                Origin::Store(name) => sources.stores.get(name.as_str()).copied().unwrap_or((Wire::Nothing, declared)),
                _ => (self.asset_wire(&wiring)?, Some(wiring.dimension)),
            };
            if declared.is_some() && declared != shape {
                let is = match shape {
                    Some(Dimension::Flat) => "a 2D texture",
                    Some(Dimension::Cube) => "a cube map",
                    Some(Dimension::Volume) => "a volume",
                    Some(Dimension::Layers) => "an array of 2D textures",
                    None => "not a texture",
                };
                return Err(Diagnostic::error(format!(
                    "`{texture}` is {is}, but `{}` declares another type",
                    pass.name
                ))
                .at(wiring.span));
            }
            let previous = wiring.previous && wire.pass().is_some();
            pass.reads.insert(texture.to_owned(), Read { wire, sampling: wiring.sampling, previous });
        }
        // A sampler goes with the texture that it is named after, unless it has settings of its own.
        for name in pass
            .shader
            .bindings()
            .filter_map(|binding| if let Binding::Sampler(name) = binding { Some(name) } else { None })
        {
            let stated = self.sketch.input(&pass.name, name).map(|input| &input.get_ref().0).or(found
                .scanned
                .inputs
                .named
                .get(name));
            let inherited =
                name.strip_suffix("Sampler").and_then(|texture| pass.reads.get(texture)).map(|read| read.sampling);
            let sampling = stated.map(|table| Sampling { filter: table.filter, wrap: table.wrap }).or(inherited);
            pass.samplers.insert(name.clone(), sampling.unwrap_or_default());
        }
        Ok(())
    }

    fn asset_wire(&mut self, wiring: &Wiring) -> Result<Wire, Diagnostic> {
        if let Some(wire) = self.loaded.get(&wiring.asset_key()) {
            return Ok(*wire);
        }
        let asset = self.asset(wiring)?;
        let wire = asset.map_or(Wire::Nothing, |asset| Wire::Asset(self.plan_assets.push_and_get_key(asset)));
        self.loaded.insert(wiring.asset_key(), wire);
        Ok(wire)
    }
}
