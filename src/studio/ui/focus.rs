//! What is being looked at, and how. All of it is kept by name, so it outlives reloads.

use std::collections::HashMap;

use super::model::{Model, ResourceInfo};
use crate::project::plan::{StoreId, Wire};
use crate::runtime::inspect::{
    Address, Comparison, ImageQuery, Look, Pick, PlaneRef, Spot, StoreCell, Subject, VersionNote, texel_at,
};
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
    /// A variable of a vertex or an invocation has no picture, and is only chosen to step through its loop.
    is_drawn: bool,
}

/// A spot that was reached from another, such as a fragment's vertex, and that no pixel or row stands for.
#[derive(Clone, Debug)]
struct Followed {
    pass: String,
    /// Its pass is the one with that name, whatever number that has now.
    spot: Spot,
}

/// A row of one of a buffer's tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PickedRow {
    pub table: usize,
    pub row: u64,
}

/// An earlier version of the sketch, shown with the running one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct VersionView {
    /// This is `None` for the version before the last edit, whichever that is.
    pub number: Option<u32>,
    pub comparison: Comparison,
}

impl VersionView {
    pub fn note<'m>(&self, model: &'m Model) -> Option<&'m VersionNote> {
        model.findings.versions.iter().find(|note| self.number.is_none_or(|number| number == note.number))
    }
}

/// The resource and the pixel that the tools are pointed at.
#[derive(Default)]
pub struct Focus {
    /// This is `None` for the sketch's own picture, whichever pass that is.
    selected: Option<String>,
    views: HashMap<String, ResourceView>,
    pub instrumented: Option<InstrumentedView>,
    pub pinned_uv: Option<[f32; 2]>,
    /// This is a row of the selected buffer.
    pub picked_row: Option<PickedRow>,
    followed: Option<Followed>,
    /// The trace that is shown is of something other than a pixel of the selected pass.
    pub is_trace_off_picture: bool,
    pub version: Option<VersionView>,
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
            self.picked_row = None;
            self.followed = None;
        }
        let is_picture = model.shown().is_some_and(|shown| shown.name == name);
        self.selected = if is_picture { None } else { Some(name.to_owned()) };
    }

    /// Returns the resource's view, brought within what the resource now has.
    pub fn view(&mut self, resource: &ResourceInfo) -> &mut ResourceView {
        let view = stored_view(&mut self.views, resource);
        view.previous &= resource.has_previous;
        view.level = view.level.min(resource.desc.levels() - 1);
        view.layer = view.layer.min(resource.desc.size_at(view.level)[2] - 1);
        view
    }

    pub fn look(&mut self, resource: &ResourceInfo) -> &mut Look {
        match &mut self.instrumented {
            Some(instrumented) if instrumented.is_drawn => &mut instrumented.look,
            _ => &mut stored_view(&mut self.views, resource).look,
        }
    }

    pub fn plane(&mut self, resource: &ResourceInfo) -> PlaneRef {
        let ResourceView { previous, level, layer, .. } = *self.view(resource);
        match self.drawn_instrument() {
            Some(_) => PlaneRef { instrumented: true, ..PlaneRef::named(&resource.name) },
            None => PlaneRef { previous, level, layer, ..PlaneRef::named(&resource.name) },
        }
    }

    /// Returns the variable or the heat map that is shown in place of the target.
    pub fn drawn_instrument(&self) -> Option<&InstrumentedView> {
        self.instrumented.as_ref().filter(|instrumented| instrumented.is_drawn)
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
            let is_drawn = instrument == Instrument::Cost || !self.is_trace_off_picture;
            self.instrumented = Some(InstrumentedView { instrument, iteration: None, look, is_drawn });
        }
        self.wants_normalising = self.drawn_instrument().is_some();
    }

    pub fn image_query(&mut self, resource: &ResourceInfo) -> Option<ImageQuery> {
        let face = self.view(resource).layer;
        let instrumented = self.drawn_instrument()?;
        let argument = instrumented.iteration.map_or(u32::MAX, |index| index as u32);
        Some(ImageQuery { pass: resource.pass()?, face, instrument: instrumented.instrument.clone(), argument })
    }

    /// Returns what is to be traced: the spot that was followed, or else the picked row or the pinned texel.
    pub fn pick(&mut self, model: &Model) -> Option<Pick> {
        if let Some(Followed { pass, spot }) = &self.followed
            && let Some(pass) = model.program.plan.pass_named(pass)
        {
            return Some(Pick::Spot(Spot { pass, ..*spot }));
        }
        let resource = self.resource(model)?;
        let address = if let Some(buffer) = &resource.buffer {
            let PickedRow { table, row } = self.picked_row?;
            let table = buffer.layout.tables.get(table).filter(|table| row < table.rows(buffer.bytes))?;
            let [start, end] = [row, row + 1].map(|row| table.start_of(row) as u32);
            Address::Bytes { start, end }
        } else {
            Address::Texel { texel: texel_at(self.pinned_uv?, resource.size_px(0)), layer: self.view(resource).layer }
        };
        Some(match (store_of(model, resource), address) {
            (Some(store), _) => Pick::WriterOf { cell: StoreCell { store, address }, last_pass: resource.pass() },
            (None, Address::Texel { texel, layer }) => Pick::Spot(Spot {
                pass: resource.pass()?,
                layer,
                subject: Subject::Pixel(texel),
                output: resource.output,
            }),
            (None, Address::Bytes { .. }) => return None,
        })
    }

    /// Traces `spot` from now on, and leaves the view and the pin as they are.
    pub fn follow(&mut self, model: &Model, spot: Spot) {
        let Some(pass) = model.program.plan.passes.get(spot.pass) else { return };
        let was_vertex = self.followed.as_ref().is_some_and(|followed| followed.spot.subject.is_vertex());
        if was_vertex != spot.subject.is_vertex() {
            self.instrumented = None;
        }
        self.followed = Some(Followed { pass: pass.name.clone(), spot });
    }

    /// Turns the view to `spot`'s pass, and traces it.
    pub fn go_to(&mut self, model: &Model, spot: Spot) {
        let shows_spot =
            |resource: &&ResourceInfo| resource.pass() == Some(spot.pass) && resource.output == spot.output;
        if let Some(resource) = model.resources.iter().find(shows_spot) {
            self.select(model, &resource.name);
            self.picked_row = None;
            if let Some(pixel) = spot.subject.pixel() {
                self.view(resource).layer = spot.layer;
                self.pin_texel(pixel, resource.size_px(0));
            }
        }
        if !matches!(spot.subject, Subject::Pixel(_)) {
            self.follow(model, spot);
        }
    }

    pub fn is_following(&self) -> bool {
        self.followed.is_some()
    }

    /// Goes back to the pinned texel or the picked row.
    pub fn stop_following(&mut self) {
        self.followed = None;
        self.instrumented.take_if(|instrumented| !instrumented.is_drawn);
    }

    pub fn pick_row(&mut self, row: PickedRow) {
        self.followed = None;
        self.picked_row = Some(row);
    }

    /// Lets go of the most passing thing that is being looked at. Returns whether there was any.
    pub fn let_go(&mut self) -> bool {
        self.instrumented.take().is_some()
            || self.followed.take().is_some()
            || self.picked_row.take().is_some()
            || self.pinned_uv.take().is_some()
            || self.version.take().is_some()
    }

    /// Starts or stops a wipe between the running version and the one before it.
    pub fn toggle_version_wipe(&mut self) {
        let wipe = VersionView { number: None, comparison: Comparison::Wipe(0.5) };
        self.version = self.version.is_none().then_some(wipe);
    }

    pub fn pin_texel(&mut self, texel: [u32; 2], size_px: [u32; 2]) {
        let middle = |axis: usize| (texel[axis].min(size_px[axis] - 1) as f32 + 0.5) / size_px[axis] as f32;
        self.pinned_uv = Some([middle(0), middle(1)]);
        self.followed = None;
    }

    /// Moves the pin by `step` texels. With no pin, a step up or down selects the next resource.
    pub fn nudge(&mut self, model: &Model, resource: &ResourceInfo, step: [i8; 2]) {
        if let Some(pinned_uv) = self.pinned_uv.filter(|_| resource.buffer.is_none()) {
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

fn stored_view<'v>(views: &'v mut HashMap<String, ResourceView>, resource: &ResourceInfo) -> &'v mut ResourceView {
    let usual = || ResourceView { look: resource.usual_look(), ..ResourceView::default() };
    views.entry(resource.name.clone()).or_insert_with(usual)
}

/// Returns the store that a resource shows, under its own name or a compute pass's.
fn store_of(model: &Model, resource: &ResourceInfo) -> Option<StoreId> {
    match resource.wire {
        Wire::Store(store) => Some(store),
        Wire::Pass(pass) => model.program.plan.passes.get(pass)?.dispatch()?.shown,
        Wire::Asset(_) | Wire::Nothing => None,
    }
}
