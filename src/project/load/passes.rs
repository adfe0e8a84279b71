//! What a pass's settings and its shader come to: its target, and what it draws or dispatches.

use std::collections::BTreeMap;

use super::scan::Scanned;
use super::wiring::Wiring;
use crate::base::diagnostic::Diagnostic;
use crate::project::plan::{
    Background, Dispatch, Draw, Extent, Invocations, Store, StoreId, StoreKind, StoreUse, Target, TiVec,
};
use crate::project::sketch::settings::{Blend, Clear, Format, Mode, PassSettings};
use crate::shader::{self, Code, Dimension, Entry, Options, Shader, names};

const CUBE_SIDE: u32 = 1024;
const DEFAULT_POINT_COUNT: u32 = 1000;

/// A pass with its textures wired, ready to compile.
pub struct Found {
    pub scanned: Scanned,
    pub loop_budget: u32,
    pub wirings: BTreeMap<String, Wiring>,
}

impl Found {
    pub fn name(&self) -> &String {
        &self.scanned.name
    }

    pub fn code(&self) -> Code {
        let Scanned { source, vertex, entry, kernel, settings, .. } = &self.scanned;
        let options = Options {
            entry: *entry,
            kernel: kernel.clone(),
            probe: None,
            controls: Default::default(),
            loop_budget: self.loop_budget,
            channels: names::CHANNELS
                .map(|channel| self.wirings.get(channel).map(|wiring| wiring.dimension).unwrap_or_default()),
            points: settings.mode.is_none_or(|mode| mode == Mode::Points),
        };
        Code { source: source.clone(), vertex: vertex.clone(), options }
    }

    /// `covered` is the extent of the store that a compute pass runs over.
    pub fn target(&self, covered: Option<Extent>) -> (Target, Extent) {
        let PassSettings { format, scale, size, start, resize, antialias, .. } = self.scanned.settings;
        let extent = Extent::from_settings(scale, size).or(covered);
        let (dimension, usual_format, extent) = match (self.scanned.entry, extent) {
            (Entry::MainCubemap, Some(Extent::Fixed([side, _]))) => {
                (Dimension::Cube, Format::Rgba16f, Extent::Fixed([side; 2]))
            }
            (Entry::MainCubemap, _) => (Dimension::Cube, Format::Rgba16f, Extent::Fixed([CUBE_SIDE; 2])),
            (Entry::MainSound, _) => (Dimension::Flat, Format::Rgba32f, Extent::Fixed(shader::SOUND_BLOCK_PX)),
            (Entry::Compute, _) => (Dimension::Flat, Format::Rgba8, extent.unwrap_or(Extent::Scaled(1.0))),
            // Few devices can multisample 32-bit floats.
            _ => (
                Dimension::Flat,
                if antialias == Some(true) { Format::Rgba16f } else { Format::Rgba32f },
                extent.unwrap_or(Extent::Scaled(1.0)),
            ),
        };
        let target = Target {
            dimension,
            format: format.unwrap_or(usual_format),
            start: start.map_or([0.0; 4], |color| color.0),
            resize,
        };
        (target, extent)
    }

    pub fn draw(&self, shader: &Shader) -> Result<Draw, Diagnostic> {
        let PassSettings { mode, count, instances, blend, depth, clear, antialias, start, .. } = self.scanned.settings;
        let (blend, antialias) = (blend.unwrap_or_default(), antialias == Some(true));
        let background = match clear {
            Some(Clear::To(color)) => Background::Cleared(color.0),
            Some(Clear::Enabled(false)) if antialias => {
                return Err(Diagnostic::error(format!(
                    "`{}` cannot have both `antialias` and `clear = false`",
                    self.name()
                )));
            }
            Some(Clear::Enabled(false)) => Background::PreviousFrame,
            None if shader.vertex.is_none() && blend == Blend::None => Background::Untouched,
            _ => Background::Cleared(start.map_or([0.0; 4], |color| color.0)),
        };
        if shader.vertex.is_none() {
            return Ok(Draw {
                mode: Mode::Triangles,
                count: 3,
                instances: 1,
                blend,
                depth: false,
                antialias: false,
                background,
            });
        }
        let mode = mode.unwrap_or(if shader.sized_points { Mode::Points } else { Mode::Triangles });
        let usual_count = match mode {
            _ if shader.covers_target => 3,
            Mode::Points => DEFAULT_POINT_COUNT,
            _ => 6,
        };
        let (count, instances) = (count.map_or(usual_count, |count| count.0), instances.map_or(1, |count| count.0));
        Ok(Draw { mode, count, instances, blend, depth: depth == Some(true), antialias, background })
    }

    /// Workgroups that are a row run over the first buffer that the pass writes, and others over its first texture.
    pub fn dispatch(
        &self,
        shader: &Shader,
        uses: &BTreeMap<String, StoreUse>,
        stores: &TiVec<StoreId, Store>,
    ) -> Option<(Dispatch, Option<Extent>)> {
        let ([_, height, _], settings) = (shader.workgroup()?, &self.scanned.settings);
        let written: Vec<StoreId> =
            shader.storage().filter(|it| it.is_written).map(|it| uses[&it.name].store).collect();
        let is_texture = |store: &StoreId| matches!(stores[*store].kind, StoreKind::Texture(..));
        let own = written.iter().copied().find(|store| stores[*store].name == *self.name());
        let (texture, buffer) = (
            own.into_iter().chain(written.iter().copied()).find(is_texture),
            written.iter().copied().find(|store| !is_texture(store)),
        );
        let has_extent = settings.scale.is_some() || settings.size.is_some();
        let slices = texture.filter(|store| matches!(stores[*store].kind, StoreKind::Texture(_, Dimension::Volume)));
        let invocations = match (settings.groups, settings.count, buffer) {
            (Some(groups), ..) => Invocations::Groups(groups),
            (_, Some(count), _) => Invocations::Count(count.0),
            (.., Some(buffer)) if height == 1 && !has_extent => Invocations::Elements(buffer),
            _ => Invocations::Pixels(slices.map_or(1, |store| stores[store].layers)),
        };
        let repeat = settings.repeat.map_or(1, |repeat| repeat.0);
        let dispatch =
            Dispatch { invocations, repeat, once: settings.once == Some(true), shown: texture.or(own).or(buffer) };
        Some((dispatch, texture.or(buffer.filter(|_| height > 1)).map(|store| stores[store].extent)))
    }
}
