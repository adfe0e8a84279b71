//! What is being looked at, and how. It is kept by name, so it outlives reloads.

use std::collections::HashMap;

use super::model::{Model, SurfaceInfo};
use crate::runtime::inspect::{Comparison, ImageQuery, Look, PlaneRef, Spot, texel_at};
use crate::shader::probe::Probe;

/// Each target remembers its own.
#[derive(Clone, Debug, Default)]
pub struct View {
    pub look: Look,
    pub previous: bool,
    pub level: u32,
    pub layer: u32,
    pub compared: Option<(PlaneRef, Comparison)>,
}

/// A variable or the heat map, shown in place of the target.
#[derive(Clone, Debug)]
pub struct Probed {
    pub probe: Probe,
    /// Which of a variable's assignments to show; the last if absent.
    pub iteration: Option<usize>,
    pub look: Look,
}

#[derive(Default)]
pub struct Focus {
    /// Absent for the sketch's own picture.
    selected: Option<String>,
    views: HashMap<String, View>,
    pub probed: Option<Probed>,
    /// A uv.
    pub pin: Option<[f32; 2]>,
    /// The range is to be fitted as soon as the values are known.
    pub wants_normalising: bool,
}

impl Focus {
    pub fn surface<'m>(&self, model: &'m Model) -> Option<&'m SurfaceInfo> {
        self.selected.as_ref().and_then(|name| model.surface(name)).or(model.shown())
    }

    pub fn select(&mut self, model: &Model, name: &str) {
        if self.surface(model).is_none_or(|surface| surface.name != name) {
            self.probed = None;
        }
        self.selected = Some(name.to_owned()).filter(|_| model.shown().is_none_or(|shown| shown.name != name));
    }

    pub fn view(&mut self, surface: &SurfaceInfo) -> &mut View {
        let view = self.views.entry(surface.name.clone()).or_default();
        view.previous &= surface.has_previous;
        view.level = view.level.min(surface.desc.levels() - 1);
        view.layer = view.layer.min(surface.desc.size_at(view.level)[2] - 1);
        view
    }

    pub fn look(&mut self, surface: &SurfaceInfo) -> &mut Look {
        match &mut self.probed {
            Some(probed) => &mut probed.look,
            None => &mut self.views.entry(surface.name.clone()).or_default().look,
        }
    }

    pub fn plane(&mut self, surface: &SurfaceInfo) -> PlaneRef {
        let View { previous, level, layer, .. } = *self.view(surface);
        match self.probed {
            Some(_) => PlaneRef { probed: true, ..PlaneRef::named(&surface.name) },
            None => PlaneRef { previous, level, layer, ..PlaneRef::named(&surface.name) },
        }
    }

    /// Shows `probe`, or goes back to the target if it is showing already.
    pub fn toggle_probe(&mut self, probe: Probe) {
        let is_heat_map = probe == Probe::Cost;
        let was_showing = self.probed.take().is_some_and(|probed| probed.probe == probe);
        self.probed =
            (!was_showing).then(|| Probed { probe, iteration: None, look: Look { is_heat_map, ..Look::default() } });
        self.wants_normalising = !was_showing;
    }

    pub fn image_query(&mut self, surface: &SurfaceInfo) -> Option<ImageQuery> {
        let (face, probed) = (self.view(surface).layer, self.probed.as_ref()?);
        Some(ImageQuery {
            pass: surface.pass()?,
            face,
            probe: probed.probe.clone(),
            argument: probed.iteration.map_or(u32::MAX, |index| index as u32),
        })
    }

    /// The pinned pixel in the pass that is being looked at.
    pub fn spot(&mut self, surface: &SurfaceInfo) -> Option<Spot> {
        Some(Spot {
            pass: surface.pass()?,
            face: self.view(surface).layer,
            pixel: texel_at(self.pin?, surface.size_px(0)),
        })
    }

    pub fn pin_texel(&mut self, texel: [u32; 2], size_px: [u32; 2]) {
        self.pin = Some([0, 1].map(|axis| (texel[axis].min(size_px[axis] - 1) as f32 + 0.5) / size_px[axis] as f32));
    }
}
