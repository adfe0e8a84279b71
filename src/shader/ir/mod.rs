//! What both languages share once they are a `naga::Module`: validation, bindings and the real entry points.

mod body;
mod entry;
mod guard;
mod limits;
mod loops;
mod numbers;
mod pointers;
mod probe;
mod resources;
mod taps;
mod uniforms;
mod validation;
pub mod walk;

use naga::valid::ModuleInfo;
use naga::{AddressSpace, GlobalVariable, Handle, Module};

use super::names::{self, Attribute};
use super::{Binding, Language, Options, Shader, SourceMap, Stage};
use crate::base::diagnostic::{Diagnostic, Span};
use entry::{Link, Varying};
use validation::validate;

/// Functions whose names start with this run after the uniforms are filled.
pub const DERIVE_FUNCTION: &str = "wetpaint_derive";
const RECORDS: &str = "wetpaint_records";
const LOOP_REPORT: &str = "wetpaint_loop_report";
const NUMBERS: &str = "wetpaint_numbers";
const SLOTS: &str = "wetpaint_slots";

/// What the host does with a private variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Uniform,
    Attribute,
    /// Carried from the vertex stage to the variable of the same name in the fragment stage.
    Varying {
        flat: bool,
    },
    Color,
    PointSize,
    PointCoord,
}

#[derive(Clone, Debug)]
#[allow(dead_code, reason = "linking does not read locations yet")]
pub struct HostVariable {
    pub name: String,
    pub role: Role,
    pub initialised: bool,
    /// The `layout(location = N)` of a GLSL input or output.
    pub location: Option<u32>,
    pub noperspective: bool,
    /// The name in the author's declaration.
    pub span: Option<Span>,
    /// The end of that declaration, where a comment may describe a control.
    pub end: Option<Span>,
}

impl HostVariable {
    pub fn built_in(name: &str, role: Role) -> Self {
        Self {
            name: name.into(),
            role,
            initialised: false,
            location: None,
            noperspective: false,
            span: None,
            end: None,
        }
    }

    pub fn find(&self, module: &Module) -> Option<Handle<GlobalVariable>> {
        let is_it =
            |global: &GlobalVariable| global.space == AddressSpace::Private && global.name.as_ref() == Some(&self.name);
        module.global_variables.fetch_if(is_it)
    }
}

/// A front end's result: one entry point, and private variables where the host has something to give or take.
pub struct Parsed {
    pub module: Module,
    pub map: SourceMap,
    pub variables: Vec<HostVariable>,
}

/// A [`HostVariable`] found in its module.
struct Hosted {
    variable: HostVariable,
    global: Handle<GlobalVariable>,
    used: bool,
}

/// A stage that is valid as the author wrote it.
struct Checked {
    module: Module,
    map: SourceMap,
    info: ModuleInfo,
    hosted: Vec<Hosted>,
    taps: Option<taps::Taps>,
    guard: Option<guard::Guard>,
}

impl Checked {
    fn new(Parsed { mut module, map, variables }: Parsed) -> Result<Self, Diagnostic> {
        resources::number(&mut module, 0);
        let info = validate(&module, &map)?;
        limits::check(&module, &map)?;
        let host = |variable: HostVariable| {
            let global = variable.find(&module)?;
            Some(Hosted { variable, global, used: !info.get_entry_point(0)[global].is_empty() })
        };
        let hosted = variables.into_iter().filter_map(host).collect();
        Ok(Self { module, map, info, hosted, taps: None, guard: None })
    }

    fn used(&self, role: Role) -> impl Iterator<Item = &Hosted> {
        self.hosted.iter().filter(move |hosted| hosted.used && hosted.variable.role == role)
    }

    fn finish(mut self, link: &Link, group: u32, loop_budget: u32) -> Result<Stage, Diagnostic> {
        resources::make_unwritten_buffers_read_only(&mut self.module, &self.info);
        pointers::pass_whole_variables(&mut self.module);
        let (guard, loops) = guard::guard(&mut self.module, &self.map, loop_budget).unzip();
        self.guard = guard;
        let uniforms = entry::wrap(&mut self, link)?;
        let (info, bindings) = seal(&mut self.module, &self.map, group)?;
        Ok(Stage {
            module: self.module,
            info,
            map: self.map,
            uniforms,
            bindings,
            loops: loops.unwrap_or_default(),
            numbers: Vec::new(),
        })
    }
}

/// Drops what is unused, numbers what is left, and validates the result.
fn seal(module: &mut Module, map: &SourceMap, group: u32) -> Result<(ModuleInfo, Vec<Binding>), Diagnostic> {
    naga::compact::compact(module, naga::compact::KeepUnused::No);
    resources::number(module, group);
    let info = validate(module, map)?;
    resources::reflect(module, &info, map).map(|bindings| (info, bindings))
}

/// `stage` with its float constants in a buffer, as far as that is possible.
pub fn with_live_numbers(stage: &Stage, group: u32, only: Option<&std::collections::BTreeSet<usize>>) -> Option<Stage> {
    let (mut module, numbers) =
        numbers::extract(&stage.module, only).unwrap_or_else(|| (stage.module.clone(), Vec::new()));
    let (info, bindings) = seal(&mut module, &stage.map, group).ok()?;
    Some(Stage {
        module,
        info,
        bindings,
        numbers,
        map: stage.map.clone(),
        uniforms: stage.uniforms.clone(),
        loops: stage.loops.clone(),
    })
}

pub fn link(
    fragment: Parsed,
    vertex: Option<Parsed>,
    language: Language,
    options: &Options,
) -> Result<Shader, Diagnostic> {
    let mut fragment = Checked::new(fragment)?;
    let instrumented = options
        .probe
        .as_ref()
        .map(|probe| probe::instrument(&mut fragment.module, &fragment.info, &fragment.map, probe, vertex.is_none()));
    let (taps, sites) = instrumented.unzip();
    fragment.taps = taps;
    let argument = HostVariable::built_in(names::PROBE_ARGUMENT, Role::Uniform);
    fragment.hosted.extend(taps.map(|taps| Hosted { variable: argument, global: taps.argument, used: true }));
    let vertex = vertex.map(Checked::new).transpose()?;
    let mut link = Link {
        has_vertex: vertex.is_some(),
        sized_points: false,
        depth_from_minus_one: language == Language::Glsl,
        varyings: Vec::new(),
    };
    let mut covers_target = false;
    if let Some(vertex) = &vertex {
        let sized = vertex.used(Role::PointSize).chain(fragment.used(Role::PointCoord)).next().is_some();
        link.sized_points = sized && options.points;
        link.varyings = shared_varyings(vertex, &fragment)?;
        covers_target = vertex
            .used(Role::Attribute)
            .any(|hosted| names::attribute(&hosted.variable.name) == Some(Attribute::Position));
    }
    Ok(Shader {
        entry: options.entry,
        main: fragment.finish(&link, 0, options.loop_budget)?,
        vertex: vertex.map(|vertex| vertex.finish(&link, 1, options.loop_budget)).transpose()?,
        sized_points: link.sized_points,
        covers_target,
        sites: sites.unwrap_or_default(),
        derived: Default::default(),
    })
}

/// The varyings that the fragment stage reads and the vertex stage declares.
fn shared_varyings(vertex: &Checked, fragment: &Checked) -> Result<Vec<Varying>, Diagnostic> {
    let mut shared = Vec::new();
    for input in fragment.hosted.iter().filter(|hosted| hosted.used) {
        let Role::Varying { flat } = input.variable.role else { continue };
        let name = &input.variable.name;
        let is_output =
            |hosted: &&Hosted| matches!(hosted.variable.role, Role::Varying { .. }) && hosted.variable.name == *name;
        let Some(output) = vertex.hosted.iter().find(is_output) else { continue };
        let leaves = |stage: &Checked, hosted: &Hosted| {
            body::leaves(&stage.module, stage.module.global_variables[hosted.global].ty)
        };
        if leaves(vertex, output) != leaves(fragment, input) {
            return Err(Diagnostic::error(format!("`{name}` has different types in the two stages"))
                .at(input.variable.span.clone())
                .label(output.variable.span.clone(), "the vertex shader declares it here"));
        }
        shared.push(Varying { name: name.clone(), flat });
    }
    Ok(shared)
}
