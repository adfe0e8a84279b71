//! Resolves one texture of one pass.

use super::assets::AssetMaker;
use super::lookup::{self, Lookup, Meaning};
use super::{OutputName, ResolvedTexture, Supplier};
use crate::base::diagnostic::{Diagnostic, Span};
use crate::project::hosts::{Fallback, HostInput, HostSource, three};
use crate::project::load::Role;
use crate::project::load::scan::{Catalog, ScannedPass};
use crate::project::load::sound::{Sound, SoundOrigin};
use crate::project::plan::{MaterialMap, MaterialTexture, MeshSource, MeshUse, Sampling, TextureSource};
use crate::project::sketch::PassName;
use crate::project::sketch::settings::{Filter, InputSettings, Wrap};
use crate::shader::names::{self, HostTexture};
use crate::shader::{Dimension, Entry};

/// Says what the texture `name` reads in `pass`. `declaration` is where the shader names it.
pub fn texture(
    catalog: &mut Catalog,
    pass: &ScannedPass,
    name: &str,
    declaration: Option<&Span>,
) -> Result<ResolvedTexture, Diagnostic> {
    let name = name.strip_prefix(names::SAME_TEXTURE_PREFIX).unwrap_or(name);
    let sketch = catalog.sketch;
    let request = catalog.request;
    let given_file = request.textures.get(name);
    // A file from the request takes the place of the whole entry, whose settings may suit only its own source.
    let written = if given_file.is_some() { None } else { sketch.input(&pass.name, name) };
    let span = match &written {
        Some(written) => sketch.span_of(written),
        None => declaration.filter(|span| !span.file.is_generated()).cloned(),
    };
    let written = written.map(|written| written.into_inner().clone()).unwrap_or_default();
    let host_input = host_input(pass, name);
    let mut settings = written.over(&host_input.settings);
    let material = material_texture(catalog, pass, name, &settings)?;
    if material.is_some() {
        // Models are made for viewers that sample their pictures so.
        settings.filter = written.filter.or(Some(Filter::Mipmap));
        settings.wrap = written.wrap.or(Some(Wrap::Repeat));
    }

    let mut maker = AssetMaker::new(catalog, &settings, span.clone());
    if request.role != Role::Sketch
        && name == names::CHANNELS[0]
        && reads_sample(maker.catalog, pass, &settings, &host_input)
    {
        let picture = maker.plain(name, TextureSource::Outside);
        return Ok(ResolvedTexture { sampling: Sampling::from(&settings), span, ..picture });
    }
    let mut texture = if request.outside_textures.contains(name) {
        maker.plain(name, TextureSource::Outside)
    } else if let Some(path) = given_file {
        maker.file(path)
    } else if let Some(material) = material {
        let inference = Diagnostic::note_only(format!("`{name}` reads the materials of {}", material.model.display()));
        ResolvedTexture {
            inferences: vec![inference.at(span.clone())],
            ..maker.plain(name, TextureSource::Material(material))
        }
    } else if let Some(stock) = &settings.stock {
        maker.stock(stock)
    } else {
        let lookup = look_up(maker.catalog, name, &settings, &host_input, span.as_ref())?;
        let mut texture = match lookup.meaning {
            Some(meaning) => from_meaning(meaning, &pass.name, &mut maker)?,
            None => from_fallback(name, &host_input.fallback, &mut maker),
        };
        texture.messages.extend(lookup.messages);
        if settings.source.is_none() {
            texture.inferences.extend(lookup.inferences);
        }
        texture
    };
    if written.flip == Some(true) && !can_flip(&texture.supplier) {
        return Err(Diagnostic::error("only an image can be flipped").at(span));
    }
    texture.sampling = Sampling::from(&settings);
    texture.previous = settings.previous == Some(true);
    texture.span = span;
    Ok(texture)
}

/// Returns whether an effect's first channel only reads something to run alone with, or nothing.
fn reads_sample(catalog: &mut Catalog, pass: &ScannedPass, settings: &InputSettings, host_input: &HostInput) -> bool {
    let channel = names::CHANNELS[0];
    let sketch = catalog.sketch;
    let is_wired_for_all = sketch.own_input(&pass.name, channel).is_none()
        && sketch.settings.inputs.get(channel).is_some_and(|written| written.get_ref().names_source());
    if is_wired_for_all {
        return true;
    }
    if settings.stock.is_some() {
        return settings.cube != Some(true);
    }
    // A source that means nothing is left to be reported.
    let Ok(lookup) = look_up(catalog, channel, settings, host_input, None) else { return false };
    matches!(lookup.meaning, None | Some(Meaning::File(_) | Meaning::BuiltIn(HostTexture::Webcam)))
        && settings.cube != Some(true)
}

/// Describes the picture of the pass's model that goes by `name`. Anything else that could feed the texture wins.
fn material_texture(
    catalog: &mut Catalog,
    pass: &ScannedPass,
    name: &str,
    settings: &InputSettings,
) -> Result<Option<MaterialTexture>, Diagnostic> {
    let Some(map) = MaterialMap::named(name) else { return Ok(None) };
    let Some(MeshUse { source: MeshSource::File(model), .. }) = pass.mesh(catalog.sketch)? else { return Ok(None) };
    let is_fed = settings.names_source()
        || catalog.request.textures.contains_key(name)
        || lookup::by_name(catalog, name, None)?.meaning.is_some();
    Ok((!is_fed).then(|| MaterialTexture { model, map, is_srgb: settings.srgb == Some(true) }))
}

/// Returns what the host says of the texture `name`. What it says of its pictures does not hold for built-in textures.
fn host_input(pass: &ScannedPass, name: &str) -> HostInput {
    match pass.host_inputs.named.get(name) {
        Some(input) => input.clone(),
        None if lookup::is_own_name_of_built_in(name) => HostInput::default(),
        None => pass.host_inputs.other.clone(),
    }
}

fn look_up(
    catalog: &mut Catalog,
    name: &str,
    settings: &InputSettings,
    host_input: &HostInput,
    span: Option<&Span>,
) -> Result<Lookup, Diagnostic> {
    if let Some(source) = &settings.source {
        return lookup::by_source(catalog, source, span);
    }
    if let Some(source) = host_input.source.clone() {
        let meaning = match source {
            HostSource::Pass(pass) => Meaning::Pass(pass),
            HostSource::Output { pass, output } => Meaning::Output(OutputName { pass, output }),
            HostSource::Store(store) => Meaning::Store(store),
            HostSource::File(path) => Meaning::File(path),
        };
        return Ok(Lookup { meaning: Some(meaning), ..Lookup::default() });
    }
    let mut lookup = lookup::by_name(catalog, name, span)?;
    // Unfed channels and hosts' pictures are common in galleries, which would all be scanned for each of them.
    let is_ordinary = host_input.fallback == Fallback::BlackWithWarning || three::PICTURES.contains(&name);
    let may_be_store = is_ordinary && !names::CHANNELS.contains(&name);
    if lookup.meaning.is_none() && may_be_store {
        lookup.meaning = lookup::store(catalog, name)?;
        if lookup.meaning.is_none() {
            lookup = lookup::output(catalog, name, span);
        }
    }
    Ok(lookup)
}

fn from_meaning(meaning: Meaning, reader: &PassName, maker: &mut AssetMaker) -> Result<ResolvedTexture, Diagnostic> {
    match meaning {
        Meaning::Pass(name) => from_pass(name, maker.catalog),
        Meaning::Output(name) => {
            Ok(ResolvedTexture { output: Some(name.output), ..from_pass(name.pass, maker.catalog)? })
        }
        Meaning::Store(name) => Ok(ResolvedTexture { supplier: Supplier::Store(name), ..ResolvedTexture::default() }),
        Meaning::Text(name) => Ok(maker.text(&name)),
        Meaning::File(path) => Ok(maker.file(&path)),
        Meaning::SoundPass(name) => {
            let sound = Sound { origin: SoundOrigin::Pass(name.clone()), span: maker.span.clone() };
            Ok(maker.sound(&name.to_string(), sound))
        }
        Meaning::BuiltIn(HostTexture::Previous) => from_pass(reader.clone(), maker.catalog),
        Meaning::BuiltIn(built_in) => Ok(maker.built_in(built_in)),
    }
}

fn from_pass(name: PassName, catalog: &mut Catalog) -> Result<ResolvedTexture, Diagnostic> {
    let is_cube = catalog.pass(&name)?.is_some_and(|pass| pass.entry == Entry::MainCubemap);
    let dimension = if is_cube { Dimension::Cube } else { Dimension::Flat };
    Ok(ResolvedTexture { supplier: Supplier::Pass(name), dimension, ..ResolvedTexture::default() })
}

fn from_fallback(name: &str, fallback: &Fallback, maker: &mut AssetMaker) -> ResolvedTexture {
    let supplier = match fallback {
        Fallback::StandIn { missing } => return maker.placeholder(name, missing.as_deref()),
        Fallback::Black => Supplier::Black,
        Fallback::BlackWithWarning => Supplier::Unwired,
    };
    let dimension = if maker.settings.cube == Some(true) { Dimension::Cube } else { Dimension::Flat };
    ResolvedTexture { supplier, dimension, ..ResolvedTexture::default() }
}

/// A black texture may be a camera that is off, or a stock file that is missing, so it counts as an image.
fn can_flip(supplier: &Supplier) -> bool {
    match supplier {
        Supplier::Asset(asset) => asset.source.is_picture(),
        Supplier::Placeholder(_) | Supplier::Black => true,
        Supplier::Pass(_) | Supplier::Store(_) | Supplier::Unwired => false,
    }
}
