//! Runs a pass again, or another copy of it, from what it saw in the last step. No target and no store changes.
//!
//! By the end of a step, a store may hold something other than what a pass read. So a rehearsal starts from copies of
//! the stores as they were before the step, and runs the earlier passes that write them again.

use std::collections::BTreeSet;

use super::bindings::{OnceState, PassState, RecordSheet};
use super::memory::Memory;
use super::target::Attachments;
use super::uniforms::Feeds;
use super::{DrawInputs, Gpu, Part, Pipeline, Plane, Renderer, Texture, TextureDesc};
use crate::project::plan::{PassId, Plan, StoreId, Wire};
use crate::shader::Shader;

/// This is one run of a pass in a step. Runs compare in running order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PassRun {
    pub pass: PassId,
    /// This is the face of a cube map, or the number of a compute pass's repeat.
    pub layer: u32,
}

/// A side draw runs some copy of a pass from the pass's own inputs.
pub struct SideDraw<'a> {
    pub run: PassRun,
    pub shader: &'a Shader,
    pub pipeline: &'a Pipeline,
    pub records: Option<&'a RecordSheet>,
    pub argument: [u32; 3],
    /// A compute pass has none.
    pub output: Option<&'a SideOutput>,
    /// Each is a submission of its own.
    pub parts: &'a [Part],
    /// Only this pixel is run, if one is given.
    pub pixel: Option<[u32; 2]>,
}

/// This is what a side draw draws on.
pub struct SideOutput {
    /// There is one for each of the shader's outputs.
    planes: Vec<Plane>,
    attachments: Attachments,
}

impl SideOutput {
    /// Returns `None` for a compute shader.
    pub fn new(gpu: &Gpu, shader: &Shader, pipeline: &Pipeline, size_px: [u32; 2]) -> Option<Self> {
        let desc = TextureDesc::flat(size_px, pipeline.key.format()?);
        let further_outputs = shader.further_outputs.len();
        Some(Self {
            planes: (0..=further_outputs).map(|_| Texture::new(gpu, "aside", desc).plane(0, 0)).collect(),
            attachments: Attachments::with_outputs(gpu, "aside", desc, pipeline.key.draw()?, further_outputs),
        })
    }

    pub fn texture(&self) -> &Texture {
        &self.planes[0].texture
    }
}

/// While this lasts, the renderer has copies in place of the stores that the rehearsal could change.
pub struct Rehearsal<'a> {
    pub renderer: &'a mut Renderer,
    inputs: DrawInputs<'a>,
    real_stores: Vec<(StoreId, Memory)>,
    /// These must run for the stores to be as the rehearsed run found them.
    earlier_runs: Vec<PassRun>,
}

impl<'a> Rehearsal<'a> {
    /// Goes back to the start of the last step, for the sake of `rehearsed`.
    pub fn begin(renderer: &'a mut Renderer, inputs: DrawInputs<'a>, rehearsed: PassRun) -> Self {
        let plan = renderer.plan().clone();
        renderer.paint_per_frame_textures(plan.passes[rehearsed.pass].cadence, inputs.signals);
        let can_go_back = can_rehearse_exactly(renderer, rehearsed.pass);
        let mut real_stores = Vec::new();
        let mut earlier_runs = BTreeSet::new();
        for id in stores_to_rewind(&plan, rehearsed.pass) {
            if can_go_back {
                earlier_runs.extend(runs_that_write(renderer, id).into_iter().filter(|run| *run < rehearsed));
            }
            let gpu = &renderer.gpu;
            let store = &mut renderer.resources.stores[id];
            let start = store.before_step.as_ref().filter(|_| can_go_back).unwrap_or(&store.memory);
            let copy = Memory::new(gpu, "rehearsal", &start.desc());
            gpu.submit("rehearsal", |encoder| start.copy_to(encoder, &copy));
            real_stores.push((id, std::mem::replace(&mut store.memory, copy)));
        }
        Self { renderer, inputs, real_stores, earlier_runs: earlier_runs.into_iter().collect() }
    }

    pub fn earlier_runs(&self) -> &[PassRun] {
        &self.earlier_runs
    }

    /// Brings the stores up to the start of the rehearsed run.
    pub fn catch_up(&mut self) {
        for run in std::mem::take(&mut self.earlier_runs) {
            self.repeat(run);
        }
    }

    /// Does one run of the step again, for what it writes to the stores.
    pub fn repeat(&mut self, run: PassRun) {
        let built = self.renderer.built().clone();
        let pass = &built.passes[run.pass];
        let output = SideOutput::new(&self.renderer.gpu, &pass.shader, &pass.pipeline, self.renderer.size_px(run.pass));
        self.draw(&SideDraw {
            run,
            shader: &pass.shader,
            pipeline: &pass.pipeline,
            records: None,
            argument: [0; 3],
            output: output.as_ref(),
            parts: &self.renderer.parts_for_side_draw(run.pass),
            pixel: None,
        });
    }

    pub fn draw(&mut self, draw: &SideDraw) {
        let Renderer { gpu, resources, subframe, .. } = &*self.renderer;
        let PassRun { pass: id, layer } = draw.run;
        let pass = &resources.plan().passes[id];
        // Buffers of its own keep a loop that overruns here out of the pass's report.
        let mut state = PassState::new(gpu, draw.shader);
        let groups = state.bind(gpu, resources, id, draw.shader, draw.pipeline, draw.records);

        for (index, part) in draw.parts.iter().enumerate() {
            let instrument_argument = draw.argument;
            let feeds = Feeds { inputs: self.inputs, resources, subframe, pass: id, layer, instrument_argument, part };
            state.write_uniforms(gpu, draw.shader, &feeds);
            gpu.submit("aside", |encoder| {
                for store in pass.written_stores().filter(|store| index == 0 && pass.has_wire(Wire::Store(*store))) {
                    resources.stores[store].refresh_shadow(encoder);
                }
                if let Some(SideOutput { planes, attachments }) = draw.output {
                    // Where every pixel is drawn, the old picture can stay until the new one has covered it.
                    let leaves_gaps = draw.shader.vertex.is_some() || draw.shader.may_discard();
                    let clear = (leaves_gaps && draw.pixel.is_none()).then_some([0.0; 4]);
                    let mut render_pass = attachments.begin_pass(encoder, planes, clear, part, Default::default());
                    if let Some([x, y]) = draw.pixel {
                        render_pass.set_scissor_rect(x, y, 1, 1);
                    }
                    let mesh = resources.configuration.built.passes[id].mesh.as_deref();
                    draw.pipeline.draw(&mut render_pass, &groups, mesh, part);
                } else {
                    let counts = part.workgroups().unwrap_or(resources.workgroups[id]);
                    draw.pipeline.dispatch(&mut encoder.begin_compute_pass(&Default::default()), &groups, counts);
                }
                for store in pass.written_stores() {
                    resources.stores[store].memory.generate_mipmaps(gpu, encoder);
                }
            });
        }
    }
}

impl Drop for Rehearsal<'_> {
    fn drop(&mut self) {
        for (id, memory) in self.real_stores.drain(..) {
            self.renderer.resources.stores[id].memory = memory;
        }
    }
}

/// Returns whether the stores that `pass` may see change have copies from before its last step.
pub fn can_rehearse_exactly(renderer: &Renderer, pass: PassId) -> bool {
    renderer.remembered_stores.contains(&renderer.plan().passes[pass].cadence.effect())
}

/// Returns whether `pass` ran in the last step, as all do but those that run once.
pub fn ran_in_last_step(renderer: &Renderer, pass: PassId) -> bool {
    renderer.passes[pass].once != OnceState::Done
}

/// Lists the runs of the last step that could write `store`, in order.
pub fn runs_that_write(renderer: &Renderer, store: StoreId) -> Vec<PassRun> {
    let mut runs = Vec::new();
    for (id, pass) in renderer.plan().passes.iter_enumerated() {
        if pass.writes(store) && ran_in_last_step(renderer, id) {
            runs.extend((0..renderer.layers(id)).map(|layer| PassRun { pass: id, layer }));
        }
    }
    runs
}

/// Gives `fork`, which runs the same version, what it needs to rehearse the step that `original` drew last.
pub fn copy_start_of_step(original: &Renderer, fork: &mut Renderer) {
    let gpu = &original.gpu;
    gpu.submit("fork", |encoder| {
        for (from, to) in original.resources.stores.iter().zip(&mut fork.resources.stores) {
            to.before_step = from.before_step.as_ref().map(|memory| memory.duplicate(gpu, encoder));
        }
    });
    fork.remembered_stores.clone_from(&original.remembered_stores);
}

/// Lists the stores that have been written since `rehearsed` began, or since a pass did that must run before it.
fn stores_to_rewind(plan: &Plan, rehearsed: PassId) -> BTreeSet<StoreId> {
    let cadence = plan.passes[rehearsed].cadence;
    let is_written_from = |store: StoreId, first: PassId| {
        plan.passes[first..].iter().any(|pass| pass.cadence == cadence && pass.writes(store))
    };
    let mut rewound = BTreeSet::new();
    loop {
        let known = rewound.len();
        for (id, pass) in plan.passes[..=rehearsed].iter_enumerated() {
            if id == rehearsed || pass.written_stores().any(|store| rewound.contains(&store)) {
                rewound.extend(pass.used_stores().filter(|store| is_written_from(*store, id)));
            }
        }
        if rewound.len() == known {
            return rewound;
        }
    }
}
