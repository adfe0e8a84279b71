//! Compiles and runs a copy of a pass that also reports what it computes.

use std::sync::Arc;

use super::pages::{Page, PendingPage, clear_sheet};
use super::shapes::Shapes;
use super::{ImageQuery, Subject};
use crate::base::diagnostic::Diagnostic;
use crate::project::load::with_deep_stack;
use crate::project::plan::{Draw, Pass, PassKind, Target};
use crate::project::sketch::settings::{Blend, Format, Mode};
use crate::runtime::engine::Engine;
use crate::runtime::render::{
    Gpu, Part, PassRun, Pipeline, RecordSheet, Rehearsal, Renderer, SideDraw, SideOutput, Texture, can_scissor,
};
use crate::shader::Shader;
use crate::shader::instrument::{Instrument, OUTPUT_BITS, ROW_RECORDS, TraceMethod};

/// This is an instrumented pass on the GPU.
pub struct Instrumented {
    shader: Arc<Shader>,
    pipeline: Pipeline,
    pub(super) sheet: RecordSheet,
    output: Option<SideOutput>,
}

/// This says what an instrumented pass is to run.
pub(super) struct Errand {
    pub run: PassRun,
    pub argument: [u32; 3],
    /// A render pass draws on a target of this size.
    pub size_px: [u32; 2],
    pub parts: Vec<Part>,
    pub only_pixel: Option<[u32; 2]>,
}

impl Errand {
    /// Returns the errand that does all that the run did.
    pub fn whole(renderer: &Renderer, run: PassRun, argument: [u32; 3]) -> Self {
        let parts = renderer.parts_for_side_draw(run.pass);
        Self { run, argument, size_px: renderer.size_px(run.pass), parts, only_pixel: None }
    }

    fn for_page(renderer: &Renderer, method: TraceMethod, page: Page) -> Self {
        let Page { spot, first_record, records } = page;
        let run = spot.run();
        let output = spot.color_output(renderer.plan()).map_or(0, |index| index as u32 + 1);
        let one_part = |argument, size_px, part| Self { run, argument, size_px, parts: vec![part], only_pixel: None };
        match spot.subject {
            Subject::Invocation(id) => {
                let sides = renderer.plan().passes[spot.pass].shader.workgroup().unwrap_or([1; 3]);
                let [x, y, z] = [0, 1, 2].map(|axis| id[axis] % sides[axis]);
                let index_in_workgroup = x + sides[0] * (y + sides[1] * z);
                one_part([first_record, index_in_workgroup, 0], [1, 1], workgroup_with(id, sides))
            }
            Subject::Vertex { index, instance } => {
                let copies = if method == TraceMethod::VertexCopies { records } else { 1 };
                one_part([first_record, instance, 0], [1, 1], Part::Vertex { index, copies })
            }
            Subject::Pixel([x, y]) | Subject::Fragment([x, y], _) if method == TraceMethod::Quads => {
                one_part([first_record, x | y << 16, output], [2 * ROW_RECORDS, 2 * records / ROW_RECORDS], Part::Whole)
            }
            Subject::Pixel(pixel @ [x, y]) | Subject::Fragment(pixel @ [x, y], _) => {
                let mut errand =
                    Self::whole(renderer, run, [first_record, x | y << 16, output | records << OUTPUT_BITS]);
                let draw = renderer.plan().passes[spot.pass].draw();
                if draw.is_some_and(|draw| can_scissor(&renderer.gpu, draw)) {
                    errand.only_pixel = Some(pixel);
                }
                if let Subject::Fragment(_, primitive) = spot.subject
                    && let Some(shapes) = Shapes::of(renderer.built(), spot.pass)
                {
                    errand.parts = vec![shapes.part_with(primitive)];
                } else if let [Part::Rows(_), ..] = errand.parts[..] {
                    // One pixel is less than any strip of rows.
                    errand.parts = vec![Part::Whole];
                }
                errand
            }
        }
    }
}

/// Returns the part of a dispatch that is the workgroup of the invocation `id`.
pub(super) fn workgroup_with(id: [u32; 3], sides: [u32; 3]) -> Part {
    Part::Workgroups { first: [0, 1, 2].map(|axis| id[axis] / sides[axis]), counts: [1; 3] }
}

impl Instrumented {
    pub fn new(gpu: &Gpu, pass: &Pass, instrument: Instrument) -> Result<Self, Diagnostic> {
        let abilities = gpu.adapter.get_downlevel_capabilities().flags;
        let writes_from_fragments = pass.dispatch().is_none() && !instrument.draws_picture();
        if writes_from_fragments && !abilities.contains(wgpu::DownlevelFlags::FRAGMENT_WRITABLE_STORAGE) {
            return Err(Diagnostic::error("this graphics device cannot trace shaders"));
        }
        let mut copy = pass.clone();
        if let PassKind::Render { target, draw } = &mut copy.kind {
            adapt_to(&instrument, target, draw);
        }
        copy.code.options.instrument = Some(instrument);
        let shader = Arc::new(with_deep_stack(|| copy.code.compile())?);
        let pipeline = with_deep_stack(|| Pipeline::new(gpu, &copy, &shader))?;
        Ok(Self { shader, pipeline, sheet: RecordSheet::new(gpu), output: None })
    }

    pub fn shader(&self) -> &Arc<Shader> {
        &self.shader
    }

    /// Returns what it last drew.
    pub fn output(&self) -> Option<&Texture> {
        self.output.as_ref().map(SideOutput::texture)
    }

    /// Runs one part of the pass, with every pixel drawn to [`Self::output`].
    pub fn draw(&mut self, engine: &mut Engine, image: &ImageQuery, part: &Part) {
        let run = PassRun { pass: image.pass, layer: image.face };
        let size_px = engine.renderer.size_px(image.pass);
        let argument = [image.argument, 0, 0];
        self.run_alone(engine, &Errand { run, argument, size_px, parts: vec![part.clone()], only_pixel: None });
    }

    /// Runs the pass for a page of a trace, and starts reading that.
    pub(super) fn read_page(&mut self, engine: &mut Engine, page: Page) -> Result<PendingPage, Diagnostic> {
        page.spot.check(&engine.renderer)?;
        let method = self.shader.instrumentation.method.ok_or_else(|| Diagnostic::error("this is not a trace"))?;
        clear_sheet(&engine.renderer.gpu, &self.sheet);
        self.run_alone(engine, &Errand::for_page(&engine.renderer, method, page));
        Ok(PendingPage::start(&engine.renderer, self.shader.clone(), &self.sheet, page))
    }

    pub(super) fn run_alone(&mut self, engine: &mut Engine, errand: &Errand) {
        if let Some(mut rehearsal) = engine.rehearse(errand.run) {
            rehearsal.catch_up();
            self.run(&mut rehearsal, &self.sheet.clone(), errand);
        }
    }

    /// Runs the pass from the stores as `rehearsal` has them now. Its answers go to `sheet`.
    pub(super) fn run(&mut self, rehearsal: &mut Rehearsal, sheet: &RecordSheet, errand: &Errand) {
        if self.output().is_none_or(|texture| texture.desc.size[..2] != errand.size_px) {
            self.output = SideOutput::new(&rehearsal.renderer.gpu, &self.shader, &self.pipeline, errand.size_px);
        }
        rehearsal.draw(&SideDraw {
            run: errand.run,
            shader: &self.shader,
            pipeline: &self.pipeline,
            records: Some(sheet),
            argument: errand.argument,
            output: self.output.as_ref(),
            parts: &errand.parts,
            pixel: errand.only_pixel,
        });
    }
}

/// Changes how a pass draws into how its instrumented copy does.
fn adapt_to(instrument: &Instrument, target: &mut Target, draw: &mut Draw) {
    draw.blend = Blend::None;
    if instrument.draws_picture() {
        target.format = Format::Rgba32f;
        draw.antialias = false;
        return;
    }
    // Nobody looks at what it draws.
    target.format = Format::Rgba8;
    if !matches!(instrument, Instrument::Writers(_) | Instrument::Work { .. }) {
        draw.depth = false;
    }
    if instrument.is_of_vertices() {
        draw.mode = Mode::Points;
        draw.antialias = false;
    }
}
