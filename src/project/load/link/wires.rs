//! Wires each texture that a shader reads to a pass, a store or an asset of the plan.

use std::collections::HashMap;

use super::stores::Stores;
use crate::base::diagnostic::{Diagnostic, Severity, quoted_list};
use crate::project::load::compile::{CompiledPass, TextureRead};
use crate::project::load::resolve::{Supplier, no_such_output, readable_names, with_unreadable_files};
use crate::project::plan::{
    Asset, AssetId, Output, Pass, PassId, PassKind, Pattern, Read, Sampling, StandIn, StoreId, StoreKind,
    TextureSource, TiVec, Wire,
};
use crate::project::sketch::settings::InputSettings;
use crate::project::sketch::{PassName, Sketch};
use crate::shader::{Binding, Dimension};

/// Something that a texture can be wired to.
#[derive(Clone, Copy)]
struct Outlet {
    wire: Wire,
    /// This is `None` for a buffer, and for a compute pass that writes nothing.
    dimension: Option<Dimension>,
}

/// Wires a plan's passes one at a time, gathering the assets that they read.
pub struct Wiring<'a> {
    sketch: &'a Sketch,
    stores: &'a Stores,
    passes: HashMap<&'a PassName, Outlet>,
    /// These are the further targets of each pass.
    outputs: TiVec<PassId, Vec<Output>>,
    pub assets: TiVec<AssetId, Asset>,
    pub messages: Vec<Diagnostic>,
}

impl<'a> Wiring<'a> {
    /// `compiled` and `described` hold the same passes in the same order.
    pub fn new(
        sketch: &'a Sketch,
        compiled: &'a [CompiledPass],
        described: &TiVec<PassId, Pass>,
        stores: &'a Stores,
    ) -> Self {
        let mut passes = HashMap::new();
        for ((id, pass), compiled) in described.iter_enumerated().zip(compiled) {
            let outlet = match pass.kind {
                PassKind::Render { target, .. } => Outlet { wire: Wire::Pass(id), dimension: Some(target.dimension) },
                PassKind::Compute(dispatch) => match dispatch.shown {
                    Some(store) => store_outlet(stores, store),
                    None => Outlet { wire: Wire::Nothing, dimension: None },
                },
            };
            passes.insert(&compiled.scanned.name, outlet);
        }
        let outputs = described.iter().map(|pass| pass.outputs.clone()).collect();
        Self { sketch, stores, passes, outputs, assets: TiVec::new(), messages: Vec::new() }
    }

    /// Fills in the reads and the samplers of `pass`.
    pub fn connect(&mut self, pass: &mut Pass, compiled: &CompiledPass) -> Result<(), Diagnostic> {
        for read in &compiled.reads {
            let mut outlet = self.outlet(read, &pass.name)?;
            let output = self.output(read, outlet.wire).unwrap_or_else(|fault| {
                self.messages.push(Diagnostic { severity: Severity::Warning, ..fault }.note("it reads black"));
                outlet = Outlet { wire: Wire::Nothing, dimension: read.declared };
                None
            });
            if read.declared.is_some() && read.declared != outlet.dimension {
                let kind = kind_name(outlet.dimension);
                let message = format!("`{}` is {kind}, but `{}` declares another type", read.name, pass.name);
                return Err(Diagnostic::error(message).at(read.texture.span.clone()));
            }
            let previous = read.texture.previous && outlet.wire.pass().is_some();
            let sampling = read.texture.sampling;
            pass.reads.insert(read.name.clone(), Read { wire: outlet.wire, output, sampling, previous });
        }
        for binding in compiled.shader.bindings() {
            if let Binding::Sampler(name) = binding {
                let sampling = self.sampling(name, pass, compiled);
                pass.samplers.insert(name.clone(), sampling);
            }
        }
        Ok(())
    }

    fn outlet(&mut self, read: &TextureRead, reader: &str) -> Result<Outlet, Diagnostic> {
        let texture = &read.texture;
        // Black suits a texture of any kind.
        let black = Outlet { wire: Wire::Nothing, dimension: read.declared };
        let is_flat = read.declared.is_none_or(|declared| declared == Dimension::Flat);
        let outlet = match &texture.supplier {
            Supplier::Pass(name) => self.passes.get(name).copied().unwrap_or(black),
            Supplier::Store(name) => self.stores.ids.get(name).map_or(black, |id| store_outlet(self.stores, *id)),
            Supplier::Asset(asset) => self.asset_outlet(asset, texture.dimension),
            Supplier::Placeholder(asset) if is_flat => self.asset_outlet(asset, texture.dimension),
            Supplier::Placeholder(asset) if matches!(read.declared, Some(Dimension::Cube | Dimension::Volume)) => {
                let declared = read.declared.unwrap_or_default();
                self.messages.push(shows_a_pattern(read));
                return Ok(self.asset_outlet(&solid_stand_in(asset, declared), declared));
            }
            Supplier::Black => black,
            Supplier::Placeholder(_) | Supplier::Unwired => {
                if read.declared.is_some() {
                    self.messages.push(unwired(read, reader, self.sketch));
                }
                return Ok(black);
            }
        };
        if let Some(fault) = texture.messages.iter().find(|message| message.severity == Severity::Error) {
            return Err(fault.clone());
        }
        self.messages.extend(texture.messages.iter().cloned());
        Ok(outlet)
    }

    /// Returns which of its pass's further targets a texture reads, unless it reads the pass's own.
    fn output(&self, read: &TextureRead, wire: Wire) -> Result<Option<usize>, Diagnostic> {
        let Some((name, writer)) = read.texture.output.as_ref().zip(wire.pass()) else { return Ok(None) };
        match self.outputs[writer].iter().position(|output| output.name == *name) {
            Some(index) => Ok(Some(index)),
            None => Err(no_such_output(name).at(read.texture.span.clone())),
        }
    }

    /// Textures that describe the same asset share it.
    fn asset_outlet(&mut self, asset: &Asset, dimension: Dimension) -> Outlet {
        let id = match self.assets.position(|known| known == asset) {
            Some(id) => id,
            None => self.assets.push_and_get_key(asset.clone()),
        };
        Outlet { wire: Wire::Asset(id), dimension: Some(dimension) }
    }

    /// A sampler takes what `sketch.toml` says of it, then what its host says, and then follows its texture.
    fn sampling(&self, sampler: &str, pass: &Pass, compiled: &CompiledPass) -> Sampling {
        let mut settings = InputSettings::default();
        if let Some(read) = sampler.strip_suffix("Sampler").and_then(|texture| pass.reads.get(texture)) {
            settings.filter = Some(read.sampling.filter);
            settings.wrap = Some(read.sampling.wrap);
        }
        if let Some(hosts) = compiled.scanned.host_inputs.named.get(sampler) {
            settings = hosts.settings.over(&settings);
        }
        if let Some(written) = self.sketch.input(&compiled.scanned.name, sampler) {
            settings = written.get_ref().over(&settings);
        }
        Sampling::from(&settings)
    }
}

/// Makes the stand-in for a cube map or a volume, in place of the `flat` one that a host's texture starts with.
fn solid_stand_in(flat: &Asset, dimension: Dimension) -> Asset {
    let (pattern, size) = match dimension {
        Dimension::Cube => (Pattern::Veins, [256, 256, 6]),
        _ => (Pattern::Noise, [32; 3]),
    };
    let stand_in = StandIn { pattern, size, dimension, top_row_first: false, is_srgb: false, is_red_only: false };
    Asset { source: TextureSource::StandIn(stand_in), ..flat.clone() }
}

fn shows_a_pattern(read: &TextureRead) -> Diagnostic {
    let name = &read.name;
    let table = match read.declared {
        Some(Dimension::Cube) => "{ source = \"sky_px.png\", cube = true }",
        _ => "\"volume.bin\"",
    };
    Diagnostic::warning(format!("`{name}` shows a generated pattern"))
        .at(read.texture.span.clone())
        .note(format!("give it a file under [inputs] in sketch.toml, as in `{name} = {table}`"))
}

fn store_outlet(stores: &Stores, id: StoreId) -> Outlet {
    let dimension = match stores.list[id].kind {
        StoreKind::Texture(_, dimension) => Some(dimension),
        StoreKind::Buffer { .. } => None,
    };
    Outlet { wire: Wire::Store(id), dimension }
}

fn kind_name(dimension: Option<Dimension>) -> &'static str {
    match dimension {
        Some(Dimension::Flat) => "a 2D texture",
        Some(Dimension::Cube) => "a cube map",
        Some(Dimension::Volume) => "a volume",
        Some(Dimension::Layers) => "an array of 2D textures",
        None => "not a texture",
    }
}

fn unwired(read: &TextureRead, reader: &str, sketch: &Sketch) -> Diagnostic {
    let name = &read.name;
    let mut known = readable_names(sketch);
    known.sort_by_cached_key(|known| strsim::damerau_levenshtein(name, known));
    let warning = Diagnostic::warning(format!("`{name}` is unwired in `{reader}`, so it reads black"))
        .at(read.texture.span.clone())
        .note(format!("it could be named {}", quoted_list(known)))
        .note(format!("or wire it in sketch.toml: [inputs] {name} = \"NAME\""));
    with_unreadable_files(warning, sketch, name)
}
