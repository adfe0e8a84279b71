//! What is being looked at, and how. All of it is kept by name, so it outlives reloads.

use std::collections::HashMap;

use super::model::{Model, ResourceInfo};
use crate::runtime::inspect::{Comparison, ImageQuery, Look, PlaneRef, Spot, texel_at};
use crate::shader::instrument::Instrument;

/// How one resource is shown. Each remembers its own.
#[derive(Clone, Debug, Default)]
pub struct ResourceView {
    pub look: Look,
    pub previous: bool,
    pub level: u32,
    pub layer: u32,
    pub compared: Option<(PlaneRef, Comparison)>,
}

/// A variable or the heat map, shown in place of the target.
#[derive(Clone, Debug)]
pub struct InstrumentedView {
    pub instrument: Instrument,
    /// This says which of a variable's assignments to show. `None` is the last.
    pub iteration: Option<usize>,
    pub look: Look,
}

/// The resource and the pixel that the tools are pointed at.
#[derive(Default)]
pub struct Focus {
    /// This is `None` for the sketch's own picture, whichever pass that is.
    selected: Option<String>,
    views: HashMap<String, ResourceView>,
    pub instrumented: Option<InstrumentedView>,
    pub pinned_uv: Option<[f32; 2]>,
    /// The range is to be fitted to the values as soon as those are known.
    pub wants_normalising: bool,
}

impl Focus {
    pub fn resource<'m>(&self, model: &'m Model) -> Option<&'m ResourceInfo> {
        self.selected.as_ref().and_then(|name| model.resource(name)).or(model.shown())
    }

    pub fn is_selected(&self, model: &Model, name: &str) -> bool {
        self.resource(model).is_some_and(|resource| resource.name == name)
    }

    pub fn select(&mut self, model: &Model, name: &str) {
        if !self.is_selected(model, name) {
            self.instrumented = None;
        }
        let is_picture = model.shown().is_some_and(|shown| shown.name == name);
        self.selected = if is_picture { None } else { Some(name.to_owned()) };
    }

    /// Returns the resource's view, brought within what the resource now has.
    pub fn view(&mut self, resource: &ResourceInfo) -> &mut ResourceView {
        let view = self.views.entry(resource.name.clone()).or_default();
        view.previous &= resource.has_previous;
        view.level = view.level.min(resource.desc.levels() - 1);
        view.layer = view.layer.min(resource.desc.size_at(view.level)[2] - 1);
        view
    }

    pub fn look(&mut self, resource: &ResourceInfo) -> &mut Look {
        match &mut self.instrumented {
            Some(instrumented) => &mut instrumented.look,
            None => &mut self.views.entry(resource.name.clone()).or_default().look,
        }
    }

    pub fn plane(&mut self, resource: &ResourceInfo) -> PlaneRef {
        let ResourceView { previous, level, layer, .. } = *self.view(resource);
        match self.instrumented {
            Some(_) => PlaneRef { instrumented: true, ..PlaneRef::named(&resource.name) },
            None => PlaneRef { previous, level, layer, ..PlaneRef::named(&resource.name) },
        }
    }

    pub fn is_showing(&self, instrument: &Instrument) -> bool {
        self.instrumented.as_ref().is_some_and(|instrumented| instrumented.instrument == *instrument)
    }

    /// Shows `instrument`, or goes back to the target if it is showing already.
    pub fn toggle_instrument(&mut self, instrument: Instrument) {
        if self.is_showing(&instrument) {
            self.instrumented = None;
        } else {
            let look = Look { is_heat_map: instrument == Instrument::Cost, ..Look::default() };
            self.instrumented = Some(InstrumentedView { instrument, iteration: None, look });
        }
        self.wants_normalising = self.instrumented.is_some();
    }

    pub fn image_query(&mut self, resource: &ResourceInfo) -> Option<ImageQuery> {
        let face = self.view(resource).layer;
        let instrumented = self.instrumented.as_ref()?;
        let argument = instrumented.iteration.map_or(u32::MAX, |index| index as u32);
        Some(ImageQuery { pass: resource.pass()?, face, instrument: instrumented.instrument.clone(), argument })
    }

    /// Returns the pinned pixel in the pass that is being looked at.
    pub fn spot(&mut self, resource: &ResourceInfo) -> Option<Spot> {
        let pixel = texel_at(self.pinned_uv?, resource.size_px(0));
        Some(Spot { pass: resource.pass()?, face: self.view(resource).layer, pixel })
    }

    pub fn pin_texel(&mut self, texel: [u32; 2], size_px: [u32; 2]) {
        let middle = |axis: usize| (texel[axis].min(size_px[axis] - 1) as f32 + 0.5) / size_px[axis] as f32;
        self.pinned_uv = Some([middle(0), middle(1)]);
    }

    /// Moves the pin by `step` texels. With no pin, a step up or down selects the next resource.
    pub fn nudge(&mut self, model: &Model, resource: &ResourceInfo, step: [i8; 2]) {
        if let Some(pinned_uv) = self.pinned_uv {
            let size_px = resource.size_px(self.plane(resource).level);
            let [x, y] = texel_at(pinned_uv, size_px);
            self.pin_texel([x.saturating_add_signed(step[0].into()), y.saturating_add_signed(step[1].into())], size_px);
        } else if let Some(index) = model.resources.iter().position(|other| other.name == resource.name)
            && let Some(next) = index.checked_add_signed(-isize::from(step[1]))
            && let Some(next) = model.resources.get(next)
        {
            self.select(model, &next.name);
        }
    }
}
