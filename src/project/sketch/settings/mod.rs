//! `sketch.toml`, which holds what a shader cannot say. docs/sketches.md describes each key.
//!
//! A key that a host may also set is an `Option`, so that "not written" differs from "written with the default value".
//! Each such table has an `over` method, which lays what the author wrote over what the host would do.

mod camera;
mod effects;
mod input;
mod keys;
mod music;
mod pass;
#[cfg(test)]
mod tests;
mod text;
mod trail;
mod values;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;
use toml::Spanned;
use toml_edit::DocumentMut;

pub use camera::CameraSettings;
pub use effects::{EffectSettings, effect_names};
pub use input::{Filter, InputSettings, Inputs, Wrap};
pub use keys::Keys;
pub use music::{BPM_RANGE, Band, FollowSettings, Tempo};
pub use pass::{Blend, Clear, Cull, MeshName, Mode, PassSettings, Resize, StorageSettings};
pub use text::{Align, Slant, TextLine, TextSettings};
pub use trail::{Ease, TrailSettings};
pub use values::{Color, ControlName, Count, Positive, Within, numbers};

use crate::base::diagnostic::{Diagnostic, SourceFile, Span};
use crate::base::files::rewrite;
use crate::project::hosts::Host;
pub use crate::shader::storage::Format;

pub const FILE_NAME: &str = "sketch.toml";

/// The whole of `sketch.toml`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub about: About,
    pub host: Option<Host>,
    /// The picture has this size in the window, and by default in an export.
    pub canvas: Option<[Count<65_535>; 2]>,
    /// `iTime` wraps after this many seconds.
    pub duration: Option<Positive<86_400>>,
    /// The simulation takes this many steps a second.
    pub rate: Option<Within<1, 10_000>>,
    pub loop_budget: Option<Count<2_000_000_000>>,
    /// This names the sound file or the sound pass to play.
    pub audio: Option<Spanned<String>>,
    pub tempo: Option<Tempo>,
    pub order: Vec<Spanned<String>>,
    pub effects: Vec<Spanned<EffectSettings>>,
    pub pass: BTreeMap<Spanned<String>, PassSettings>,
    pub storage: BTreeMap<String, StorageSettings>,
    pub inputs: Inputs,
    pub text: BTreeMap<String, TextSettings>,
    pub trail: TrailSettings,
    pub camera: CameraSettings,
    pub params: BTreeMap<String, Spanned<toml::Value>>,
    /// Each look has values that stand over those of `params`.
    pub looks: BTreeMap<String, BTreeMap<String, Spanned<toml::Value>>>,
    /// Each parameter here has a list of keys.
    pub animate: BTreeMap<String, Spanned<toml::Value>>,
    /// Each parameter here follows a band of the music.
    pub follow: BTreeMap<String, Spanned<FollowSettings>>,
    /// A key is a parameter's name, or one of its components, such as `tint/0`.
    pub controls: BTreeMap<String, ControlName>,
}

impl Settings {
    pub fn canvas_px(&self) -> Option<[u32; 2]> {
        self.canvas.map(|sides| sides.map(|side| side.0))
    }

    /// Returns every name or path that `audio` or an `[inputs]` table gives as a source.
    pub fn sources(&self) -> impl Iterator<Item = &str> {
        let tables = self.pass.values().map(|pass| &pass.inputs).chain([&self.inputs]);
        let audio = self.audio.as_ref().map(|name| name.get_ref().as_str());
        tables.flat_map(Inputs::sources).chain(audio)
    }

    /// Returns the names that any table treats as parameters.
    pub fn parameter_names(&self) -> impl Iterator<Item = &str> {
        let bound = self.controls.keys().map(|key| ControlKey::parse(key).parameter);
        let tables = [&self.params, &self.animate].into_iter().chain(self.looks.values());
        tables.flat_map(BTreeMap::keys).chain(self.follow.keys()).map(String::as_str).chain(bound)
    }
}

/// A key of `[controls]`, taken apart.
pub struct ControlKey<'a> {
    pub parameter: &'a str,
    /// This is the number after the last `/`. Anything else after a `/` is the name of an effect's parameter.
    pub component: Option<usize>,
}

impl<'a> ControlKey<'a> {
    pub fn parse(key: &'a str) -> Self {
        if let Some((parameter, number)) = key.rsplit_once('/')
            && let Ok(component) = number.parse()
        {
            return Self { parameter, component: Some(component) };
        }
        Self { parameter: key, component: None }
    }
}

/// The `[about]` table: who made a sketch, and on what terms.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct About {
    pub title: Option<String>,
    pub description: Option<String>,
    pub author: Option<String>,
    pub url: Option<String>,
    pub license: Option<String>,
}

pub fn parse(file: &Arc<SourceFile>) -> Result<Settings, Diagnostic> {
    toml::from_str(&file.text).map_err(|error| {
        let span = Span::new(file, error.span().unwrap_or_default());
        reword(error.message()).at(span)
    })
}

/// Puts a message of serde's into the manual's words.
fn reword(message: &str) -> Diagnostic {
    if message.starts_with("unknown field") {
        // The message reads "unknown field `x`, expected one of `a`, `b`".
        let mut quoted = message.split('`').skip(1).step_by(2);
        let unknown = quoted.next().unwrap_or_default();
        return Diagnostic::error(format!("unknown key `{unknown}`")).suggest(unknown, quoted);
    }
    match message.strip_prefix("unknown variant") {
        Some(rest) => Diagnostic::error(format!("unknown value{rest}")),
        None => Diagnostic::error(message),
    }
}

/// Changes the file at `path`, or makes it. Its comments and its line ends are kept.
pub fn update(
    path: &Path,
    change: impl FnOnce(&mut DocumentMut) -> Result<(), &'static str>,
) -> Result<(), Diagnostic> {
    rewrite(path, |old| {
        let parsed = old.unwrap_or_default().parse::<DocumentMut>();
        let mut document = parsed.map_err(|cause| Diagnostic::cannot("read", path, cause))?;
        change(&mut document).map_err(|cause| Diagnostic::cannot("update", path, cause))?;
        Ok(document.to_string())
    })
}
