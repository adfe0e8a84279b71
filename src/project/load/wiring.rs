//! Says what a texture's name stands for.

use std::path::PathBuf;

use super::scan::Scanned;
use super::{Round, scan};
use crate::base::diagnostic::{Diagnostic, Span, quoted_list};
use crate::base::files::named_from;
use crate::project::plan::{AudioLayout as Layout, Sampling};
use crate::project::sketch::settings::{Fallback, InputTable};
use crate::project::sketch::{Medium, stock};
use crate::shader::names::{self, HostTexture};
use crate::shader::{Dimension, Entry};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    Pass(String),
    Store(String),
    File(PathBuf),
    /// A generated picture for the texture of this name, of the kind that the second suggests.
    StandIn((String, String)),
    Stock(String),
    Text(String),
    Trail,
    Keyboard,
    /// A sound pass.
    Synth(String),
    Audio(Layout),
    Webcam,
    Outside(String),
    Unwired,
}

#[derive(Clone, Debug)]
pub struct Wiring {
    pub origin: Origin,
    pub dimension: Dimension,
    pub sampling: Sampling,
    pub flip: bool,
    pub srgb: bool,
    pub previous: bool,
    pub fallback: Fallback,
    /// The line of `sketch.toml` that says so, or else the shader's declaration.
    pub span: Option<Span>,
}

impl Round<'_> {
    /// What `texture` is in `pass`: what `sketch.toml` says, or else whatever has that name.
    pub(super) fn wire(
        &mut self,
        pass: &Scanned,
        texture: &str,
        declared: Option<&Span>,
    ) -> Result<Wiring, Diagnostic> {
        let texture = texture.strip_prefix(names::SAME_TEXTURE_PREFIX).unwrap_or(texture);
        let given = self.request.textures.get(texture);
        let input = self.sketch.input(&pass.name, texture).filter(|_| given.is_none());
        let span = input
            .and_then(|input| self.sketch.span_of(input))
            .or(declared.filter(|span| !span.file.is_generated()).cloned());
        let is_built_in = names::undeclared_textures().any(|name| name == texture && !names::CHANNELS.contains(&name));
        let hosts = pass
            .inputs
            .named
            .get(texture)
            .or((!is_built_in).then_some(&pass.inputs.other))
            .cloned()
            .unwrap_or_default();
        let table = match input.map(|input| input.get_ref().0.clone()) {
            // A name alone changes what is read, and leaves the host to say how.
            Some(stated) if stated == (InputTable { source: stated.source.clone(), ..InputTable::default() }) => {
                InputTable { source: stated.source, ..hosts }
            }
            stated => stated.unwrap_or(hosts),
        };
        let origin = match (given, &table) {
            _ if self.request.outside_textures.contains(texture) => Origin::Outside(texture.into()),
            (Some(file), _) => Origin::File(file.clone()),
            (_, InputTable { stock: Some(name), .. }) => Origin::Stock(stock::file_name(name)),
            (_, InputTable { source: Some(source), .. }) => self.source(&pass.name, source, &span)?,
            (_, InputTable { fallback, .. }) => match (self.named(&pass.name, texture, &span)?, fallback) {
                (Origin::Unwired, Fallback::StandIn(hint)) => Origin::StandIn((texture.into(), hint.clone())),
                (Origin::Unwired, Fallback::BlackWithWarning) if !names::CHANNELS.contains(&texture) => {
                    self.store(texture)?
                }
                (origin, _) => origin,
            },
        };
        let dimension = match &origin {
            Origin::Pass(name) if self.scan(name)?.is_some_and(|pass| pass.entry == Entry::MainCubemap) => {
                Dimension::Cube
            }
            Origin::File(_) | Origin::Stock(_) | Origin::Unwired if table.cube => Dimension::Cube,
            Origin::File(path) if Medium::of(path) == Some(Medium::Volume) => Dimension::Volume,
            Origin::Stock(name) if Medium::of(name) == Some(Medium::Volume) => Dimension::Volume,
            _ => Dimension::Flat,
        };
        if input.is_some_and(|input| input.get_ref().0.flip)
            && !matches!(origin, Origin::File(_) | Origin::Stock(_) | Origin::Webcam)
        {
            return Err(Diagnostic::error("only an image can be flipped").at(span));
        }
        Ok(Wiring {
            origin,
            dimension,
            sampling: Sampling { filter: table.filter, wrap: table.wrap },
            flip: table.flip,
            srgb: table.srgb,
            previous: table.previous,
            fallback: table.fallback,
            span,
        })
    }

    /// What `sketch.toml` means by `source`.
    pub(super) fn source(&mut self, reader: &str, source: &str, span: &Option<Span>) -> Result<Origin, Diagnostic> {
        match self.named(reader, source, span)? {
            Origin::Unwired if Medium::of(source).is_some() => {
                named_from(&self.sketch.folder, source).map(Origin::File).map_err(|fault| fault.at(span.clone()))
            }
            Origin::Unwired if self.store(source)? != Origin::Unwired => Ok(Origin::Store(source.into())),
            Origin::Unwired => {
                let fault =
                    Diagnostic::error(format!("there is no pass, image or text named `{source}`")).at(span.clone());
                Err(fault.suggest(source, self.readable_names().iter().map(String::as_str)))
            }
            origin => Ok(origin),
        }
    }

    fn store(&mut self, name: &str) -> Result<Origin, Diagnostic> {
        Ok(if self.writers_of(name)?.is_empty() { Origin::Unwired } else { Origin::Store(name.into()) })
    }

    fn named(&mut self, reader: &str, name: &str, span: &Option<Span>) -> Result<Origin, Diagnostic> {
        if let Some(pass) = self.scan(name)? {
            return Ok(if pass.entry == Entry::MainSound {
                Origin::Synth(name.into())
            } else {
                Origin::Pass(name.into())
            });
        }
        if self.sketch.settings.text.contains_key(name) {
            return Ok(Origin::Text(name.into()));
        }
        match self.sketch.media.get(name).map(Vec::as_slice) {
            Some([file]) => return Ok(Origin::File(file.clone())),
            Some(files) => {
                return Err(Diagnostic::error(format!(
                    "`{name}` could be any of {}",
                    quoted_list(files.iter().map(|file| file.display()))
                ))
                .at(span.clone())
                .note("rename one, or name the whole file under [inputs] in sketch.toml"));
            }
            None => {}
        }
        if let Some(library) = self.sketch.shaders.get(name) {
            return Err(scan::no_entry_point(&library[0], self.files).label(span.clone(), "read here as a pass"));
        }
        Ok(match names::host_texture(name) {
            Some(HostTexture::Previous) => Origin::Pass(reader.into()),
            Some(HostTexture::Trail) => Origin::Trail,
            Some(HostTexture::Keyboard) => Origin::Keyboard,
            Some(HostTexture::Audio) => Origin::Audio(Layout::Bytes),
            Some(HostTexture::Spectrum) => Origin::Audio(Layout::Floats),
            Some(HostTexture::Webcam) => Origin::Webcam,
            Some(HostTexture::Channel) | None => Origin::Unwired,
        })
    }

    /// The names that a texture could take.
    pub(super) fn readable_names(&self) -> Vec<String> {
        let own = self.sketch.shaders.keys().chain(self.sketch.media.keys()).chain(self.sketch.settings.text.keys());
        let hosted = names::undeclared_textures().filter(|name| !names::CHANNELS.contains(name));
        hosted.map(String::from).chain(own.cloned()).collect()
    }

    pub(super) fn unwired(&self, pass: &str, texture: &str, span: Option<Span>) -> Diagnostic {
        let mut names = self.readable_names();
        names.sort_by_cached_key(|name| strsim::damerau_levenshtein(texture, name));
        Diagnostic::warning(format!("`{texture}` is unwired in `{pass}`, so it reads black"))
            .at(span)
            .note(format!("it could be named {}", quoted_list(names)))
            .note(format!("or wire it in sketch.toml: [inputs] {texture} = \"NAME\""))
    }
}
